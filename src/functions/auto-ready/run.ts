import { type JsonObject, mapValues, own } from '../../manifests/json.ts';
import { asComposed } from '../composed.ts';
import { Fatal, failWith } from '../fatal.ts';
import type { FunctionHost } from '../function.ts';
import { decodeInput } from '../input.ts';
import type { Result, RunFunctionRequest, RunFunctionResponse, State } from '../protocol.ts';
import { lacks } from '../releases/history.ts';
import { missesChange } from '../releases/missed-change.ts';
import { autoReady } from '../releases/small-functions.ts';
import { respondTo, resultOf, stateOf, withResults } from '../response.ts';
import { ttlFromInput } from '../ttl.ts';
import type { RuleJudge } from './cel-rules.ts';
import { readFlags } from './flags.ts';
import { hasReadyCondition, passesHealthCheck } from './health.ts';
import { inputShape } from './input.ts';

const { changes } = autoReady;

export async function run(request: RunFunctionRequest, host: FunctionHost): Promise<RunFunctionResponse> {
  const flags = readFlags(host.args);
  let response = respondTo(request, flags.ttl);
  try {
    const { value: input, failure } = decodeInput(inputShape, inputAsRead(request, host));
    if (failure) {
      const message = `cannot get Function input from *v1.RunFunctionRequest: ${failure.message}`;
      throw new Fatal(message, { path: failure.path });
    }
    if (input.ttl) response = respondTo(request, ttlFromInput('ttl', input.ttl));

    const hasRules = flags.celRules && (input.celHealthCheckCustomization || input.celHealthCheckCustomizationFrom);
    const judge = hasRules ? (await import('./cel-rules.ts')).ruleJudge(input, request.context, host) : undefined;
    const { desired, warnings } = markReady(request, judge, host);
    return withResults({ ...response, desired }, ...warnings);
  } catch (error) {
    return failWith(response, error, host);
  }
}

/** Older releases never look at their input. */
function inputAsRead({ input }: RunFunctionRequest, host: FunctionHost): JsonObject | undefined {
  if (!lacks(host.pinned, changes.input)) return input;
  const field = Object.keys(input ?? {}).find((name) => name.startsWith('celHealthCheck'));
  if (field) missesChange(host, changes.input, { path: [field] });
  return undefined;
}

function isReady(object: JsonObject, host: FunctionHost): boolean {
  return (
    hasReadyCondition(object) || (passesHealthCheck(object) && !missesChange(host, changes.healthChecks, { path: [] }))
  );
}

/** Judges each desired resource that exists, unless an earlier step has said whether it is ready. */
function markReady(
  { observed, desired }: RunFunctionRequest,
  judge: RuleJudge | undefined,
  host: FunctionHost,
): { readonly desired: State; readonly warnings: readonly Result[] } {
  const warnings: Result[] = [];
  const resources = mapValues(desired?.resources ?? {}, (composed, key) => {
    const existing = own(observed?.resources, key);
    if (composed.ready || !existing) return asComposed(composed, composed.ready);
    const object = existing.resource ?? {};
    const verdict = judge?.(object);
    if (verdict?.warning) warnings.push(resultOf('SEVERITY_WARNING', verdict.warning));
    return asComposed(composed, verdict?.ready ?? (isReady(object, host) ? 'READY_TRUE' : undefined));
  });
  return { desired: stateOf(desired?.composite, resources), warnings };
}
