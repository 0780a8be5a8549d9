import { statSync } from 'node:fs';
import { parseDuration } from '../../languages/go/duration.ts';
import { messageOf } from '../../support/errors.ts';
import type { RenderArguments } from './flags.ts';

/** What is wrong with the command line itself, which has an exit code of its own. */
export function usageProblem(args: RenderArguments): string | undefined {
  const files = { '<xr>': args.xr, '<composition>': args.composition, '--xrd': args.xrd };
  for (const [name, file] of Object.entries(files)) {
    if (file === undefined) continue;
    const stat = statSync(file, { throwIfNoEntry: false });
    if (stat === undefined) return `${name}: "${file}": no such file or directory`;
    if (stat.isDirectory()) return `${name}: "${file}" exists but is a directory`;
  }
  const pairs = { '--context-files': args.contextFiles, '--context-values': args.contextValues };
  for (const [name, values = []] of Object.entries(pairs)) {
    const malformed = values.find((pair) => !pair.includes('='));
    if (malformed !== undefined) return `${name}: expected "<key>=<value>" but got "${malformed}"`;
  }
  try {
    timeoutMs(args);
    return undefined;
  } catch (error) {
    return `--timeout: expected a duration such as 30s: ${messageOf(error)}`;
  }
}

// A longer delay overflows Node's timers.
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

export function timeoutMs({ timeout }: RenderArguments): number {
  return Math.min(Number(parseDuration(timeout)) / 1e6, MAX_TIMEOUT_MS);
}
