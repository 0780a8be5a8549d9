import path from 'node:path/posix';
import { fromRoot } from '../../functions/sources.ts';
import type { Bundle } from '../../support/bundle.ts';

const USES_FILES = /\bfile\.(?:read|exists|size|glob|abs)\(/;
/** A string with a slash or a dot. In a quoted YAML string, its quotes are escaped. */
const PATH_LITERAL = /["']([\w${}*?-]{0,200}[./][\w${}*?./-]{0,200})\\?["']/g;
/** From here on, a path is filled in or matched. */
const VARYING = /[${*?]/;

/** What KCL may open with its `file` module. A path is often put together, so any string in such code counts. */
export interface KclReads {
  /** Files and folders, or the ends of their paths. */
  readonly places: readonly string[];
  /** Such as `.txt`, where the rest of a name is not written out. */
  readonly extensions: ReadonlySet<string>;
}

export function kclReadsIn(loaded: Bundle): KclReads {
  const literals = [...loaded.values()]
    .filter((text) => USES_FILES.test(text))
    .flatMap((text) => Array.from(text.matchAll(PATH_LITERAL), ([, literal = '']) => literal));
  const placeOf = (literal: string): string => {
    const start = literal.search(VARYING);
    return fromRoot(start < 0 ? literal : path.dirname(`${literal.slice(0, start)}x`));
  };
  const unplaced = literals.filter((literal) => /^\.\w+$/.test(literal) || placeOf(literal) === '');
  return {
    places: literals.map(placeOf).filter((place) => place !== ''),
    extensions: new Set(unplaced.flatMap((literal) => /\.\w+$/.exec(literal) ?? [])),
  };
}
