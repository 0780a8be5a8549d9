import { readBaseConfig, readConfig, withBundleSettings } from '../config/config.ts';
import { wantedBy } from '../config/globs.ts';
import type { Config } from '../config/schema.ts';
import type { FunctionSettings } from '../engine/pipeline/function-settings.ts';
import { takeInventory } from '../engine/roles.ts';
import { compareBytewise } from '../manifests/json.ts';
import { groupKindOf } from '../manifests/kubernetes.ts';
import type { Manifest } from '../manifests/manifest.ts';
import { classify, manifestsIn, parseFiles } from '../repository/documents/documents.ts';
import { Downloads } from '../repository/downloads.ts';
import type { ReadingNotes } from '../repository/reading-notes.ts';
import { Revision } from '../repository/revision.ts';
import { secretsIn, secretsInBundle } from '../secrets/find.ts';
import { Masker } from '../secrets/masker.ts';
import { isInSnapshot, type Snapshot, sharedManifestsOf } from '../snapshots/open.ts';
import type { Bundle } from '../support/bundle.ts';
import { pairPossibleXrs } from './case/packages/possible-xrs.ts';
import { RivalCopies } from './case/variants/rival-copies.ts';
import { findCases } from './cases.ts';
import { pairsOfAllClusters, withoutOtherClusters } from './live/clusters.ts';
import { type Files, type Sides, withSnapshot } from './live/join.ts';
import { secretsOfLive } from './live/resources.ts';
import { type CasePair, pairCases } from './pairing.ts';
import { onceEach, rulesOf, withStandIns } from './reading.ts';
import { removedDefinitions } from './removed-definitions.ts';
import { NO_FIXTURES, type RevisionFixtures, readFixtures } from './tests/fixtures.ts';
import { pairTestCases } from './tests/test-cases.ts';

/** Plain data. */
export interface CheckInput {
  readonly head: Bundle;
  readonly base?: Bundle | undefined;
  readonly notes?: ReadingNotes | undefined;
  /** One for each cluster. Their objects join both sides. */
  readonly snapshots?: readonly Snapshot[] | undefined;
  /** Set when nothing may be downloaded. */
  readonly whyNoDownloads?: string | undefined;
  /** From the operator, or from the base's settings. A change cannot choose the endpoints that it is run by. */
  readonly settings: FunctionSettings;
  /** Rewrite the files of expected output, rather than compare with them. */
  readonly update?: boolean | undefined;
}

/**
 * The cases of a check, and all that they share. The same input gives the same plan in any process.
 * Whatever of it a case depends on must be in that case's `Stamp`.
 */
export interface Plan {
  readonly head: Revision;
  readonly base: Revision | undefined;
  /** The base's settings, so that a change cannot loosen the rules that it is judged by. */
  readonly rules: Config;
  readonly notes: ReadingNotes;
  readonly settings: FunctionSettings;
  readonly update: boolean;
  /** What cases have asked for from outside the bundles. Run them through its `complete`. */
  readonly downloads: Downloads;
  /** In order of id. */
  readonly pairs: readonly CasePair[];
  /** Absent without a base. */
  readonly rivals: RivalCopies | undefined;
  /** What each side's composition tests hold. */
  readonly fixtures: Readonly<Record<'head' | 'base', RevisionFixtures>>;
  readonly removedXrds: readonly Manifest[];
  /** Whether some XR goes, by itself or with its XRD. */
  readonly removesAnXr: boolean;
  /** Observed resources that belong to no XR. */
  readonly unattached: readonly Manifest[];
  readonly unattachedOnBase: readonly Manifest[];
  /** Those that are written in either revision, and a masker that knows them. */
  readonly secrets: readonly string[];
  readonly masker: Masker;
  /** The same plan as each named cluster sees it, with its own objects. `planFor` picks the one for a case. */
  readonly clusters: ReadonlyMap<string, Plan>;
}

/** The part of a plan that depends on the cluster. */
type View = Pick<Plan, 'head' | 'base' | 'pairs' | 'rivals' | 'removedXrds' | 'unattached' | 'unattachedOnBase'>;

export const revisionsOf = ({ head, base }: Plan): Revision[] => (base ? [head, base] : [head]);

export function planFor(plan: Plan, { cluster }: Pick<CasePair, 'cluster'>): Plan {
  return (cluster !== undefined && plan.clusters.get(cluster)) || plan;
}

