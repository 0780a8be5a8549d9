import { type Command, Option } from 'commander';
import type { Question } from '../../render/explain/explanation.ts';
import { declareRenderInputs, type RenderFlags } from '../render/command.ts';

export interface ExplainFlags extends RenderFlags, Question {
  readonly format: 'text' | 'json';
}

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
