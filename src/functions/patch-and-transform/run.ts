import type { Path } from '../../support/location.ts';
import { Fault, report } from '../fault.ts';
import { type CompositionFunction, type FunctionHost, silenced } from '../function.ts';
import { isNativeInput } from '../native-input.ts';
import type { Result, RunFunctionRequest, RunFunctionResponse, Severity } from '../protocol.ts';
import { lacks } from '../releases/history.ts';
import { patchAndTransform as history } from '../releases/patch-and-transform.ts';
import { decodeAsPinned } from '../releases/pinned-input.ts';
import { respondTo, resultOf, withResults } from '../response.ts';
import { type Dialect, isEarly } from './dialect.ts';
import { type Condition, inputShapes } from './input.ts';
import { PatchWatcher } from './inspect.ts';
import { NativeRendering } from './native-rendering.ts';
import { checkAgainstRelease } from './older-releases.ts';
import { planOf } from './plan.ts';
import { Rendering } from './render.ts';
import { Summariser } from './summary.ts';

/** Evaluates the condition of the input, or of the resource at `at`. */
export type Holds = (condition: Condition, at: Path, request: RunFunctionRequest, host: FunctionHost) => boolean;

export const run: CompositionFunction = (request, host) => patchAndTransform(request, host, dialectOf(request, host));

function dialectOf({ input }: RunFunctionRequest, { pinned }: FunctionHost): Dialect {
  if (isNativeInput(input)) return 'native';
  return lacks(pinned, history.changes.patchesInOrder) ? 'early-stock' : 'stock';
}

/** Only the forks' inputs have conditions. They bring the evaluator, so that nothing else loads CEL. */
export function patchAndTransform(
  request: RunFunctionRequest,
  host: FunctionHost,
  dialect: Dialect,
  holds?: Holds,
): RunFunctionResponse {
  host.note({
    kind: 'inspectable',
    inspect: (other) => PatchWatcher.inspect((watcher) => respond(other, silenced(host), { dialect, holds, watcher })),
  });
  return respond(request, host, { dialect, holds });
}

interface Manner {
  readonly dialect: Dialect;
  readonly holds: Holds | undefined;
  readonly watcher?: PatchWatcher;
}

function respond(
  request: RunFunctionRequest,
  host: FunctionHost,
  { dialect, holds, watcher }: Manner,
): RunFunctionResponse {
  const results: Result[] = [];
  const addResult = (severity: Severity, message: string): void => {
    results.push(isEarly(dialect) ? { severity, message } : resultOf(severity, message));
  };
  const warn = ({ origin, message, notFound }: Fault): void => {
    host.note({ kind: 'warning', origin, message, notFound });
    addResult('SEVERITY_WARNING', message);
  };
  const isWanted = ({ condition }: { readonly condition?: Condition }, at: Path): boolean =>
    condition === undefined || holds?.(condition, at, request, host) === true;

  const response = respondTo(request);
  try {
    const { value: input, failure } = decodeAsPinned(inputShapes[dialect], request.input, history, host);
    if (failure) throw new Fault(`cannot get Function input: ${failure.message}`, failure.path);
    watcher?.progress.start(planOf(input, dialect));
    if (!isWanted(input, [])) return response;
    checkAgainstRelease(input, host);
    const plan = planOf(input, dialect);
    const applier = watcher ?? new Summariser(plan);
    const rendering = new (dialect === 'native' ? NativeRendering : Rendering)(request, host, dialect, warn, applier);
    for (const patch of plan.environmentPatches) rendering.patchEnvironment(patch);
    for (const template of plan.templates) if (isWanted(template.spec, template.at)) rendering.addResource(template);
    const rendered = rendering.finish(input.writeConnectionSecretToRef);
    if (applier instanceof Summariser) host.note({ kind: 'patch-summary', summary: applier });
    return withResults({ ...response, ...rendered }, ...results);
  } catch (error) {
    addResult('SEVERITY_FATAL', report(host, error));
    return withResults(response, ...results);
  }
}
