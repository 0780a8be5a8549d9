import path from 'node:path/posix';
import type { GeneratePackage } from '../languages/kcl/loader.ts';
import type { FileReader } from '../support/bundle.ts';
import { UnsupportedError } from '../support/errors.ts';
import type { Location, Position } from '../support/location.ts';
import type { Origin } from './origin.ts';

/** The files that one function can read. */
export interface FunctionFiles extends FileReader {
  /** What stands for a path in the function's image, or for a remote source. Throws a `MissingSourceError`. */
  find?(source: string): SourceTree;
  /** Keeps what `make` makes of these files. `owner` and `variant` must stand for all else that it depends on. */
  derive?<Value>(owner: object, variant: string, make: () => Value): Value;
}

/** Plain files keep nothing. */
export function derivedFrom<Value>(files: FunctionFiles, owner: object, variant: string, make: () => Value): Value {
  return files.derive ? files.derive(owner, variant, make) : make();
}

/** A folder, or a single file, of templates or code. */
export interface SourceTree {
  readonly files: FileReader;
  /** Where it is among the files. Their root is the empty path. */
  readonly path: string;
  /** Where the user wrote a place in one of the files. Nothing for what was downloaded. */
  locate(file: string, position?: Position): Location | undefined;
  /** The code that a build generates for a folder of these files, if it does. */
  generatedAt?(folder: string): SourceTree | undefined;
  /** Set on such code, in place of files. */
  readonly generate?: GeneratePackage;
}

/** A step runs code that is not at hand. The message says why, and how to supply it. */
export class MissingSourceError extends UnsupportedError {}

/** Plain files stand for the function's image, and their root for its working directory. */
export function findSource(files: FunctionFiles, source: string): SourceTree {
  if (files.find) return files.find(source);
  if (isRemote(source)) throw new MissingSourceError(`${source} would have to be downloaded`);
  return { files, path: fromRoot(source), locate: (file, position) => ({ file, line: 1, ...position }) };
}

export function originIn(tree: SourceTree, file: string, within: Position): Origin | undefined {
  const location = tree.locate(file, within);
  if (location === undefined) return undefined;
  const { file: written, ...position } = location;
  return { file: written, position };
}

export function isRemote(source: string): boolean {
  return /^(?:oci:\/\/|git::|https?:\/\/|github\.com|gitlab\.com\/|bitbucket\.org\/)/.test(source);
}

/** A path as a bundle spells it. */
export function fromRoot(...segments: readonly string[]): string {
  return path.join('/', ...segments, '.').slice(1);
}

/** Whether a path is a folder's own, or lies below it. */
export function isWithin(folder: string, file: string): boolean {
  return folder === '' || file === folder || file.startsWith(`${folder}/`);
}

/** Whether there is a file at a path, or any below it. */
export function holdsFiles(files: FileReader, location: string): boolean {
  return files.get(location) !== undefined || [...files.keys(location)].some((file) => isWithin(location, file));
}

/** A source as it can be shown. What is left still matches it, as a glob. */
export function withoutPassword(source: string): string {
  return source.replace(/(?<=https?:\/\/)[^/]*@/, '*@').replace(/(?<=[?&]sshkey=)[^&]*/, '*');
}
