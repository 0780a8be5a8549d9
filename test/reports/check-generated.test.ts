import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { checkJunit } from '../../src/reports/check-junit.ts';
import { checkMarkdown } from '../../src/reports/check-markdown.ts';
import { checkSarif } from '../../src/reports/check-sarif.ts';
import { checkText } from '../../src/reports/check-text.ts';
import { painter } from '../../src/reports/terminal.ts';
import { packReport } from '../../src/tasks/checks/packed-report.ts';
import { caseOf, groupOf, reportOf, update } from './check-reports.ts';

const READY = '"db" reports status.state: "available"';
const xrWith = (spec) => ({ apiVersion: 'example.org/v1', kind: 'XApp', metadata: { name: 'example' }, spec });
const generated = (name, status, spec, parts = {}) =>
  caseOf(`generated/XApp/${name}`, { generated: true, status, file: 'apis/app.yaml', xr: xrWith(spec), ...parts });
const cause = { code: 'fatal-result', severity: 'warning', message: 'No key "zone".' };

const reportWith = (spec, assume = [READY]) => ({
  ...reportOf({
    cases: [
      caseOf('XApp/a', { assume: ['there is a ConfigMap "env"', READY] }),
      caseOf('XApp/b', { assume: [READY] }),
      generated('f00', 'failed', spec, { assume, diagnostics: [cause] }),
      generated('c00', 'changed', { size: 77 }),
    ],
    groups: [
      groupOf({
        reason: 'generated',
        gate: 'needs-approval',
        summary: 'An XR with spec.ha: true would fail.',
        cases: ['generated/XApp/f00'],
      }),
      groupOf({
        summary: 'A large XR would change.',
        cases: ['generated/XApp/c00'],
        changes: [update({ path: 'spec.size', before: 1, after: 2 })],
      }),
    ],
  }),
  verdict: 'needs-approval',
});
const report = reportWith({ ha: true });
const text = (given, verbose = false) => checkText(given, { paint: painter(false), verbose });

describe('generated cases', () => {
  it('are written out as text where they need approval, and counted apart', () => {
    expect(text(report)).toMatchInlineSnapshot(`
      "Needs approval: Something happens.

      Waiting for approval (1 group, 1 generated XR)
        An XR with spec.ha: true would fail.
          # Assumed: "db" reports status.state: "available"
          apiVersion: example.org/v1
          kind: XApp
          metadata:
            name: example
          spec:
            ha: true
          warning: No key "zone". [fatal-result]
          To accept: --approve 00c0ffee

      Changes (1 group, 1 generated XR)
        A large XR would change.
          ~ Instance "db"
            ~ spec.size: 1 → 2

      Assumed for 2 XRs: "db" reports status.state: "available"
      Assumed for XApp/a: there is a ConfigMap "env"
      "
    `);
  });

  it('are all written out with --verbose', () => {
    expect(text(report, true)).toContain('size: 77');
  });

  it('can be pasted from Markdown, whatever their text', () => {
    const spec = { note: '```\n/merge\n@all <b>', long: 'x'.repeat(500) };
    const markdown = checkMarkdown(reportWith(spec, ['a\n````\n@all']));
    const [, , yaml] = /^(`{3,})yaml\n(.*?)\n\1$/ms.exec(markdown);
    expect(parse(yaml)).toEqual(xrWith(spec));
    expect(markdown).not.toMatch(/Failures|Warnings|generated\/XApp|size: 77|^[/@]/m);
    expect(markdown).toContain('Waiting for approval (1 group, 1 generated XR)');
    expect(markdown).toContain('**`fatal-result`** No key `zone`.');
    expect(markdown.match(/^Assumed for /gm)).toHaveLength(2);
  });

  it('fail in JUnit only by their group', () => {
    const xml = checkJunit(report);
    expect(xml).toContain('name="crosscheck.generated" tests="2" failures="0" errors="0" skipped="0"');
    expect(xml).toContain('name="crosscheck.cases" tests="2" failures="0"');
    expect(xml).toMatch(/<failure message="Needs approval: An XR[^<]*# Assumed: "db"[^<]*ha: true[^<]*No key "zone"/);
    expect(xml).toContain(`name="XApp/b" file="xrs/all.yaml"><system-out># Assumed: ${READY}`);
  });

  it('give one SARIF result, at their Composition', () => {
    const [{ results, invocations }] = JSON.parse(checkSarif(report, { version: '1' })).runs;
    expect(results).toHaveLength(1);
    expect(results[0].message.text).toMatch(/would fail.*No key "zone".*# Assumed.*spec:\n {2}ha: true$/s);
    expect(results[0].locations[0].physicalLocation.artifactLocation.uri).toBe('apis/app.yaml');
    expect(invocations[0].toolExecutionNotifications[1].message.text).toBe(`Assumed for 2 XRs: ${READY}`);
  });

  it('are stored in order of id, and left out of the total', () => {
    const { total, headings, pages } = packReport(report);
    expect(total).toBe(2);
    expect(JSON.parse(headings).map((heading) => heading.generated)).toEqual([undefined, undefined, true, true]);
    const stored = pages.flatMap((page) => JSON.parse(page.text)).map(({ id }) => id);
    expect(stored).toEqual(['XApp/a', 'XApp/b', 'generated/XApp/c00', 'generated/XApp/f00']);
  });
});
