import type { Config } from '../../config/schema.ts';
import { fromRoot, holdsFiles } from '../../functions/sources.ts';
import type { FileReader } from '../../support/bundle.ts';
import type { Downloads } from '../downloads.ts';
import { folderOf } from '../nearest.ts';

/** Where the code comes from that a Composition names but does not hold. */
export interface Repository<Files extends FileReader = FileReader> {
  readonly files: Files;
  readonly config: Config;
  readonly downloads: Downloads;
  /** Where a Composition's file is among the files, if its own name does not say. */
  readonly pathOf?: (name: string) => string;
  /** What to call one of the files, if not by its path. */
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
