import { existsSync, lstatSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { CaseOutcome } from '../../check/outcome.ts';
import { printable } from '../../reports/terminal.ts';
import { InputError } from '../../support/errors.ts';
import { printAside } from '../output.ts';

/** Writes the expected output that `--update` produced. The paths come from the repository, so they must stay in it. */
export function writeExpected(dir: string, outcomes: readonly CaseOutcome[]): void {
  const root = realpathSync(dir);
  for (const [file, text] of outcomes.flatMap(({ updates }) => updates)) {
    const target = path.resolve(root, file);
    let existing = target;
    while (!lstatSync(existing, { throwIfNoEntry: false })) existing = path.dirname(existing);
    const isInside = existsSync(existing) && `${realpathSync(existing)}${path.sep}`.startsWith(root + path.sep);
    if (!isInside || !/\.ya?ml$/.test(file))
      throw new InputError(
        'invalid-config',
        `the expected output "${file}" must be a YAML file inside the checked folder`,
      );
    mkdirSync(path.dirname(target), { recursive: true });
    writeFileSync(target, text);
    printAside(`Wrote ${printable(file)}\n`);
  }
}
