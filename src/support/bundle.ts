/** Files as path and text. Paths are relative, separated by `/`, and hold no `.` or `..` segments. */
export type Bundle = ReadonlyMap<string, string>;

/** Read access to files that a function may ask for. A `Bundle` is one; a folder can be read lazily. */
export interface FileReader {
  get(path: string): string | undefined;
  /** The paths of the files under a folder, and maybe of others. */
  keys(folder?: string): Iterable<string>;
}
