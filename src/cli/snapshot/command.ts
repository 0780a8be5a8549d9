import { type Command, Option } from 'commander';
import { EXIT_CODES } from '../check/flags.ts';
import type { SnapshotFlags } from './run.ts';

export function addSnapshotCommand(program: Command): void {
  program
    .command('snapshot')
    .description("Take a snapshot of a cluster, so that a project's checks cover its live XRs")
    .argument('[files...]', 'what "kubectl get -o yaml" printed; - for standard input')
    .option('--context <name>', 'in place of files, run kubectl in this context for what the repository needs')
    .option('--dir <dir>', 'the repository, for --context', '.')
    .addOption(
      new Option('--output <file>', 'write it, for "check --snapshot"; - for standard output').conflicts('server'),
    )
    .optionsGroup('With the service:')
    .option('--server <url>', 'the address of the service; the token is read from CROSSCHECK_TOKEN')
    .option('--project <name>', "the project, if not the token's own")
    .option('--cluster <name>', "the cluster, if a project has several; by default the context's name")
    .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : EXIT_CODES['could-not-run']))
    .action(async (files: string[], flags: SnapshotFlags) => {
      const { runSnapshot } = await import('./run.ts');
      process.exitCode = await runSnapshot(files, flags);
    });
}
