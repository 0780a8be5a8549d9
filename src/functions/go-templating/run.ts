import { toText } from '../../languages/go/bytes.ts';
import { LOOK_UP_BY_VALUE } from '../../languages/gotemplate/runtime/route.ts';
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
import { inputShape } from './input.ts';
import { inspect, locateOutput } from './inspect.ts';
import type { Output } from './output.ts';
import { OutputFault } from './output-fault.ts';
import { type Rendering, render } from './render.ts';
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
    written = write({ request, host, input, defaults, source });
    const { output } = written;
    const { tally } = output;
    const documents = output.documents(source.origin, host.session);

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
      mayBeGarbled: () => output.mayBeGarbled(),
      mayOverwriteDocument: () => output.overwritesDocument(),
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
  readonly output: Output;
}

function write(rendering: Rendering): Written {
  const { host, source } = rendering;
  host.note({
    kind: 'inspectable',
    inspect: (request, chance) => inspect({ ...rendering, request, host: silenced(host, chance) }),
  });
  const output = render(rendering);
  const { route } = output.tally;
  host.note({
    kind: 'route',
    code: source,
    route: () => [...route].join(' '),
    mayUseTable: route.has(LOOK_UP_BY_VALUE),
  });
  if (output.hasMissingValue) host.note({ kind: 'missing-value' });
  return { rendering, output };
}

/** The same fault, at the line of the template that wrote the offending output. */
function traced({ message, place, positions }: OutputFault, { rendering, output }: Written): Fatal {
  if ('line' in place) rendering.host.note({ kind: 'invalid-output', text: toText(output.bytes), position: place });
  return new Fatal(message, locateOutput(rendering, place), positions);
}
