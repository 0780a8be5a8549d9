import { type Command, Option } from 'commander';
import { EXIT_CODES } from '../check/flags.ts';
import { type CoverageFlags, FORMATS } from './flags.ts';

export function addCoverageCommand(program: Command): void {
  program
    .command('coverage')
    .description('Show what examples and generated XRs reach of each Composition, and valid XRs on which it fails')
    .argument('[dir]', 'the folder to look at', '.')
    .addOption(new Option('--format <format>', 'the format of the report').choices(FORMATS).default('text'))
    .option('--write <dir>', 'save a small set of XRs that reaches all that was reached')
    .option('--verbose', 'show every branch that nothing takes')
    .option('--run-functions', 'build and start real functions, from source or from an image, in isolation')
    .option('--offline', 'take KCL modules and provider schemas only from the cache')
    .addHelpText('after', '\nExit codes: 0 ran, 2 could not run.')
    .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : EXIT_CODES['could-not-run']))
    .action(async (dir: string, flags: CoverageFlags) => {
      const { runCoverage } = await import('./run.ts');
      process.exitCode = await runCoverage(dir, flags);
    });
}
