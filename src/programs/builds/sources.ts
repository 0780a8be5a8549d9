import { randomUUID } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import type { SourceCode } from '../../engine/pipeline/program.ts';
import { CrashError, earlyFailureOf, SOURCE_ROOT } from '../crashes.ts';
import { type Mount, SYSTEM } from '../isolation/bubblewrap.ts';
import { writeFiles } from '../shelf.ts';
import { JobError, type Runnable, SYSTEM_PATH, type Workshop } from './workshop.ts';

const RUN_ID = randomUUID();

/** A path of the repository, as a function sees it. */
export const inside = (location: string): string => path.posix.join(SOURCE_ROOT, location);

/** A read-only copy of a function's files, so that it never sees the working tree. */
export async function mountSources({ digest, folder, files }: SourceCode, { shelf }: Workshop): Promise<Mount> {
  const shelved = await shelf.get('sources', digest, async (root) => {
    await mkdir(path.join(root, folder), { recursive: true });
    await writeFiles(root, files);
  });
  return { from: shelved.folder, to: SOURCE_ROOT };
}

/** Makes a compiler's error in the user's own files their fault. */
export function blameCode(code: SourceCode): (error: unknown) => never {
  return (error) => {
    const failure = error instanceof JobError ? earlyFailureOf(code, 'does not compile', error.output) : undefined;
    throw failure instanceof CrashError ? failure : error;
  };
}

/** A folder in no known language, whose command brings all that it needs. */
export async function prepareCommand(code: SourceCode, workshop: Workshop): Promise<Runnable> {
  return {
    // It can use any program of this machine, so its replies hold for this run alone.
    id: `${code.digest} ${RUN_ID}`,
    sdk: 'other',
    launch: async () => ({
      command: code.command ?? [],
      cwd: inside(code.folder),
      env: { PATH: SYSTEM_PATH },
      base: SYSTEM,
      mounts: [await mountSources(code, workshop)],
    }),
  };
}
