import { expect, it } from 'vitest';
import { checkJunit } from '../../src/reports/check-junit.ts';
import { checkMarkdown } from '../../src/reports/check-markdown.ts';
import { checkSarif } from '../../src/reports/check-sarif.ts';
import { checkText } from '../../src/reports/check-text.ts';
import { painter } from '../../src/reports/terminal.ts';
import { reportOf } from './check-reports.ts';

it.each([true, false])('the first words of each format say whether nothing was compared (base: %s)', (hasBase) => {
  const report = reportOf({ hasBase, summary: 'A long story. '.repeat(100) });
  const openings = [
    checkText(report, { paint: painter(false) }).split('\n')[0],
    checkMarkdown(report).split('\n')[0],
    checkJunit(report).split('\n')[1],
    JSON.parse(checkSarif(report, { version: '1' })).runs[0].invocations[0].toolExecutionNotifications[0].message.text,
  ];
  expect(openings.map((line) => /nothing was compared/i.test(line))).toEqual(openings.map(() => !hasBase));
});
