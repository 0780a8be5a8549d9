import type { Path } from '../../support/location.ts';

/** Something wrong with a definition. `problem` is a clause about what is at `path`, and `fix` a sentence. */
export interface Flaw {
  readonly path: Path;
  readonly problem: string;
  readonly fix: string;
}

export function flaw(path: Path, problem: string, fix: string): Flaw {
  return { path, problem, fix };
}

/** The same flaws, seen from further out. */
export function under(prefix: Path, flaws: Iterable<Flaw>): Flaw[] {
  return [...flaws].map((found) => ({ ...found, path: [...prefix, ...found.path] }));
}

/** The positions of the items that equal an earlier one. */
export function repeatsIn<Item>(items: readonly Item[]): number[] {
  const seen = new Set<Item>();
  return items.flatMap((item, index) => (seen.size === seen.add(item).size ? [index] : []));
}
