import { type CoverageReport, joinSurveys } from '../../check/survey/report.ts';
import { gitLine } from '../../fetch/git/command.ts';
import { coverageLcov } from '../../reports/coverage-lcov.ts';
import { coverageText } from '../../reports/coverage-text.ts';
import { jsonText } from '../../reports/runner-commands.ts';
import { InputError } from '../../support/errors.ts';
import { folderOfHead, readBundles } from '../check/bundles.ts';
import { orCouldNotRun, withLocalCheck } from '../check/local.ts';
import { paintFor, print } from '../output.ts';
import type { CoverageFlags } from './flags.ts';
import { writeExamples } from './write-examples.ts';

/** Gives the exit code. */
export function runCoverage(target: string, flags: CoverageFlags): Promise<number> {
  return orCouldNotRun(async () => {
    const dir = folderOfHead(target);
    const surveys = await withLocalCheck(dir, await readBundles(target, {}), flags, ({ check }) =>
      check.survey(flags.write !== undefined),
    );
    if (surveys.length === 0)
      throw new InputError(
        'no-cases',
        'there is no Composition. "crosscheck check --list" shows what each document was taken for.',
      );
    if (flags.write !== undefined) writeExamples(flags.write, surveys);
    print(await format(joinSurveys(surveys), dir, flags));
    return 0;
  });
}

async function format(report: CoverageReport, dir: string, { format: name, verbose }: CoverageFlags): Promise<string> {
  switch (name) {
    case 'text':
      return coverageText(report, { paint: paintFor(process.stdout), verbose });
    case 'json':
      return jsonText(report);
    case 'lcov':
      return coverageLcov(report, await gitLine(dir, 'rev-parse', '--show-prefix').catch(() => ''));
  }
}
