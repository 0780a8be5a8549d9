import fc from 'fast-check';
import { SaxesParser } from 'saxes';
import { describe, expect, it } from 'vitest';
import { checkJunit } from '../../src/reports/check-junit.ts';
import { caseOf, hostileReport, mixed, reportOf } from './check-reports.ts';

/** Throws unless the XML is well-formed. */
function elementsOf(report) {
  const elements = [];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => elements.push({ tag: name, ...attributes }));
  parser.write(checkJunit(report)).close();
  return elements;
}

describe('a check as JUnit', () => {
  it('fails what is new or unapproved, and skips what is old or unchecked', () => {
    const elements = elementsOf(mixed);
    const testsWith = (wanted) =>
      elements.flatMap(({ tag }, index) => (tag === wanted ? [elements[index - 1].name] : []));
    expect(elements[0]).toMatchObject({
      name: `Crosscheck. Failed: ${mixed.summary}`,
      tests: '13',
      failures: '3',
      skipped: '3',
    });
    expect(testsWith('failure')).toEqual(['verdict', '1 XR loses Instance "db". [a1b2c3d4e5f60718]', 'XDb/eu']);
    expect(testsWith('skipped')).toEqual(['XDb/us', 'XDb/old', 'XNet/core']);
  });

  it('keeps names as they are', () => {
    const id = 'X/<a b="c">&amp;\n\t😀';
    expect(elementsOf(reportOf({ cases: [caseOf(id)] })).at(-1).name).toBe(id);
  });

  it('is well-formed for any text, and has failures unless the check passed', () => {
    const property = fc.property(hostileReport, (report) => {
      const elements = elementsOf(report);
      const failures = elements.filter(({ tag }) => tag === 'failure').length;
      expect(elements[0].failures).toBe(String(failures));
      expect(Math.min(failures, 2)).toBe(report.verdict === 'passed' ? 0 : 2);
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});
