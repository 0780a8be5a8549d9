import { type Command, Option } from 'commander';
import { declareRenderInputs } from '../render/command.ts';
import type { ExplainFlags } from './run.ts';

export function addExplainCommand(program: Command): void {
  declareRenderInputs(
    program.command('explain').description('Show what each step of a render did, and which line set a field'),
  )
    .option('--resource <key>', 'only the composed resource with this key')
    .option('--field <path>', 'follow this field of that resource, or else of the XR, such as spec.forProvider.region')
    .addOption(new Option('--format <format>', 'how to print it').choices(['text', 'json']).default('text'))
    .action(async (xr: string, composition: string, functions: string | undefined, flags: ExplainFlags) => {
      const { runExplain } = await import('./run.ts');
      process.exitCode = await runExplain({ xr, composition, functions, ...flags });
    });
}
