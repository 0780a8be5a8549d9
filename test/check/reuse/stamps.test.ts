import fc from 'fast-check';
import { expect, it } from 'vitest';
import { runCase } from '../../../src/check/case/run-case.ts';
import { planCheck } from '../../../src/check/plan.ts';
import { Stamps } from '../../../src/check/reuse/stamps.ts';
import { defaultFunctionSettings } from '../../../src/engine/pipeline/function-settings.ts';
import { bundleOf } from '../../support/manifests.ts';
import { EDITS, FILES } from './repository.ts';

const planOf = ({ base, head }, settings = {}) =>
  planCheck({
    base: bundleOf(Object.assign({}, FILES, ...base)),
    head: bundleOf(Object.assign({}, FILES, ...base, ...head)),
    settings: { ...defaultFunctionSettings, ...settings },
  });

/** No stamp holds these, so no case may look at them. */
const withoutOtherCases = (plan) => ({ ...plan, pairs: null, notes: null, unattached: null, unattachedOnBase: null });

async function stampedOutcomes(plan) {
  const kept = [];
  for (const pair of plan.pairs) {
    const inputs = [];
    const outcome = await runCase(withoutOtherCases(plan), pair, undefined, { onInputs: (each) => inputs.push(each) });
    const stamp = Stamps.of(plan).stamp(pair, outcome, inputs);
    if (stamp) kept.push({ stamp, json: JSON.stringify(outcome) });
  }
  return kept;
}

/** Gives the ids of the cases whose outcomes are reused, having found each the same as a new run. */
async function reusedIn(change, kept) {
  const plan = await planOf(change);
  const places = Stamps.of(plan).match(kept.map(({ stamp }) => stamp));
  const reused = plan.pairs.flatMap((pair, index) => (places[index] < 0 ? [] : { pair, ...kept[places[index]] }));
  for (const { pair, json } of reused) expect(json).toBe(JSON.stringify(await runCase(plan, pair)));
  return reused.map(({ pair }) => pair.id);
}

it('an outcome is reused only where a new run gives the same bytes', async () => {
  const some = (maxLength) => fc.array(fc.constantFrom(...EDITS), { maxLength });
  let reused = 0;
  await fc.assert(
    fc.asyncProperty(
      some(1),
      some(3),
      fc.subarray(EDITS, { minLength: 12, maxLength: 12 }),
      async (base, head, more) => {
        const kept = await stampedOutcomes(await planOf({ base, head }));
        for (const [index, edit] of more.entries()) {
          const later = index % 3 === 0 ? { base: [...base, edit], head } : { base, head: [...head, edit] };
          reused += (await reusedIn(later, kept)).length;
        }
      },
    ),
    { seed: Number(process.env.FUZZ_SEED ?? 22), numRuns: Number(process.env.FUZZ_REQUESTS ?? 8), endOnFailure: true },
  );
  expect(reused).toBeGreaterThan(100);
});

it('and so for each single edit', async () => {
  const change = { base: [], head: [EDITS[3], EDITS[13], EDITS[29]] };
  const kept = await stampedOutcomes(await planOf(change));
  const counts = [];
  for (const edit of EDITS) counts.push((await reusedIn({ ...change, head: [...change.head, edit] }, kept)).length);
  expect(counts[0]).toBe(kept.length);
  expect(counts.filter((count) => count > 0).length).toBeGreaterThan(EDITS.length / 3);
});

it('an edit to one Composition runs its XRs, those that nest them, and those that look at other files', async () => {
  const plan = await planOf({ base: [], head: [] });
  const reused = await reusedIn({ base: [], head: [EDITS[3]] }, await stampedOutcomes(plan));
  expect(plan.pairs.map(({ id }) => id).filter((id) => !reused.includes(id))).toEqual([
    'XCatalogue/catalogue',
    'XInline/inline',
    'XInline/one',
    'XOuter/outer',
    'XPeers/peers',
  ]);
});

it.each([
  ['real functions', { runFunctions: 'isolated' }],
  ['an endpoint', { mappings: [{ package: '*', endpoint: 'localhost:9443' }] }],
])('nothing is kept of a check with %s', async (_, settings) => {
  expect(Stamps.of(await planOf({ base: [], head: [] }, settings))).toBeUndefined();
});
