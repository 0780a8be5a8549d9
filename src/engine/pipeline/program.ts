import type { Keyed } from '../../functions/protocol.ts';
import type { Bundle } from '../../support/bundle.ts';
import type { Location } from '../../support/location.ts';

/** A real function, which Crosscheck starts itself. Plain data, so that a sandbox can send it to its parent. */
export interface Program {
  readonly code: SourceCode | ImageCode;
  readonly env: Keyed<string>;
  readonly args: readonly string[];
}

export interface ImageCode {
  /** A package reference, with its version. */
  readonly image: string;
}

export interface SourceCode {
  /** Stands for all other fields. */
  readonly digest: string;
  readonly folder: string;
  /** By their paths in the repository: those of the folder, and what they use from elsewhere. */
  readonly files: Bundle;
  readonly build: Build;
  /** Replaces the language's usual way to start it. */
  readonly command?: readonly string[] | undefined;
}

export type Build = PythonBuild | NodeBuild | { readonly language: 'Go' } | { readonly language: 'none' };

export interface PythonBuild {
  readonly language: 'Python';
  /** Whose conventions it follows: a whole package for `crossplane`, a bare `compose` in main.py for `up`. */
  readonly layout: 'crossplane' | 'up';
  /** Such as `function.main:cli`. */
  readonly script: string;
  /** As in `requires-python`. */
  readonly versions: string;
  /** Names with versions, and never an address or a path. */
  readonly requirements: readonly string[];
  /** The versions in a lock file. */
  readonly constraints: readonly string[];
  /** The folders that modules are imported from. */
  readonly importPaths: readonly string[];
  /** The folder of the `models` package. */
  readonly modelsFolder: string;
  /** OpenAPI documents, by the path below `modelsFolder` of the module to generate from each. */
  readonly schemas: Keyed<string>;
}

export interface NodeBuild {
  readonly language: 'Node';
  /** The file to run, from the folder. */
  readonly main: string;
  /** As in `engines`. */
  readonly versions: string;
}

/** The code in the repository that a step's function is made from. */
export interface FunctionSource {
  readonly folder: string;
  /** Its files count as inputs from then on. Throws an `UnsupportedError` or an `InputError`. */
  read(): SourceCode;
  /** How to show one of its files to the user. */
  nameOf(file: string): string;
}

/** The function's own code is at fault, so a cluster would get no response either. */
export interface Crash {
  /** To follow "the function". */
  readonly message: string;
  readonly location?: Location | undefined;
}

export const FUNCTION_CRASHED = 'function-crashed';

/** Makes a main.py of `up` answer with the objects that it defines, as JSON under the context key `tests`. */
export const LIST_TESTS = '--list-tests';

/** How an open Python model starts its error. */
export const UNKNOWN_DEFAULT = 'an open model does not know the default of';

export function nameOfCode(code: Program['code']): string {
  return 'image' in code ? code.image : code.folder || '.';
}
