import { lstatSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { EXAMPLE_HEADER, type Survey } from '../../check/survey/report.ts';
import { printable } from '../../reports/terminal.ts';
import { InputError } from '../../support/errors.ts';
import { counted } from '../../support/text.ts';
import { printAside } from '../output.ts';

/** Writes nothing if that would replace a file which someone has made their own. */
export function writeExamples(dir: string, surveys: readonly Survey[]): void {
  const files = surveys.flatMap(({ written }) => written).map(([name, text]) => [path.join(dir, name), text] as const);
  const [taken] = files.find(([file]) => !isFree(file)) ?? [];
  if (taken !== undefined)
    throw new InputError(
      'invalid-usage',
      `${taken} is not one that "coverage" wrote. Move it, or choose another folder.`,
    );
  mkdirSync(dir, { recursive: true });
  for (const [file, text] of files) writeFileSync(file, text);
  printAside(`Wrote ${counted(files.length, 'example')} to ${printable(dir)}\n`);
}

function isFree(file: string): boolean {
  const found = lstatSync(file, { throwIfNoEntry: false });
  return !found || (found.isFile() && readFileSync(file, 'utf8').startsWith(EXAMPLE_HEADER.trimEnd()));
}
