import type { EndpointCaller } from '../engine/pipeline/function-settings.ts';
import type { RunnerOptions } from '../programs/runner.ts';
import { createFunctionClient, type FunctionClientOptions } from '../remote/grpc.ts';
import { printable } from '../reports/terminal.ts';
import { InputError, messageOf } from '../support/errors.ts';
import { localDownloadOptions } from './downloads.ts';
import { Environment } from './environment.ts';
import { printAside } from './output.ts';

/** Whoever runs the functions that are not built in. */
export interface FunctionHost {
  readonly call: EndpointCaller;
  close(): Promise<void>;
}

/** Without `programs`, it starts nothing, whatever it is asked. Throws an `InputError` if there is no isolator for them. */
export async function openFunctionHost(
  endpoints: FunctionClientOptions,
  programs: RunnerOptions | undefined,
): Promise<FunctionHost> {
  const runner =
    programs &&
    (await (
      await import('../programs/runner.ts')
    ).ProgramRunner.open(programs).catch((error: unknown) => {
      throw new InputError('no-isolator', `${messageOf(error)}.`);
    }));
  const client = createFunctionClient(endpoints);
  return {
    async call(target, request) {
      if (typeof target === 'string') return client.call(target, request);
      if (runner === undefined) throw new Error('functions are not run here');
      return runner.call(target, request);
    },
    async close() {
      client.close();
      await runner?.close();
    },
  };
}

/** For a command. Nothing without `--run-functions`. */
export function localPrograms(
  workingTree: string,
  flags: { readonly runFunctions?: boolean; readonly offline?: boolean },
): RunnerOptions | undefined {
  if (!flags.runFunctions) return undefined;
  return {
    ...localDownloadOptions(workingTree, flags.offline),
    limits: new Environment(process.env).sandboxLimits(),
    keepsReplies: true,
    onWork: (work) => printAside(`${printable(work)}\n`),
  };
}
