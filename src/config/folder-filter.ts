import picomatch from 'picomatch';
import { fromRoot, isWithin } from '../functions/sources.ts';

/**
 * Whether a folder whose files are unknown may hold any that `paths` asks for. It compares only the literal start of
 * each glob, so it is safe to run on untrusted patterns outside the sandbox.
 */
export function mayHoldWanted(paths: readonly string[], folder: string): boolean {
  const wanted = paths.filter((glob) => !glob.startsWith('!')).map((glob) => fromRoot(picomatch.scan(glob).base));
  const excluded = paths.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1).replace(/\/\*\*$/, ''));
  return (
    (wanted.length === 0 || wanted.some((start) => isWithin(start, folder) || isWithin(folder, start))) &&
    !excluded.some((start) => isWithin(fromRoot(start), folder))
  );
}
