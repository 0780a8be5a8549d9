import fc from 'fast-check';
import { afterAll, expect, it } from 'vitest';
import { defaultFunctionSettings } from '../../src/engine/pipeline/function-settings.ts';
import { defaultLimits } from '../../src/sandbox/limits.ts';
import { Sandbox } from '../../src/sandbox/sandbox.ts';
import { SandboxedCheck } from '../../src/tasks/checks/sandboxed-check.ts';
import { fleets, xrOf } from '../support/fleets.ts';
import { bundleOf } from '../support/manifests.ts';

const options = { seed: 14, numRuns: 8, endOnFailure: true };
const [oneProcess, threeProcesses] = [1, 3].map((size) => new Sandbox({ ...defaultLimits, size }));
afterAll(() => Promise.all([oneProcess.close(), threeProcesses.close()]));

const nameAt = (index) => `member-${String(index).padStart(2, '0')}`;
const filesOf = (members, nameOf = nameAt) =>
  Object.fromEntries(members.map((member, index) => [`teams/${nameOf(index)}.yaml`, xrOf(member, nameOf(index))]));

function checkOf(sandbox, { base, head }, xrs) {
  const sides = { base: bundleOf({ ...base, ...xrs }), head: bundleOf({ ...head, ...xrs }) };
  return new SandboxedCheck(sandbox, { ...sides, settings: defaultFunctionSettings });
}

const outcomeOf = (outcomes, name) => outcomes.find(({ report }) => report.id.endsWith(`/${name}`));

it('a case has the same outcome, and the same digests for its fingerprints, alone and in a fleet', async () => {
  const statuses = new Set();
  await fc.assert(
    fc.asyncProperty(fleets, async (fleet) => {
      const xrs = filesOf(fleet.members);
      const together = await checkOf(oneProcess, fleet, xrs).runAll(1);
      for (const [file, document] of Object.entries(xrs)) {
        const [alone] = await checkOf(oneProcess, fleet, { [file]: document }).runAll(1);
        expect(outcomeOf(together, document.metadata.name)).toEqual(alone);
        statuses.add(alone.report.status);
      }
    }),
    options,
  );
  expect(statuses).toEqual(new Set(['changed', 'failed', 'unchanged', 'unchecked']));
});

it('a report is the same when its cases run in any order, over several processes', async () => {
  await fc.assert(
    fc.asyncProperty(fleets, fc.gen(), async (fleet, generate) => {
      const xrs = filesOf(fleet.members);
      const whole = checkOf(oneProcess, fleet, xrs);
      const expected = await whole.conclude(await whole.runAll(1));

      const split = checkOf(threeProcesses, fleet, xrs);
      const cases = [...(await split.cases()).entries()];
      const outcomes = [];
      const shuffled = generate(fc.shuffledSubarray, cases, { minLength: cases.length });
      await Promise.all(
        shuffled.map(async ([index, heading]) => ([outcomes[index]] = await split.runCases(index, [heading]))),
      );
      expect(await split.conclude(outcomes)).toEqual(expected);
    }),
    options,
  );
});

it('renaming XRs, which also turns their order round, changes only their names', async () => {
  const essence = ({ report, concerns }) => ({
    status: report.status,
    preexisting: report.preexisting,
    changes: report.changes.map(({ action, resource, fields }) => [action, resource, fields.map(({ path }) => path)]),
    diagnostics: report.diagnostics.map(({ code, line, preexisting }) => [code, line, preexisting]),
    concerns: concerns.map(({ predicate }) => predicate),
  });
  const renamed = (index) => `mock-db-${99 - index}`;
  await fc.assert(
    fc.asyncProperty(fleets, async (fleet) => {
      const before = await checkOf(oneProcess, fleet, filesOf(fleet.members)).runAll(1);
      const after = await checkOf(oneProcess, fleet, filesOf(fleet.members, renamed)).runAll(1);
      for (const index of fleet.members.keys())
        expect(essence(outcomeOf(after, renamed(index)))).toEqual(essence(outcomeOf(before, nameAt(index))));
    }),
    options,
  );
});

it("moving the XRs' files keeps every fingerprint", async () => {
  const fingerprintsOf = async (check) =>
    (await check.conclude(await check.runAll(1))).groups.map(({ fingerprint }) => fingerprint);
  await fc.assert(
    fc.asyncProperty(fleets, async (fleet) => {
      const xrs = filesOf(fleet.members);
      const moved = { 'elsewhere/all.yaml': Object.values(xrs).toReversed() };
      expect(await fingerprintsOf(checkOf(oneProcess, fleet, moved))).toEqual(
        await fingerprintsOf(checkOf(oneProcess, fleet, xrs)),
      );
    }),
    options,
  );
});
