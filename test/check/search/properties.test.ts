import fc from 'fast-check';
import { expect, it } from 'vitest';
import { actionsOf, checkEdit, reasonsOf } from '../../support/check.ts';
import { managed, xr } from '../../support/manifests.ts';
import { checkComposition, flag, generatedIn, guarded, text, withDb } from './support.ts';

/** A field of an XRD, with two ways to write one test of it that an XR without the field fails. */
const tests = [
  (name) => ({ schema: flag, ways: [`$xr.spec.${name}`, `(dig "${name}" false $xr.spec)`] }),
  (name, word) => ({
    schema: text,
    ways: [`(eq ($xr.spec.${name} | default "") "${word}")`, `(has $xr.spec.${name} (list "${word}"))`],
  }),
  (name, word) => ({
    schema: { ...text, enum: ['first', word, 'last'] },
    ways: [`(eq (toString $xr.spec.${name}) "${word}")`, `(not (ne (toString $xr.spec.${name}) "${word}"))`],
  }),
  (name, _, limit) => ({
    schema: { type: 'integer' },
    ways: [`(gt (int $xr.spec.${name}) ${limit})`, `(ge (int $xr.spec.${name}) ${limit + 1})`],
  }),
];

const guards = fc
  .tuple(
    fc.array(
      fc.tuple(fc.constantFrom(...tests), fc.stringMatching(/^w[a-z]{3,6}$/), fc.integer({ min: 3, max: 900 })),
      { minLength: 1, maxLength: 3 },
    ),
    fc.boolean(),
  )
  .map(([picked, isNested]) => {
    const fields = picked.map(([test, word, limit], index) => test(`field${index}`, word, limit));
    const block = (way) => {
      const conditions = fields.map(({ ways }) => ways[way]);
      if (!isNested) return [guarded(`and true ${conditions.join(' ')}`)];
      return [
        ...conditions.map((condition) => `{{- if ${condition} }}`),
        guarded('true'),
        ...conditions.map(() => '{{- end }}'),
      ];
    };
    const properties = {
      spare: text,
      ...Object.fromEntries(fields.map(({ schema }, index) => [`field${index}`, schema])),
    };
    return { properties, count: fields.length, block };
  });

const options = { seed: 16, numRuns: 25 };

it('the loss behind any guard is found, by a valid XR with no field to spare', async () => {
  await fc.assert(
    fc.asyncProperty(guards, async ({ properties, count, block }) => {
      const sides = [properties, withDb(...block(0)), withDb()] as const;
      const report = await checkComposition(...sides);
      const [{ xr: found }] = generatedIn(report);
      expect([reasonsOf(report), Object.keys(found.spec).length]).toEqual([['generated'], count]);
      expect((await checkComposition(...sides, { 'xr.yaml': found })).cases.map(actionsOf)).toEqual([
        ['delete replica!'],
      ]);
    }),
    options,
  );
});

it('the same guard in other words is quiet', async () => {
  await fc.assert(
    fc.asyncProperty(guards, async ({ properties, block }) => {
      const report = await checkComposition(properties, withDb(...block(0)), withDb(...block(1)));
      expect([report.groups, report.diagnostics]).toEqual([[], []]);
    }),
    options,
  );
});

it('what a case covers does not depend on the cases beside it', async () => {
  const template = (edited) =>
    withDb(
      `{{- $tiers := dict "a" "x" "b" "${edited === 0 ? 'new' : 'y'}" }}`,
      `{{- $key := "${edited === 1 ? 'new' : 'old'}" }}`,
      `{{- if and $xr.spec.on (or (eq $xr.spec.size "${edited === 2 ? 'a' : 'c'}") (get $tiers $xr.spec.size)) }}`,
      managed(`{{ $key }}${edited === 3 ? '-new' : ''}`),
      '{{- end }}',
    );
  const specs = fc.array(fc.record({ on: fc.boolean(), size: fc.constantFrom('a', 'b', 'c', 'd') }), {
    minLength: 2,
    maxLength: 6,
  });
  const coverageOf = async (xrs, edited) => {
    const { outcomes } = await checkEdit({ 'xrs.yaml': xrs, 'c.yaml': template() }, { 'c.yaml': template(edited) });
    return outcomes.map(({ evidence }) => evidence.coverage);
  };
  await fc.assert(
    fc.asyncProperty(specs, fc.nat(3), async (picked, edited) => {
      const xrs = picked.map((spec, index) => xr(spec, { name: `shop-${index}` }));
      expect((await coverageOf(xrs, edited)).at(-1)).toEqual((await coverageOf(xrs.slice(-1), edited))[0]);
    }),
    { ...options, numRuns: 12 },
  );
});
