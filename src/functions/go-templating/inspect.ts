import { Relocator } from '../../languages/coverage.ts';
import { toText } from '../../languages/go/bytes.ts';
import { Recorder } from '../../languages/gotemplate/runtime/recorder.ts';
import { type JsonObject, stringAt, valueAt } from '../../manifests/json.ts';
import { YamlError } from '../../manifests/yaml/error.ts';
import { type Outline, outlineStream } from '../../manifests/yaml/outline.ts';
import { UnsupportedError } from '../../support/errors.ts';
import type { Path, Position } from '../../support/location.ts';
import { Fatal } from '../fatal.ts';
import { silenced } from '../function.ts';
import type { Inspection, Instruction, Write } from '../inspection.ts';
import type { Origin } from '../origin.ts';
import { fieldAt } from '../paths.ts';
import { NAME_ANNOTATION } from './annotations.ts';
import { META_API_VERSION } from './composer.ts';
import { overwrittenDocuments, readDocuments } from './documents.ts';
import { OutputFault, type OutputPlace } from './output-fault.ts';
import { type Rendering, render } from './render.ts';
import { originAt, type TemplateSource } from './source.ts';

const relocator = new Relocator<number, Origin>();

/** A template's output, with the way back to the lines that wrote it. */
class TracedOutput {
  readonly text: string;
  private readonly source: TemplateSource;
  private readonly sourceOf: (position: Position) => Position | undefined;
  private outlines: Outline[] | undefined;

  constructor(bytes: string, recorder: Recorder, source: TemplateSource) {
    this.text = toText(bytes);
    this.source = source;
    this.sourceOf = recorder.sourceMap(bytes);
  }

  originOf(place: OutputPlace): Origin {
    const inOutput = 'line' in place ? place : this.positionOf(place.document, place.path);
    const position = inOutput && this.sourceOf(inOutput);
    return position ? originAt(this.source, position) : this.source.origin;
  }

  overwritten(): Inspection['overwritten'] {
    return overwrittenDocuments(this.text).map(({ kind, line }) => ({
      kind,
      origin: this.originOf({ line, column: 1 }),
    }));
  }

  private positionOf(document: number, path: Path): Position | undefined {
    try {
      this.outlines ??= outlineStream(this.text);
    } catch (error) {
      // A later document is not even YAML.
      if (!(error instanceof YamlError)) throw error;
    }
    return this.outlines?.[document]?.positionOf(path);
  }
}

/** The line of the template that wrote a place in its output. */
export function locateOutput(rendering: Rendering, place: OutputPlace): Origin {
  const recorder = new Recorder();
  const { bytes } = render({ ...rendering, host: silenced(rendering.host) }, recorder);
  return new TracedOutput(bytes, recorder, rendering.source).originOf(place);
}

export function inspect(rendering: Rendering): Inspection {
  const { source, request } = rendering;
  const recorder = new Recorder();
  const watched = (): Omit<Inspection, 'writes'> => ({
    code: source.text,
    absent: recorder.absent.map(({ path, position }) => ({ path, origin: originAt(source, position) })),
    coverage: () => relocator.relocate(recorder.coverage(), source, (line) => originAt(source, { line })),
  });
  let output: TracedOutput | undefined;
  try {
    const { bytes } = render(rendering, recorder);
    output = new TracedOutput(bytes, recorder, source);
    const composite = request.observed?.composite?.resource;
    const documents = readDocuments(bytes, source.origin, rendering.host.session);
    return {
      ...watched(),
      writes: writesOf(documents, output, composite),
      instructions: instructionsOf(documents, output),
      overwritten: output.overwritten(),
    };
  } catch (error) {
    if (!(error instanceof Fatal || error instanceof UnsupportedError)) throw error;
    const known = error instanceof Fatal ? error.origin : source.origin;
    const origin = output && error instanceof OutputFault ? output.originOf(error.place) : known;
    return { ...watched(), writes: [], failure: { message: error.message, origin } };
  }
}

function instructionsOf(documents: readonly JsonObject[], output: TracedOutput): Instruction[] {
  return documents.flatMap((object, document): Instruction[] =>
    object.apiVersion === META_API_VERSION ? [{ object, originOf: (path) => output.originOf({ document, path }) }] : [],
  );
}

function writesOf(documents: readonly JsonObject[], output: TracedOutput, composite: JsonObject | undefined): Write[] {
  return documents.flatMap((object, document): Write[] => {
    const name = valueAt(object, 'metadata', 'annotations', NAME_ANNOTATION);
    const key = typeof name === 'string' ? name : undefined;
    const isComposite = ['apiVersion', 'kind'].every((field) => object[field] === stringAt(composite, field));
    if (key === undefined && !isComposite) return [];
    return [
      {
        key,
        via: 'template',
        replaces: key !== undefined,
        object,
        sets: (path) => fieldAt(object, path) !== undefined,
        originOf: (path) => output.originOf({ document, path }),
      },
    ];
  });
}
