/** Files as path and text. Paths are relative, separated by `/`, and hold no `.` or `..` segments. */
export type Bundle = ReadonlyMap<string, string>;

/** Read access to files that a function may ask for. A `Bundle` is one; a folder can be read lazily. */
export interface FileReader {
  get(path: string): string | undefined;
  /** The paths of the files under a folder, and maybe of others. */
  keys(folder?: string): Iterable<string>;
}

/** A bundle's files in order, with null for each text that another bundle has at the same path. */
export type Differences = ReadonlyMap<string, string | null>;

export function differencesOf(bundle: Bundle, other: Bundle): Differences {
  return new Map([...bundle].map(([path, text]) => [path, other.get(path) === text ? null : text]));
}

/** The bundle again. The texts that it has in common with the other take no memory of their own. */
export function withDifferences(other: Bundle, differences: Differences): Bundle {
  return new Map([...differences].map(([path, text]) => [path, text ?? other.get(path) ?? '']));
}
