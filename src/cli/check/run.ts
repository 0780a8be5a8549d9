import { writeFileSync } from 'node:fs';
import type { CheckReport } from '../../check/report.ts';
import { withApprovals } from '../../check/verdict/verdict.ts';
import { isFolder } from '../../fetch/folder.ts';
import { checkedSides, type Sides } from '../../fetch/sides.ts';
import { painter, printable } from '../../reports/terminal.ts';
import { splitExports } from '../../tasks/snapshots/exports-in-files.ts';
import { paintFor, print, printAside } from '../output.ts';
import { folderOfHead, readBundles } from './bundles.ts';
import { changeOfJob } from './ci/job.ts';
import { writeExpected } from './expected-files.ts';
import { type CheckFlags, EXIT_CODES } from './flags.ts';
import { formatListing, formatReport, type ReportOptions } from './formats.ts';
import { orCouldNotRun, withLocalCheck } from './local.ts';
import { showProgress } from './progress.ts';

const MERGE_NOTE = 'The base has moved on, so this checks the result of merging into it.\n';

/** Gives the exit code. */
export function runCheck(target: string, flags: CheckFlags): Promise<number> {
  return orCouldNotRun(async () => {
    const { server, project, baseCommit } = flags;
    if (server === undefined && (project ?? baseCommit) !== undefined)
      throw new Error('--project and --base-commit need --server');
    if (server !== undefined && flags.hooks)
      throw new Error('hooks never run in the service. Leave out --hooks or --server');
    const bundles = await readBundles(target, { ...flags, base: await baseOf(target, flags) });
    if (bundles.merged) printAside(MERGE_NOTE);
    const dir = folderOfHead(target);
    if (server === undefined) return checkLocally(dir, bundles, flags);
    const { checkOnServer } = await import('./on-server.ts');
    const { report, approveWith } = await checkOnServer(server, dir, bundles, flags);
    return present(report, dir, bundles, { ...flags, approveWith });
  });
}

async function baseOf(target: string, { base, baseCommit, list }: CheckFlags): Promise<string | undefined> {
  if (base === false) return undefined;
  if (base !== undefined || baseCommit !== undefined || list || !isFolder(target)) return base;
  const change = changeOfJob(process.env);
  return change && (await import('./ci/base.ts')).baseOfJob(target, change);
}

function checkLocally(dir: string, sides: Sides, flags: CheckFlags): Promise<number> {
  return withLocalCheck(dir, sides, flags, async ({ check, input, processes, cache, host }) => {
    if (flags.list) {
      print(formatListing(await check.documents(), flags));
      return EXIT_CODES.passed;
    }
    const outcomes = await check.runAll(processes, showProgress(), cache);
    writeExpected(dir, outcomes);
    // Hooks run in the working tree, so their suites take its files rather than the merged ones.
    const { rest: onDisk } = splitExports({ ...input, ...checkedSides({ ...sides, merged: undefined }) });
    const suites = flags.hooks ? await (await import('./hooks.ts')).runSuitesWithHooks(dir, onDisk, host) : undefined;
    return present(approved(await check.conclude(outcomes, suites), flags), dir, sides, flags);
  });
}

function approved(unapproved: CheckReport, flags: CheckFlags): CheckReport {
  const approvals = new Set(flags.approve);
  const report = withApprovals(unapproved, approvals);
  for (const { fingerprint } of report.groups) approvals.delete(fingerprint);
  for (const stale of approvals) printAside(`crosscheck: no group has the fingerprint ${printable(stale)}\n`);
  return report;
}

async function present(
  report: CheckReport,
  dir: string,
  sides: Sides,
  flags: CheckFlags & ReportOptions,
): Promise<number> {
  print(await formatReport(report, dir, sides, flags, paintFor(process.stdout)));
  for (const { format, file } of flags.report ?? [])
    writeFileSync(file, await formatReport(report, dir, sides, { ...flags, format }, painter(false)));
  return EXIT_CODES[report.verdict];
}
