import { CONFIG_FILE } from '../../config/config.ts';
import { hasOwnRun } from '../../config/own-run.ts';
import type { Config } from '../../config/schema.ts';
import { canonicalJson, type Json, jsonEqual } from '../../manifests/json.ts';
import { demandsOf } from '../../repository/documents/xprin-suites.ts';
import type { Masker } from '../../secrets/masker.ts';
import { counted, listed } from '../../support/text.ts';
import { hunksAt } from '../causes/hunks.ts';
import { digestOf } from '../digests.ts';
import type { BundleConcern } from '../outcome.ts';
import type { Plan } from '../plan.ts';
import type { RevisionFixtures } from '../tests/fixtures.ts';

/** A change to the settings or tests that judge it, or that steer the simulation, needs approval. */
export function changedRules(plan: Plan): BundleConcern[] {
  return [...changedSettings(plan), ...changedSuites(plan), ...removedCompositionTests(plan)];
}

function changedSettings(plan: Plan): BundleConcern[] {
  const { head, base, masker } = plan;
  if (base === undefined) return [];
  const sectionOf = (config: Config, name: keyof Config): Json => config[name] ?? null;
  // Every setting counts, so that none added later is forgotten. Adding to the tests takes nothing away.
  const sections = (Object.keys({ ...base.config, ...head.config }) as (keyof Config)[])
    .filter((name) => name !== 'tests' && !jsonEqual(sectionOf(base.config, name), sectionOf(head.config, name)))
    .sort();
  const kept = new Set(assertionsOf(head.config, masker));
  const dropped = assertionsOf(base.config, masker).filter((assertion) => !kept.has(assertion));
  if (sections.length === 0 && dropped.length === 0) return [];

  const what = [
    ...sections.map((name) => `changes "${name}"`),
    ...(dropped.length > 0 ? ['removes or alters a test'] : []),
  ];
  const versions = sections.flatMap((name) =>
    [base, head].map(({ config }) => canonicalJson(masker.json(sectionOf(config, name)))),
  );
  return [
    {
      reason: 'rules',
      summary: `${CONFIG_FILE} ${listed(what, what.length)}.`,
      digest: digestOf(...versions, ...dropped, ...inTheirPlace(dropped, assertionsOf(base.config, masker), kept)),
      hunks: hunksAt(plan, { side: 'head', file: CONFIG_FILE }),
    },
  ];
}

function changedSuites({ head, base, masker }: Plan): BundleConcern[] {
  const kept = new Set(demandsOf(head.bundle));
  const earlier = base ? demandsOf(base.bundle) : [];
  const dropped = earlier.filter((demand) => !kept.has(demand));
  const digest = digestOf(
    ...[...dropped, ...inTheirPlace(dropped, earlier, kept)].map((demand) => masker.text(demand)),
  );
  return dropped.length === 0
    ? []
    : [{ reason: 'rules', summary: 'The change removes or alters an xprin test.', digest }];
}

/** What such a test asserts is its expected output, which changes with the code. So only having fewer is held. */
function removedCompositionTests({ fixtures: { base, head }, masker }: Plan): BundleConcern[] {
  const isCounted = (folder: string): boolean =>
    [base, head].every(({ names }) => !names.has(folder) || names.get(folder) !== undefined);
  // A folder that either side cannot read counts as one test.
  const testsOf = ({ names }: RevisionFixtures): { id: string; name: string }[] =>
    [...names].flatMap(([folder, found = []]) =>
      (isCounted(folder) ? found : [folder]).map((name, index, all) => ({
        id: `${folder}:${name}:${all.slice(0, index).filter((other) => other === name).length}`,
        name,
      })),
    );
  const [earlier, later] = [testsOf(base), testsOf(head)];
  if (earlier.length <= later.length) return [];
  const kept = new Set(later.map(({ id }) => id));
  const gone = earlier.filter(({ id }) => !kept.has(id)).map(({ name }) => `"${masker.text(name)}"`);
  const summary = `The change removes ${counted(gone.length, 'composition test')}: ${listed(gone)}.`;
  return [{ reason: 'rules', summary, digest: digestOf(...gone) }];
}

/** An approval to alter a test is no approval to remove it, so what replaces the test counts too. */
function inTheirPlace(dropped: readonly string[], before: readonly string[], after: ReadonlySet<string>): string[] {
  const known = new Set(before);
  return dropped.length > 0 ? [...after].filter((demand) => !known.has(demand)).map((demand) => `+${demand}`) : [];
}

/** Each thing that the tests demand, without their names, so that renaming or extending a test needs no approval. */
function assertionsOf({ tests = [] }: Config, masker: Masker): string[] {
  return tests.flatMap((test) => {
    const { cases = '*', assert = [], expected, xr = null, overrides = null, mocks = null, fails = null } = test;
    const setUp = hasOwnRun(test) ? [canonicalJson(masker.json([xr, overrides, mocks, fails]))] : [];
    const demands = [
      ...assert,
      ...(expected === undefined ? [] : ['expected output']),
      ...setUp.map(() => 'the outcome'),
    ];
    return demands.map((demand) => [cases, ...setUp, demand].join('\n'));
  });
}
