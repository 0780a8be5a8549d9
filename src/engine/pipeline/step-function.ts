import { hash } from 'node:crypto';
import type { Builtin } from '../../functions/builtins.ts';
import type { CompositionFunction, FunctionHost } from '../../functions/function.ts';
import { isNativeInput } from '../../functions/native-input.ts';
import type { RunFunctionRequest, RunFunctionResponse } from '../../functions/protocol.ts';
import { canonicalJson, type JsonObject, jsonEqual } from '../../manifests/json.ts';
import { InputError, messageOf, UnsupportedError } from '../../support/errors.ts';
import type { Step } from '../composition.ts';
import { RENDER_TIME } from '../crossplane.ts';
import { builtinCalls } from './builtin-calls.ts';
import { chooseProgram } from './choose-program.ts';
import { chooseFunction } from './function-catalog.ts';
import type { Reply } from './function-settings.ts';
import { refusePlaceholder } from './placeholders.ts';
import { type Crash, FUNCTION_CRASHED, type FunctionSource, nameOfCode, type Program } from './program.ts';
import type { Runtime } from './runtime.ts';
import { SCRIPT_LINE } from './step-scripts.ts';
import type { Disagreement, Implementation } from './trace.ts';

const NOW = Date.parse(RENDER_TIME);
const loaded = new Map<Builtin, CompositionFunction>();

/** One step's function, ready to be called, whoever runs it. */
export interface StepFunction {
  readonly implementation: Implementation;
  /** The release that a built-in follows. */
  readonly pinned?: string | undefined;
  readonly program?: Program | undefined;
  call(request: RunFunctionRequest): Promise<Call>;
}

export interface Call {
  readonly response: RunFunctionResponse;
  readonly disagreement?: Disagreement;
}

/** Nobody can run a step. */
export class UnknownFunctionError extends UnsupportedError {}

export function stepFunction(step: Step, runtime: Runtime, seed: string, note: FunctionHost['note']): StepFunction {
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

  const source = isNative ? undefined : runtime.sourceOf?.(step);
  const real = endpoint ?? chooseProgram(declaration, source, builtin !== undefined, runtime.settings);
  if (real !== undefined) {
    const rival = runtime.settings.verify ? builtin : undefined;
    return {
      implementation:
        typeof real === 'string'
          ? { kind: 'endpoint', endpoint: real }
          : { kind: 'program', from: nameOfCode(real.code) },
      pinned: rival && pinned,
      program: typeof real === 'string' ? undefined : real,
      call: async (request) => {
        const { crash, missed, failedAt, ...response } = await callEndpoint(runtime, real, request);
        if (missed) note({ kind: 'missed-code', missed });
        if (failedAt) {
          const quoted = (response.results ?? []).flatMap(({ message }) => message?.match(SCRIPT_LINE) ?? []);
          note({ kind: 'failure', origin: failedAt });
          note({ kind: 'positions', positions: quoted.map((text) => ({ text })) });
        }
        if (crash) throw errorOfCrash(step, crash, failedAt ? undefined : source);
        return {
          response,
          disagreement: rival && (await disagreementOf(rival, callBuiltin(rival, request), response)),
        };
      },
    };
  }
  if (builtin === undefined) {
    const known = declaration?.package ? `package ${declaration.package}` : 'no Function manifest';
    const advice = source || declaration?.package ? '. With --run-functions, the real one is run' : '';
    throw new UnknownFunctionError(
      `unknown function "${step.functionName}" (${known}): it is not built in, and no endpoint is configured for it${advice}`,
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

function errorOfCrash({ functionName }: Step, { message, location }: Crash, source: FunctionSource | undefined): Error {
  const shown = location && source && { ...location, file: source.nameOf(location.file) };
  return new InputError(FUNCTION_CRASHED, `the function "${functionName}" ${message}`, shown);
}

async function callEndpoint(runtime: Runtime, endpoint: string | Program, request: RunFunctionRequest): Promise<Reply> {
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
