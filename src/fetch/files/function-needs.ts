import { fromRoot } from '../../functions/sources.ts';
import { LANGUAGE_MARKERS, readSource } from '../../repository/code/programs/read-source.ts';
import type { Bundle, FileReader } from '../../support/bundle.ts';
import { InputError, UnsupportedError } from '../../support/errors.ts';
import { functionFoldersIn } from './relevance.ts';

/**
 * The files that functions use from outside their own folders, such as models, libraries and lock files. Each may name
 * more, so this gives them in rounds, and expects a round to be in `loaded` before it makes the next.
 */
export function* neededByFunctions(loaded: Bundle, available: readonly string[]): Generator<ReadonlySet<string>> {
  const folders = functionFoldersIn(loaded).filter((folder) =>
    LANGUAGE_MARKERS.some((marker) => loaded.has(fromRoot(folder, marker))),
  );
  if (folders.length === 0) return;
  const untried = new Set(available.filter((file) => !loaded.has(file)));
  for (;;) {
    const needed = new Set<string>();
    const reader: FileReader = {
      keys: () => available,
      get(file) {
        if (untried.delete(file)) needed.add(file);
        return loaded.get(file);
      },
    };
    for (const folder of folders) {
      try {
        readSource(folder, reader);
      } catch (error) {
        // The check reports it, if the function is run.
        if (!(error instanceof InputError || error instanceof UnsupportedError)) throw error;
      }
    }
    if (needed.size === 0) return;
    yield needed;
  }
}
