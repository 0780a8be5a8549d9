import type { Config } from '../../config/schema.ts';
import { fromRoot, holdsFiles } from '../../functions/sources.ts';
import type { FileReader } from '../../support/bundle.ts';
import type { Downloads } from '../downloads.ts';
import { folderOf } from '../nearest.ts';

/** Where to find the templates, KCL modules and pasted code that a Composition refers to. */
export interface Repository<Files extends FileReader = FileReader> {
  readonly files: Files;
  readonly config: Config;
  readonly downloads: Downloads;
  /** For a file that a command line names: its path among `files`. */
  readonly pathOf?: (name: string) => string;
  /** The other way round: how to show a path of `files` to the user. */
  readonly nameOf?: (path: string) => string;
}

/** Looks for a path beside a file, and then in each folder above it. */
export function findNear(files: FileReader, anchor: string, wanted: string): string | undefined {
  for (let folder = folderOf(anchor); ; folder = folderOf(folder)) {
    const candidate = fromRoot(folder, wanted);
    if (holdsFiles(files, candidate) && !isChartTemplates(files, candidate)) return candidate;
    if (folder === '') return undefined;
  }
}

function isChartTemplates(files: FileReader, folder: string): boolean {
  return /(^|\/)templates$/.test(folder) && files.get(fromRoot(folder, '../Chart.yaml')) !== undefined;
}
