import { availableParallelism } from 'node:os';
import { rulesOf } from '../../check/reading.ts';
import type { CheckReport } from '../../check/report.ts';
import { withApprovals } from '../../check/verdict/verdict.ts';
import { diagnosticOfFailure, failureOf } from '../../diagnostics/failure.ts';
import { functionConfigOf } from '../../fetch/function-config.ts';
import { checkedSides, type Sides } from '../../fetch/sides.ts';
import { createFunctionClient } from '../../remote/grpc.ts';
import { printable } from '../../reports/terminal.ts';
import { onlyMappedEndpoints } from '../../sandbox/endpoints.ts';
import { Sandbox } from '../../sandbox/sandbox.ts';
import { InputError, messageOf } from '../../support/errors.ts';
import { SandboxedCheck } from '../../tasks/sandboxed-check.ts';
import type { Tasks } from '../../tasks/tasks.ts';
import { localDownloader } from '../downloads.ts';
import { Environment } from '../environment.ts';
import { printDiagnostics } from '../output.ts';
import { folderOfHead, readBundles } from './bundles.ts';
import { writeExpected } from './expected-files.ts';
import { type CheckFlags, EXIT_CODES } from './flags.ts';
import { formatListing, formatReport } from './formats.ts';
import { showProgress } from './progress.ts';

const MERGE_NOTE = 'The base has moved on, so this checks the result of merging into it.\n';

/** Gives the exit code. */
export async function runCheck(target: string, flags: CheckFlags): Promise<number> {
  try {
    const { server, project, baseCommit } = flags;
    if (server === undefined && (project ?? baseCommit) !== undefined)
      throw new Error('--project and --base-commit need --server');
    if (server !== undefined && flags.hooks)
      throw new Error('hooks never run in the service. Leave out --hooks or --server');
    const bundles = await readBundles(target, flags);
    if (bundles.merged) process.stderr.write(MERGE_NOTE);
    const dir = folderOfHead(target);
    if (server === undefined) return await checkLocally(dir, bundles, flags);
    const { checkOnServer } = await import('./on-server.ts');
    return await present(await checkOnServer(server, dir, bundles, flags), dir, bundles, flags);
  } catch (error) {
    const code = 'could-not-run';
    printDiagnostics([
      error instanceof InputError
        ? diagnosticOfFailure(failureOf(error))
        : { code, severity: 'error', message: messageOf(error) },
    ]);
    return EXIT_CODES[code];
  }
}

async function checkLocally(dir: string, sides: Sides, flags: CheckFlags): Promise<number> {
  const checked = checkedSides(sides);
  // Endpoints come from the base, so that a change cannot have itself run by a server of its choice.
  const { settings, tls } = functionConfigOf(await rulesOf(checked), dir);
  const limits = new Environment(process.env).sandboxLimits();
  const client = createFunctionClient({ tls, timeoutMs: limits.seconds * 800 });
  const size = availableParallelism();
  const host = {
    callEndpoint: onlyMappedEndpoints(settings, client.call),
    download: localDownloader(dir, flags.offline),
  };
  const sandbox = new Sandbox<Tasks>({ ...limits, size, ...host });
  try {
    const input = {
      ...checked,
      settings: { ...settings, verify: flags.verify ?? settings.verify },
      update: flags.update,
    };
    const check = new SandboxedCheck(sandbox, input);
    if (flags.list) {
      process.stdout.write(formatListing(await check.documents(), flags));
      return EXIT_CODES.passed;
    }
    const outcomes = await check.runAll(size, showProgress());
    writeExpected(dir, outcomes);
    // Hooks run in the working tree, so their suites take its files rather than the merged ones.
    const onDisk = { ...input, ...checkedSides({ ...sides, merged: undefined }) };
    const suites = flags.hooks ? await (await import('./hooks.ts')).runSuitesWithHooks(dir, onDisk, host) : undefined;
    return await present(approved(await check.conclude(outcomes, suites), flags), dir, sides, flags);
  } finally {
    client.close();
    await sandbox.close();
  }
}

function approved(unapproved: CheckReport, flags: CheckFlags): CheckReport {
  const approvals = new Set(flags.approve);
  const report = withApprovals(unapproved, approvals);
  for (const { fingerprint } of report.groups) approvals.delete(fingerprint);
  for (const stale of approvals) process.stderr.write(`crosscheck: no group has the fingerprint ${printable(stale)}\n`);
  return report;
}

async function present(report: CheckReport, dir: string, sides: Sides, flags: CheckFlags): Promise<number> {
  process.stdout.write(await formatReport(report, dir, sides, flags));
  return EXIT_CODES[report.verdict];
}
