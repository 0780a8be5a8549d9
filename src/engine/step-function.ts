import { hash } from 'node:crypto';
import type { Builtin } from '../functions/builtins.ts';
import type { CompositionFunction, FunctionHost, Note } from '../functions/function.ts';
import { isNativeInput } from '../functions/native-input.ts';
import type { RunFunctionRequest, RunFunctionResponse } from '../functions/protocol.ts';
import { canonicalJson, type JsonObject, jsonEqual } from '../manifests/json.ts';
import { messageOf, UnsupportedError } from '../support/errors.ts';
import { builtinCalls } from './builtin-calls.ts';
import type { Step } from './composition.ts';
import { RENDER_TIME } from './crossplane.ts';
import { chooseFunction } from './function-catalog.ts';
import { refusePlaceholder } from './placeholders.ts';
import type { Runtime } from './runtime.ts';
import type { Disagreement, Implementation } from './trace.ts';

const NOW = Date.parse(RENDER_TIME);
const loaded = new Map<Builtin, CompositionFunction>();

/** One step's function, ready to be called, whoever runs it. */
export interface StepFunction {
  readonly implementation: Implementation;
  /** The release that a built-in follows. */
  readonly pinned?: string | undefined;
  call(request: RunFunctionRequest): Promise<Call>;
}

export interface Call {
  readonly response: RunFunctionResponse;
  readonly disagreement?: Disagreement;
}

/** Nobody can run a step. */
export class UnknownFunctionError extends UnsupportedError {}

export function stepFunction(step: Step, runtime: Runtime, seed: string, note: (note: Note) => void): StepFunction {
  refusePlaceholder(step, note);
  // Crossplane does the work of a native step itself, whatever Functions are installed.
  const isNative = isNativeInput(step.input);
  const declaration = isNative ? undefined : runtime.declarationOf(step);
  const { builtin, pinned, endpoint } = chooseFunction(step, declaration, isNative ? [] : runtime.settings.mappings);
  const { env = {}, args = [] } = declaration ?? {};
  const host: FunctionHost = {
    files: runtime.filesOf(step),
    env,
    args,
    pinned,
    seed,
    now: NOW,
    ...runtime.chance,
    session: runtime.session,
    note,
  };
  const callBuiltin = async (chosen: Builtin, request: RunFunctionRequest): Promise<RunFunctionResponse> => {
    const run = loaded.get(chosen) ?? (await load(chosen));
    return builtinCalls.tracePromise(
      async () => (runtime.guard ? runtime.guard(() => run(request, host)) : run(request, host)),
      { name: chosen.name },
    );
  };

  if (endpoint !== undefined) {
    const rival = runtime.settings.verify ? builtin : undefined;
    return {
      implementation: { kind: 'endpoint', endpoint },
      pinned: rival && pinned,
      call: async (request) => {
        const response = await callEndpoint(runtime, endpoint, request);
        return {
          response,
          disagreement: rival && (await disagreementOf(rival, callBuiltin(rival, request), response)),
        };
      },
    };
  }
  if (builtin === undefined) {
    const known = declaration?.package ? `package ${declaration.package}` : 'no Function manifest';
    throw new UnknownFunctionError(
      `unknown function "${step.functionName}" (${known}): it is not built in, and no endpoint is configured for it`,
    );
  }
  return {
    implementation: { kind: 'builtin', name: builtin.name, version: builtin.version },
    pinned,
    call: async (request) => ({ response: await callBuiltin(builtin, request) }),
  };
}

async function load(builtin: Builtin): Promise<CompositionFunction> {
  const { run } = await builtin.load();
  loaded.set(builtin, run);
  return run;
}

async function callEndpoint(
  runtime: Runtime,
  endpoint: string,
  request: RunFunctionRequest,
): Promise<RunFunctionResponse> {
  // A server may cache by tag, so it must cover the content. Built-ins never do, and are spared the cost.
  const tag = hash('sha256', canonicalJson(request as JsonObject));
  try {
    return await runtime.callEndpoint(endpoint, { ...request, meta: { ...request.meta, tag } });
  } catch (error) {
    // An endpoint that fails here says nothing of what the function does in a cluster.
    throw new UnsupportedError(messageOf(error));
  }
}

async function disagreementOf(
  builtin: Builtin,
  call: Promise<RunFunctionResponse>,
  remote: RunFunctionResponse,
): Promise<Disagreement | undefined> {
  const comparable = ({ meta: _, ...rest }: RunFunctionResponse): JsonObject => rest as JsonObject;
  const local = await call.then(comparable, (error: unknown) => ({ error: messageOf(error) }));
  return jsonEqual(local, comparable(remote))
    ? undefined
    : { builtin: builtin.name, fromBuiltin: local, fromEndpoint: comparable(remote) };
}
