import { createReadStream, existsSync } from 'node:fs';
import path from 'node:path';
import { InputError, messageOf } from '../../support/errors.ts';
import type { ExportFile } from '../../tasks/snapshots/clusters-of-files.ts';
import { exportText } from '../../tasks/snapshots/export-text.ts';

const STANDARD_INPUT = '-';

/** It is opened when its text is first asked for. */
export function exportFile(file: string): ExportFile {
  async function* text(): AsyncGenerator<string> {
    try {
      const bytes = file === STANDARD_INPUT ? process.stdin : createReadStream(file, { highWaterMark: 2 ** 18 });
      yield* exportText(file === STANDARD_INPUT ? 'Standard input' : file, bytes);
    } catch (error) {
      throw error instanceof InputError
        ? error
        : new InputError('unreadable-export', `cannot read ${file}: ${messageOf(error)}`);
    }
  }
  return { path: file === STANDARD_INPUT ? 'fleet.yaml' : file, text: text() };
}

/** For `--snapshot FILE` and `--snapshot CLUSTER=FILE`. */
export function namedExportFile(argument: string): ExportFile {
  const [, cluster, file = argument] = (existsSync(argument) ? undefined : /^([^=]+)=(.+)$/s.exec(argument)) ?? [];
  return { ...exportFile(file), cluster };
}

/** The paths that the files would have among those of a folder. */
export function pathsWithin(dir: string, files: readonly ExportFile[]): string[] {
  return files.map((file) => path.relative(dir, file.path).split(path.sep).join('/'));
}
