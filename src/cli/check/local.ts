import { availableParallelism } from 'node:os';
import { rulesOf } from '../../check/reading.ts';
import { diagnosticOfError } from '../../diagnostics/failure.ts';
import type { EndpointCaller } from '../../engine/pipeline/function-settings.ts';
import { functionConfigOf } from '../../fetch/function-config.ts';
import { checkedSides, type Sides } from '../../fetch/sides.ts';
import type { Downloader } from '../../repository/downloads.ts';
import { onlyMappedEndpoints } from '../../sandbox/endpoints.ts';
import { Sandbox } from '../../sandbox/sandbox.ts';
import { InputError, messageOf } from '../../support/errors.ts';
import { type OutcomeCache, SandboxedCheck, type SandboxedInput } from '../../tasks/checks/sandboxed-check.ts';
import { snapshotsOfFiles } from '../../tasks/snapshots/clusters-of-files.ts';
import { withExportsAsSnapshots } from '../../tasks/snapshots/exports-in-files.ts';
import type { Tasks } from '../../tasks/tasks.ts';
import { lazyDownloader, localDownloadOptions } from '../downloads.ts';
import { Environment } from '../environment.ts';
import { localPrograms, openFunctionHost } from '../function-host.ts';
import { printDiagnostics } from '../output.ts';
import { namedExportFile } from '../snapshot/files.ts';
import { type CheckFlags, EXIT_CODES } from './flags.ts';
import { OutcomeFolder } from './outcome-folder.ts';

/** Each holds every live XR, so more would take a large fleet's check past its bound on memory. */
const PROCESSES_WITH_SNAPSHOT = 3;

export interface LocalCheck {
  readonly check: SandboxedCheck;
  readonly input: SandboxedInput;
  readonly processes: number;
  readonly cache: OutcomeCache;
  readonly host: { readonly callEndpoint: EndpointCaller; readonly download: Downloader };
}

/** Runs `work` on a check in a sandbox of this machine, and closes that afterwards. */
export async function withLocalCheck<Result>(
  dir: string,
  sides: Sides,
  flags: Pick<CheckFlags, 'offline' | 'runFunctions' | 'verify' | 'update' | 'snapshot'>,
  work: (local: LocalCheck) => Promise<Result>,
): Promise<Result> {
  const checked = checkedSides(sides);
  // Endpoints come from the base, so that a change cannot have itself run by a server of its choice.
  const { settings, tls } = functionConfigOf(await rulesOf(checked), dir);
  const limits = new Environment(process.env).sandboxLimits();
  const client = await openFunctionHost({ tls, timeoutMs: limits.seconds * 800 }, localPrograms(dir, flags));
  const downloadOptions = localDownloadOptions(dir, flags.offline);
  const cache = new OutcomeFolder(downloadOptions.cacheFolder, lazyDownloader(downloadOptions), limits);
  const host = { callEndpoint: onlyMappedEndpoints(settings, client.call), download: cache.download };
  const sandbox = new Sandbox<Tasks>({ ...limits, size: availableParallelism(), ...host });
  try {
    const input = await withExportsAsSnapshots(sandbox, {
      ...checked,
      snapshots: await snapshotsOfFiles(sandbox, (flags.snapshot ?? []).map(namedExportFile)),
      settings: { ...settings, verify: flags.verify ?? settings.verify, runFunctions: flags.runFunctions },
      update: flags.update,
    });
    const processes = Math.min(availableParallelism(), input.snapshots?.length ? PROCESSES_WITH_SNAPSHOT : Infinity);
    return await work({ check: new SandboxedCheck(sandbox, input), input, processes, cache, host });
  } finally {
    await client.close();
    await sandbox.close();
  }
}

/** Prints what a command throws, and gives its exit code either way. */
export async function orCouldNotRun(command: () => Promise<number>): Promise<number> {
  try {
    return await command();
  } catch (error) {
    const code = 'could-not-run';
    printDiagnostics([
      error instanceof InputError ? diagnosticOfError(error) : { code, severity: 'error', message: messageOf(error) },
    ]);
    return EXIT_CODES[code];
  }
}
