import type { FileTree } from '../files/tree.ts';

const MAKE_LIBRARY = /^(https?:\/\/|ssh:\/\/git@|git@)github\.com[/:](upbound|crossplane)\/build(\.git)?\/?$/;

const NO_FILES: FileTree = {
  list: () => Promise.resolve(new Map()),
  read: () => Promise.resolve(new Map()),
  openSubmodule: () => Promise.resolve(undefined),
};

/** Most Crossplane repositories have its Makefile library as a submodule. That holds no input, so a check can do without. */
export function standInForSubmodule(url: string | undefined): FileTree | undefined {
  return MAKE_LIBRARY.test(url ?? '') ? NO_FILES : undefined;
}
