import type { Build } from '../../../engine/pipeline/program.ts';
import { fromRoot } from '../../../functions/sources.ts';
import type { Bundle, FileReader } from '../../../support/bundle.ts';
import { readGo } from './go-source.ts';
import { readNode } from './node-source.ts';
import { type ImportedModel, readPythonPackage, readUpPython } from './python-source.ts';
import { SourceFiles } from './source-files.ts';

/** A function as the repository has it. */
export interface WrittenSource {
  readonly files: Bundle;
  readonly build: Build;
  readonly models?: readonly ImportedModel[];
}

type Reader = (folder: string, files: SourceFiles) => Omit<WrittenSource, 'files'>;

/** By the file that tells a folder's language. The first that is there counts. */
const READERS: Readonly<Record<string, Reader>> = {
  'pyproject.toml': readPythonPackage,
  'go.mod': (folder, files) => ({ build: readGo(folder, files) }),
  'package.json': (folder, files) => ({ build: readNode(folder, files) }),
  'main.py': readUpPython,
};

export const LANGUAGE_MARKERS = Object.keys(READERS);

/** Runs nothing. Throws an `UnsupportedError` or an `InputError`. */
export function readSource(folder: string, reader: FileReader): WrittenSource {
  const files = new SourceFiles(reader);
  const [, read] = Object.entries(READERS).find(([marker]) => reader.get(fromRoot(folder, marker)) !== undefined) ?? [];
  if (read) return { ...read(folder, files), files: files.taken };
  files.takeFolder(folder);
  return { build: { language: 'none' }, files: files.taken };
}
