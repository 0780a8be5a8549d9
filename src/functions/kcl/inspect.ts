import { type Coverage, Relocator } from '../../languages/coverage.ts';
import { coverageOf } from '../../languages/kcl/coverage/coverage.ts';
import { Dict } from '../../languages/kcl/runtime/dict.ts';
import { isDefaultIn, Recorder } from '../../languages/kcl/runtime/recorder.ts';
import type { Miss } from '../../languages/kcl/runtime/run.ts';
import { supplierIn } from '../../languages/kcl/runtime/suppliers.ts';
import type { Value } from '../../languages/kcl/runtime/values.ts';
import { locationOf, type Place, type Source } from '../../languages/kcl/syntax/source.ts';
import { type JsonObject, stringAt } from '../../manifests/json.ts';
import { UnsupportedError } from '../../support/errors.ts';
import { remembered } from '../../support/remembered.ts';
import { Fatal } from '../fatal.ts';
import type { FunctionHost } from '../function.ts';
import type { Inspection, Instruction, Write } from '../inspection.ts';
import type { Origin } from '../origin.ts';
import { fieldAt } from '../paths.ts';
import type { RunFunctionRequest } from '../protocol.ts';
import { META_API_VERSION } from './api-version.ts';
import { evaluate, sourceOf } from './evaluate.ts';
import type { Spec } from './input.ts';
import { pathsOfMisses } from './misses.ts';
import { objectsIn } from './objects.ts';
import { optionsFor } from './options.ts';
import { originOf, SOURCE } from './source.ts';
import { Desired, takeKey } from './state.ts';

type Locate = (place: Place | undefined) => Origin;

export function inspect(original: RunFunctionRequest, spec: Spec, host: FunctionHost): Inspection {
  // A miss is traced by the identity of its object, so no two paths may share one.
  const { input, ...state } = original;
  const request = { ...(JSON.parse(JSON.stringify(state)) as RunFunctionRequest), input };
  const { composite } = new Desired(request);
  const source = sourceOf(spec, host);
  const recorder = new Recorder();
  const misses: Miss[] = [];
  const locate: Locate = (place) => (place ? originOf(locationOf(place), spec, source, host) : SOURCE);
  let options: JsonObject = {};
  const watched = (): Omit<Inspection, 'writes'> => ({
    code: [...new Set([...recorder.expressions].map(({ at }) => at.source))]
      .flatMap((module) => (isOfDependency(module) ? [] : module.text))
      .join('\n'),
    absent: pathsOfMisses(misses, options).map(({ path, at }) => ({ path, origin: locate(at) })),
    coverage: () => coverageIn(recorder, spec, locate),
  });
  try {
    options = optionsFor(request, spec, composite, host);
    const objects = objectsIn(evaluate(spec, () => options, host, { recorder, onMiss: (miss) => misses.push(miss) }));
    const dicts = itemsOf(recorder.output);
    const dictAt = (index: number): Dict | undefined => (dicts.length === objects.length ? dicts[index] : undefined);
    const written = objects.map((object, index): Instruction => {
      const dict = dictAt(index);
      return { object, originOf: (path) => locate(dict && supplierIn(dict, path)) };
    });
    return {
      ...watched(),
      writes: written.flatMap(({ object, originOf: origin }, index): Write[] => {
        const [write, dict] = [writeOf(object, spec, composite, origin), dictAt(index)];
        return write ? [{ ...write, isDefault: (path) => dict !== undefined && isDefaultIn(dict, path) }] : [];
      }),
      instructions: written.filter(({ object }) => object.apiVersion === META_API_VERSION),
    };
  } catch (error) {
    if (!(error instanceof Fatal || error instanceof UnsupportedError)) throw error;
    const failure = { message: error.message, origin: error instanceof Fatal ? error.origin : SOURCE };
    return { ...watched(), writes: [], failure };
  }
}

/** A dependency's files are named `module:path`. */
const isOfDependency = ({ file }: Source): boolean => file.includes(':');

function itemsOf(output: Value): Dict[] {
  const items = (output instanceof Dict ? output.get('items') : undefined) ?? output;
  return (Array.isArray(items) ? items : [items]).filter((item) => item instanceof Dict);
}

function writeOf(
  object: JsonObject,
  { target }: Spec,
  composite: JsonObject,
  origin: Write['originOf'],
): Write | undefined {
  const isPatch = target === 'XR' || target === 'PatchDesired' || target === 'PatchResources';
  const goesByKind = !isPatch && target !== 'Resources';
  if (goesByKind && object.apiVersion === META_API_VERSION) return undefined;
  const isComposite =
    target === 'XR' ||
    (goesByKind && ['apiVersion', 'kind'].every((field) => stringAt(object, field) === composite[field]));
  return {
    key: isComposite ? undefined : takeKey(object).key,
    via: 'kcl',
    replaces: !isPatch && !isComposite,
    object,
    sets: (path) => fieldAt(object, path) !== undefined,
    originOf: origin,
  };
}

const relocator = new Relocator<Place, Origin>();

/** Of the code in the repository, which a dependency's may be too. */
function coverageIn(recorder: Recorder, spec: Spec, locate: Locate): Coverage<Origin> {
  const origins = new Map<Source, Origin>();
  const originOfFile = (source: Source): Origin => remembered(origins, source, () => locate({ source, offset: 0 }));
  const coverage = coverageOf(recorder, {
    isWanted: (source) => originOfFile(source).position !== undefined,
    result: 'items',
  });
  return relocator.relocate(coverage, spec, (place) => ({
    ...originOfFile(place.source),
    position: { line: locationOf(place).line },
  }));
}
