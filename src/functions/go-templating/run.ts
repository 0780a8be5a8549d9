import { toText } from '../../languages/go/bytes.ts';
import { valueAt } from '../../manifests/json.ts';
import { Fatal, failWith } from '../fatal.ts';
import { type FunctionHost, silenced } from '../function.ts';
import type { RunFunctionRequest, RunFunctionResponse } from '../protocol.ts';
import { goTemplating } from '../releases/go-templating.ts';
import { decodeAsPinned } from '../releases/pinned-input.ts';
import { respondTo } from '../response.ts';
import { hasKindOfXr, hasSpecOrMetadata } from '../summary.ts';
import { TTL_ANNOTATION } from './annotations.ts';
import { Composer, META_API_VERSION } from './composer.ts';
import { readDefaults, ttlIfValid } from './defaults.ts';
import { overwrittenDocuments, readDocuments } from './documents.ts';
import { inputShape } from './input.ts';
import { inspect, locateOutput } from './inspect.ts';
import { OutputFault } from './output-fault.ts';
import { type Rendering, render, type Tally } from './render.ts';
import { readSource } from './source.ts';

export function run(request: RunFunctionRequest, host: FunctionHost): RunFunctionResponse {
  const defaults = readDefaults(host);
  let { ttl } = defaults;
  let composer: Composer | undefined;
  let written: Written | undefined;
  try {
    const { value: input, failure } = decodeAsPinned(inputShape, request.input, goTemplating, host);
    if (failure) {
      const message = `cannot get Function input from *v1.RunFunctionRequest: ${failure.message}`;
      throw new Fatal(message, { path: failure.path });
    }
    if (input.ttl) ttl = ttlIfValid(input.ttl) ?? ttl;

    const source = readSource(input, request.context, host, defaults.source);
    const tally: Tally = { usesChance: false, usesMapOrder: false, absent: [] };
    written = write({ request, host, input, defaults, source }, tally);
    const { bytes } = written;
    const documents = readDocuments(bytes, source.origin, host.session);

    const annotated = valueAt(request.observed?.composite?.resource, 'metadata', 'annotations', TTL_ANNOTATION);
    if (typeof annotated === 'string') ttl = ttlIfValid(annotated) ?? '0s';

    composer = new Composer(request, source.origin, host);
    for (const document of documents) composer.add(document);
    const { repeatsKey } = composer;
    const summary = {
      usesChance: tally.usesChance,
      usesMapOrder: tally.usesMapOrder,
      absent: () => tally.absent,
      mayRepeatKey: () => repeatsKey,
      mayWriteBesideStatus: () => documents.some((object) => hasKindOfXr(object, request) && hasSpecOrMetadata(object)),
      instructions: documents.filter(({ apiVersion }) => apiVersion === META_API_VERSION),
      mayBeGarbled: () => ['%!', '+0', '+1', '+2', 'map['].some((mark) => bytes.includes(mark)),
      mayOverwriteDocument: () => overwrittenDocuments(bytes).length > 0,
    };
    host.note({ kind: 'summary', summary });
    return { ...respondTo(request, ttl), ...composer.finish() };
  } catch (error) {
    const cause = written && error instanceof OutputFault ? traced(error, written) : error;
    return failWith({ ...respondTo(request, ttl), ...composer?.partial() }, cause, host);
  }
}

interface Written {
  readonly rendering: Rendering;
  readonly bytes: string;
}

function write(rendering: Rendering, tally: Tally): Written {
  const { host } = rendering;
  host.note({
    kind: 'inspectable',
    inspect: (request, chance) => inspect({ ...rendering, request, host: silenced(host, chance) }),
  });
  const bytes = render({ ...rendering, tally });
  // Without the brackets, which toJson escapes.
  if (bytes.includes('no value') || bytes.includes('nil')) host.note({ kind: 'missing-value' });
  return { rendering, bytes };
}

/** The same fault, at the line of the template that wrote the offending output. */
function traced({ message, place, positions }: OutputFault, { rendering, bytes }: Written): Fatal {
  if ('line' in place) rendering.host.note({ kind: 'invalid-output', text: toText(bytes), position: place });
  return new Fatal(message, locateOutput(rendering, place), positions);
}
