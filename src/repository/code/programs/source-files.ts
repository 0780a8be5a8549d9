import { isWithin } from '../../../functions/sources.ts';
import type { FileReader } from '../../../support/bundle.ts';

/** Hidden files, and what tools leave in a working tree. */
const NOT_SOURCE = /(^|\/)(\.|(node_modules|__pycache__|venv)\/)/;

/** Collects the files that one function is made from. */
export class SourceFiles {
  readonly reader: FileReader;
  readonly taken = new Map<string, string>();

  constructor(reader: FileReader) {
    this.reader = reader;
  }

  take(file: string): string | undefined {
    const text = this.reader.get(file);
    if (text !== undefined) this.taken.set(file, text);
    return text;
  }

  takeFolder(folder: string, isWanted: (file: string) => boolean = () => true): void {
    for (const file of this.under(folder).filter(isWanted)) this.take(file);
  }

  under(folder: string): string[] {
    return [...this.reader.keys(folder)].filter(
      (file) => isWithin(folder, file) && !NOT_SOURCE.test(file.slice(folder.length)),
    );
  }
}