/** Throws an `InputError` when the check cannot run at all. */
export async function planCheck(given: CheckInput): Promise<Plan> {
  const input = { ...given, head: withStandIns(given) };
  const headConfig = await readConfig(input.head);
  const baseConfig = input.base && (await readBaseConfig(input.base));
  const rules = input.notes?.unmerged ? await rulesOf(input) : (baseConfig ?? headConfig);
  const downloads = new Downloads(input.whyNoDownloads);
  const inGit = parseSides(input, headConfig, baseConfig ?? headConfig);
  const live = (input.snapshots ?? []).map((snapshot) => ({ ...snapshot, manifests: sharedManifestsOf(snapshot) }));
  const isPast = input.notes?.isPast;
  const main = viewOf(live[0] ? withSnapshot(live[0].manifests, inGit, isPast) : inGit, downloads);
  const names = live.map(({ cluster }) => cluster);
  const clusters = live.map(({ cluster, manifests }, index) => {
    const own = withoutOtherClusters(inGit, cluster, names);
    const view = index === 0 && own === inGit ? main : viewOf(withSnapshot(manifests, own, isPast), downloads);
    return { cluster, manifests, view };
  });
  const { head, base } = main;
  const settings = withBundleSettings(input.settings, rules);
  const earlier = [...(input.base ?? [])].filter(([file, text]) => input.head.get(file) !== text);
  const pairs = pairsOfAllClusters(main.pairs, clusters);
  const isWanted = wantedBy([headConfig, rules]);
  const fixtures = {
    head: await readFixtures(head, isWanted),
    base: base ? await readFixtures(base, isWanted) : NO_FIXTURES,
  };
  const ofTests = await pairTestCases(head, base, fixtures);
  const inTests = [...fixtures.head.tests, ...fixtures.base.tests].flatMap(({ xr, observed, extra }) =>
    [xr, ...observed, ...extra].map(({ object }) => object),
  );
  const secrets = [
    ...secretsInBundle(head.bundle),
    ...secretsInBundle(new Map(earlier)),
    ...secretsIn(inTests),
    ...secretsOfLive(live.flatMap(({ manifests }) => manifests)),
  ];
  const allPairs = [...pairs, ...ofTests, ...pairPossibleXrs(head, base, pairs)];
  const plan: Plan = {
    ...main,
    rules,
    notes: input.notes ?? {},
    // The head's setting counts too. Otherwise the change that turns it on would fail, and a failure cannot be approved.
    settings: {
      ...settings,
      conditionalSteps: settings.conditionalSteps || headConfig.conditionalSteps === true,
      ...(settings.runFunctions && base && { bumped: head.functions.bumpedSince(base.functions) }),
    },
    update: input.update === true,
    downloads,
    pairs: allPairs.sort((left, right) => compareBytewise(left.id, right.id)),
    removesAnXr: removesAnXr(main, allPairs),
    fixtures,
    secrets,
    masker: new Masker(secrets),
    clusters: new Map(),
  };
  return {
    ...plan,
    clusters: new Map(
      clusters.map(({ cluster, view }) => [
        cluster,
        { ...plan, ...view, pairs: plan.pairs, removesAnXr: removesAnXr(view, allPairs) },
      ]),
    ),
  };
}

const removesAnXr = ({ removedXrds }: View, pairs: readonly CasePair[]): boolean =>
  removedXrds.length > 0 || pairs.some(({ head }) => !head);

function viewOf(sides: Sides, downloads: Downloads): View {
  const { head, base } = readRevisions(sides, downloads);
  const { cases, unattached } = findCases(head);
  const onBase = base ? findCases(base) : { cases: [], unattached: [] };
  const pairs = pairCases(onBase.cases, cases);
  // A snapshot also has the resources of other repositories, which are no mistake.
  const isInGit = (resource: Manifest): boolean => !isInSnapshot(resource);
  return {
    head,
    base,
    pairs,
    removedXrds: base ? removedDefinitions(base, head) : [],
    rivals: base && new RivalCopies(base, head, pairs),
    unattached: unattached.filter(isInGit),
    unattachedOnBase: onBase.unattached.filter(isInGit),
  };
}

function parseSides(input: CheckInput, headConfig: Config, baseConfig: Config): Sides {
  const isWanted = wantedBy([headConfig, baseConfig]);
  const parsed = parseFiles(input.head, onceEach(isWanted, input.notes?.head));
  const baseParsed =
    input.base && parseFiles(input.base, onceEach(isWanted, input.notes?.base), { bundle: input.head, parsed });
  return {
    head: { bundle: input.head, config: headConfig, parsed },
    base: input.base && baseParsed && { bundle: input.base, config: baseConfig, parsed: baseParsed },
  };
}

function readRevisions({ head, base }: Sides, downloads: Downloads): Pick<Plan, 'head' | 'base'> {
  const xrs = base ? takeInventory([...manifestsIn(base.parsed), ...manifestsIn(head.parsed)]).byRole.xr : [];
  const xrKinds = new Set(xrs.map(({ object }) => groupKindOf(object)));
  const revisionOf = ({ bundle, config, parsed: files }: Files, earlier?: Revision): Revision =>
    new Revision(
      { files: bundle, config, downloads },
      classify(bundle, config, files, { xrKinds, dropsSamples: true }),
      earlier,
    );
  const earlier = base && revisionOf(base);
  const later = revisionOf(head, earlier);
  if (earlier) later.packages.compareWith(earlier.packages);
  return { base: earlier, head: later };
}
