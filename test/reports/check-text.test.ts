import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { withApprovals } from '../../src/check/verdict/verdict.ts';
import { checkText } from '../../src/reports/check-text.ts';
import { painter } from '../../src/reports/terminal.ts';
import { caseOf, fleet, groupOf, hostileReport, loss, mixed, reportOf, update } from './check-reports.ts';

const textOf = (report, verbose = false) => checkText(report, { paint: painter(false), verbose });
const changing = (...changes) => reportOf({ groups: [groupOf({ summary: 'It changes.', changes })] });

describe('a check as text', () => {
  it('is one line when there is nothing to add', () => {
    expect(textOf(reportOf({ summary: '1 XR is unchanged.', cases: [caseOf('X/a')] }))).toBe(
      'Passed: 1 XR is unchanged.\n',
    );
  });

  it('tells the most important first, and each diagnostic once', () => {
    expect(textOf(mixed)).toMatchInlineSnapshot(`
      "Failed: Of 11 XRs, 6 change, 2 now fail and 1 loses Instance "db".

      Failures (1 error, 2 XRs)
        error: Step "render" failed: no key "region". [fatal-result]
          at apis/db.yaml:41:7
          > 41 | region: {{ .region }}
          fix: Give it a default.
          for XDb/eu and XDb/us

      Waiting for approval (1 group, 1 XR)
        1 XR loses Instance "db".
          XDb/orders
          - Instance "db" is deleted
          To accept: --approve a1b2c3d4e5f60718

      Changes (1 group, 6 XRs)
        6 XRs change 3 fields on Instance "db".
          XDb/a, XDb/b, XDb/c and 3 more
          ~ Instance "db"
            ~ spec.size: 10 → 20
            + spec.tags.team: "data"
            ~ spec.script:
                @@ -1,2 +1,2 @@
                a
              - b
              + c

      Not checked (1 cause, 1 XR)
        warning: It needs a ConfigMap. [missing-input]
          fix: Add:
            kind: ConfigMap
          for XNet/core

      Already failing on the base (1 error, 1 XR)
        No Composition matches. [no-composition]  XDb/old

      No CRD, so neither defaulted nor validated: Instance.sql.example.org.
      "
    `);
  });

  it('says the same in colour', () => {
    const coloured = checkText(mixed, { paint: painter(true) });
    expect(coloured).toContain('\x1b[31m');
    expect(stripVTControlCharacters(coloured)).toBe(textOf(mixed));
  });

  it('adds whole resources, every XR and the inputs when verbose', () => {
    const text = textOf(mixed, true);
    expect(text).toContain('- spec: {"size":10}');
    expect(text).toContain('    XDb/f\n');
    expect(text).toContain('XDb/orders changed, through db\n    apis/db.yaml');
  });

  it('stops asking for an approval that was given', () => {
    const text = textOf(withApprovals(reportOf({ groups: [loss('X/a', 'f00d')] }), new Set(['f00d'])));
    expect(text).toContain('Approved (1 group, 1 XR)\n  1 XR loses Instance "db". [f00d]');
    expect(text).not.toContain('--approve');
  });

  it('stays short for a thousand groups, and counts what it leaves out', () => {
    const text = textOf(fleet(1000));
    const hidden = 500 - text.match(/--approve/g).length;
    expect(text.split('\n').length).toBeLessThan(80);
    expect(text).toContain(`… and ${hidden} more groups, ${hidden} XRs.`);
    expect(textOf(fleet(1000), true).match(/--approve/g)).toHaveLength(500);
  });

  it('shows where two long values differ', () => {
    const start = 'x'.repeat(900);
    expect(textOf(changing(update({ path: 'data', before: `${start}old`, after: `${start}new` })))).toMatch(
      /- …x+old"\n +\+ …x+new"/,
    );
  });

  it('does not let a long diff hide the next resource', () => {
    const long = update({ path: 'data', lines: Array(500).fill('+line') });
    expect(textOf(changing(long, { ...update(), resource: 'cache' }))).toMatch(
      /… 495 more lines\n +~ Instance "cache"/,
    );
  });

  it('names a failed XR that has no diagnostic', () => {
    expect(textOf(reportOf({ cases: [caseOf('X/mute', { status: 'failed' })] }))).toMatch(/Failures[^]*X\/mute/);
  });

  it('lets no text drive a terminal or a CI runner', () => {
    const property = fc.property(hostileReport, fc.boolean(), (report, verbose) => {
      expect(textOf(report, verbose)).not.toMatch(/[^\P{Cc}\n\t]|\u202e|^\s*::|##\[/mu);
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});
