import { Parser } from 'commonmark';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkMarkdown, heldGroupsShownIn } from '../../src/reports/check-markdown.ts';
import { fleet, hostileReport, mixed, reportOf } from './check-reports.ts';

function nodesOf(markdown) {
  const walker = new Parser().parse(markdown).walker();
  const nodes = [];
  for (let step = walker.next(); step; step = walker.next()) if (step.entering) nodes.push(step.node);
  return nodes;
}

const OWN_HTML = /^(<details><summary>[\w ,()]+<\/summary>|<\/details>)$/;
const OWN_NODES = [
  'document',
  'heading',
  'paragraph',
  'block_quote',
  'strong',
  'emph',
  'text',
  'code',
  'code_block',
  'html_block',
];

describe('a check as Markdown', () => {
  it('leads with the verdict, and folds what is old', () => {
    expect(checkMarkdown(mixed, { url: 'https://crosscheck.example/checks/1' })).toMatchInlineSnapshot(`
      "## ❌ Crosscheck: failed

      Of 11 XRs, 6 change, 2 now fail and 1 loses Instance \`db\`.

      ### Failures (1 error, 2 XRs)

      **\`fatal-result\`** Step \`render\` failed: no key \`region\`.

      > \`XDb/eu\` and \`XDb/us\`

      \`\`\`text
      at apis/db.yaml:41:7
      > 41 | region: {{ .region }}
      fix: Give it a default.
      \`\`\`

      ### Waiting for approval (1 group, 1 XR)

      **Destructive:** 1 XR loses Instance \`db\`. (\`--approve a1b2c3d4e5f60718\`)

      > \`XDb/orders\`

      \`\`\`diff
      - Instance "db" is deleted
      \`\`\`

      ### Changes (1 group, 6 XRs)

      6 XRs change 3 fields on Instance \`db\`.

      > \`XDb/a\`, \`XDb/b\`, \`XDb/c\`, \`XDb/d\`, \`XDb/e\` and \`XDb/f\`

      \`\`\`diff
      ~ Instance "db"
      ~   spec.size: 10 → 20
      +   spec.tags.team: "data"
      ~   spec.script:
            @@ -1,2 +1,2 @@
            a
      -     b
      +     c
      \`\`\`

      <details><summary>Not checked (1 cause, 1 XR)</summary>

      **\`missing-input\`** It needs a ConfigMap.

      > \`XNet/core\`

      \`\`\`text
      fix: Add:
      kind: ConfigMap
      \`\`\`

      </details>

      <details><summary>Already failing on the base (1 error, 1 XR)</summary>

      **\`no-composition\`** No Composition matches.

      > \`XDb/old\`

      </details>

      No CRD, so neither defaulted nor validated: \`Instance.sql.example.org\`.

      [Full report](https://crosscheck.example/checks/1)
      "
    `);
  });

  it('drops the least important first, and says so', () => {
    const whole = checkMarkdown(fleet(20));
    const shorter = checkMarkdown(fleet(20), { maxLength: whole.length - 500 });
    expect(whole).not.toContain('Shortened');
    expect(shorter).toContain('Shortened to fit');
    expect(shorter.match(/is deleted/g)).toHaveLength(10);

    const huge = checkMarkdown(fleet(5000));
    const shown = huge.match(/--approve/g).length;
    expect(Buffer.byteLength(huge)).toBeGreaterThan(64_000);
    expect(Buffer.byteLength(huge)).toBeLessThanOrEqual(65_000);
    expect(huge).toContain(`Not shown: ${(2500 - shown).toLocaleString('en')} groups`);
    expect(huge).not.toContain('resized');
  });

  it.each([20, 1000, 5000])('counts a group of %i as shown only with its details', (size) => {
    const report = fleet(size);
    const markdown = checkMarkdown(report);
    expect(heldGroupsShownIn(markdown, report)).toHaveLength(markdown.match(/is deleted/g)?.length ?? 0);
  });

  it('keeps an address within its link', () => {
    const nodes = nodesOf(checkMarkdown(reportOf({}), { url: 'https://crosscheck.example/a) [b](c' }));
    expect(nodes.filter(({ type }) => type === 'link').map(({ destination }) => decodeURI(destination))).toEqual([
      'https://crosscheck.example/a) [b](c',
    ]);
  });

  it('fits any limit', () => {
    const property = fc.property(hostileReport, fc.nat(4000), (report, maxLength) => {
      const markdown = checkMarkdown(report, { maxLength });
      expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(maxLength);
      expect(maxLength < 70 || markdown === checkMarkdown(report) || markdown.includes('Shortened to fit')).toBe(true);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('keeps hostile text as text, at any length', () => {
    const property = fc.property(hostileReport, fc.nat(8000), (report, maxLength) => {
      const markdown = checkMarkdown(report, { maxLength });
      const nodes = nodesOf(markdown);
      const literals = (wanted) => nodes.filter(({ type }) => type === wanted).map(({ literal }) => literal);
      const outsideCode = literals('text').join(' ');

      expect(nodes.map(({ type }) => type).filter((type) => !OWN_NODES.includes(type))).toEqual([]);
      expect(literals('html_block').filter((html) => !OWN_HTML.test(html))).toEqual([]);
      expect(literals('html_block').length % 2).toBe(0);
      expect(outsideCode).toMatch(/^[A-Za-z\d ,.;:()'✅✋❌]*$/u);
      expect(outsideCode).not.toMatch(/[\da-f]{7}|:\w+:|\w\.\w/);
      expect(markdown).not.toMatch(/^\/|\r/m);
      expect(markdown.isWellFormed()).toBe(true);
    });
    fc.assert(property, { seed: 2, numRuns: 400 });
  });
});
