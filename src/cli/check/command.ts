import { type Command, InvalidArgumentError, Option } from 'commander';
import { type CheckFlags, EXIT_CODES, FORMATS, type ReportFile } from './flags.ts';

export function addCheckCommand(program: Command): void {
  program
    .command('check')
    .description('Show what a change does to every XR in a folder')
    .argument('[dir]', 'the folder to check, or a file of built manifests, or - for standard input', '.')
    .option(
      '--base <ref-or-dir>',
      "the git revision, folder or built manifests to compare with; in a pull request's CI job, its target",
    )
    .option('--no-base', "compare with nothing, even in a pull request's CI job")
    .option(
      '--with <dir>',
      'a folder to add to built manifests, such as one of XRs; repeatable',
      (value: string, earlier?: string[]) => [...(earlier ?? []), value],
    )
    .option(
      '--snapshot <[cluster=]file>',
      'an export of a cluster, whose live XRs are checked too; repeatable',
      (value: string, earlier?: string[]) => [...(earlier ?? []), value],
    )
    .addOption(new Option('--format <format>', 'the format of the report').choices(FORMATS).default('text'))
    .addOption(
      new Option('--report <format=file>', 'also write the report to a file; repeatable')
        .argParser(addReportFile)
        .conflicts('list'),
    )
    .option('--approve <fingerprint>', 'accept a group of changes; repeatable', (value: string, earlier?: string[]) => [
      ...(earlier ?? []),
      ...value.split(','),
    ])
    .option('--list', "print each document's role and why, and run nothing")
    .option('--update', 'rewrite the expected output of tests')
    .option('--verify', 'where a step has both a built-in and an endpoint, run both and fail if they differ')
    .option('--verbose', 'show every group, field and input file')
    .option('--hooks', 'run the shell hooks of xprin tests, which can do anything that you can')
    .option('--run-functions', 'build and start real functions, from source or from an image, in isolation')
    .option('--offline', 'take KCL modules and provider schemas only from the cache')
    .optionsGroup('With the service:')
    .addOption(
      new Option(
        '--server <url>',
        'have the service run and keep it; the token is read from CROSSCHECK_TOKEN',
      ).conflicts(['approve', 'list', 'update', 'verify', 'runFunctions', 'snapshot']),
    )
    .option('--project <name>', "the project, if not the token's own")
    .addOption(
      new Option('--base-commit <id>', "compare with the project's stored check of this commit").conflicts('base'),
    )
    .option('--commit <id>', 'the commit, if not HEAD')
    .option('--branch <name>', 'the branch, if not that of git or the CI job')
    .option('--pull-request <number>', 'the pull request, if not that of the CI job')
    .option('--from-fork', "keep the project's snapshot and credentials from these files")
    .addHelpText('after', '\nExit codes: 0 passed, 1 failed, 2 could not run, 3 needs approval.')
    .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : EXIT_CODES['could-not-run']))
    .action(async (dir: string, flags: CheckFlags) => {
      const { runCheck } = await import('./run.ts');
      process.exitCode = await runCheck(dir, flags);
    });
}

function addReportFile(value: string, earlier: readonly ReportFile[] = []): ReportFile[] {
  const [, name, file] = /^(\w+)=(.+)$/s.exec(value) ?? [];
  const format = FORMATS.find((known) => known === name);
  if (format === undefined || file === undefined)
    throw new InvalidArgumentError(`Write FORMAT=FILE, with one of ${FORMATS.join(', ')}.`);
  return [...earlier, { format, file }];
}
