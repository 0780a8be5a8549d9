import type { EndpointCaller } from '../../engine/pipeline/function-settings.ts';
import { jsonEqual } from '../../manifests/json.ts';
import { identityOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import { Masker } from '../../secrets/masker.ts';
import { comparedInputs } from '../case/changed-inputs.ts';
import { secretsOfRuns } from '../case/changes/secrets.ts';
import { readEvidence } from '../case/leave-evidence.ts';
import { contextOf } from '../case/run/side.ts';
import { masked } from '../case/stand-ins/assumptions.ts';
import type { Case } from '../cases.ts';
import { hunksReadBy } from '../causes/hunks.ts';
import { quotingEvidence } from '../causes/quote.ts';
import { coverageOf } from '../coverage/changed.ts';
import { asEvidence, type Covered } from '../coverage/covered.ts';
import { documentDigest } from '../digests.ts';
import { type Evidence, joinEvidence, NO_EVIDENCE } from '../evidence.ts';
import type { GeneratedCase, SearchResult } from '../outcome.ts';
import type { Plan } from '../plan.ts';
import { reachOf, settledSides } from './code/reach.ts';
import { objectsOfKind, selectorsOf } from './code/selectors.ts';
import { distil } from './distil.ts';
import { FAILS, isHarmful } from './effects.ts';
import { Exploration } from './explore/explore.ts';
import type { Frontier } from './explore/frontier.ts';
import { generatedCase } from './generated-case.ts';
import { refusedResources } from './refused-resources.ts';
import type { Target } from './targets.ts';
import { listOfSides, type Sides, type Trial, Trials } from './trial.ts';
import { untracedEdits } from './untraced-edits.ts';
import type { Candidate } from './xrs/candidate.ts';
import { filledIn, type Shape, shapeOf } from './xrs/shape.ts';

export interface SearchHost {
  readonly callEndpoint: EndpointCaller;
  /** Called after each XR that is tried. */
  readonly onTrial: () => Promise<void>;
}

const NOTHING: SearchResult = { cases: [], evidence: NO_EVIDENCE, concerns: [] };

export interface Setup {
  readonly trials: Trials;
  readonly shape: Shape;
  /** The first example, or else the smallest XR. */
  readonly first: Candidate;
  /** Makes up the objects that XRs of this Composition ask for, and that no revision has. */
  readonly learnStandIns: () => Promise<void>;
}

export function setUpSearch(plan: Plan, target: Target, { callEndpoint, onTrial }: SearchHost): Setup {
  const shape = shapeOf(plan, target);
  const [first = {}] = seedsOf(shape);
  const names = target.examples[0]?.names ?? ['generated'];
  const caseOf = (composition: Manifest): Case => ({ xr: composition, composition, scenario: undefined });
  const context = contextOf(
    plan,
    { names, base: target.base && caseOf(target.base), head: caseOf(target.head) },
    callEndpoint,
  );
  const trials = new Trials(context, target, !jsonEqual(shape.xrds[0], shape.xrds.at(-1)), onTrial);
  return { trials, shape, first, learnStandIns: async () => trials.learnStandIns(await learnersAmong(trials, shape)) };
}

/** The first XR that its XRD admits, as it is and filled in. An example may be invalid. */
async function learnersAmong(trials: Trials, shape: Shape): Promise<Candidate[]> {
  for (const seed of seedsOf(shape)) {
    if (settledSides(await trials.run(seed)).length > 0) return [seed, filledIn(seed, shape)];
  }
  return seedsOf(shape).map((seed) => filledIn(seed, shape));
}

const seedsOf = ({ examples, smallest }: Shape): Candidate[] => [...examples, ...(smallest ? [smallest] : [])];

/** Generates XRs for one Composition, and gives those that show an effect of the change which its examples do not. */
export async function search(plan: Plan, target: Target, host: SearchHost): Promise<SearchResult> {
  const { trials, shape, first, learnStandIns } = setUpSearch(plan, target, host);
  if (!target.isEdited && !mayReadChangedInput(await trials.run(first))) return NOTHING;

  await learnStandIns();
  const exploration = new Exploration(trials, shape);
  const origin = await exploration.run();
  if (origin === undefined) return nothingRenders(plan, target, await whyNothingRenders(trials));

  const ofExamples = await Promise.all(shape.examples.map((example) => trials.run(example)));
  // A real case may not show an example's harm, if its XR is edited too. What it does show is left out later.
  const known = ofExamples.flatMap(({ effects }) => effects).filter((effect) => !isHarmful(effect));
  const cases: GeneratedCase[] = [];
  // A new Composition breaks no XR that exists.
  const telling = exploration.frontier.telling.filter(({ base, effects }) => base || !effects.some(isHarmful));
  const { contrived } = exploration.frontier;
  for (const finding of await distil(trials, shape, origin, { telling, contrived }, known)) {
    const found = await generatedCase(trials, target, shape, origin.candidate, finding);
    if (found) cases.push(found);
    await host.onTrial();
  }
  const concerns = refusedResources(plan, target, trials.all, ofExamples);
  return { cases, evidence: await evidenceOf(trials, exploration.frontier, target, host), concerns };
}

/** With a base, a change that nothing has read is held in any case, and only lacks the reason. */
function nothingRenders({ base, masker }: Plan, { label, head: { file, object } }: Target, why: string): SearchResult {
  if (base)
    return {
      ...NOTHING,
      evidence: { ...NO_EVIDENCE, unrendered: [{ side: 'head', file, identity: identityOf(object), why }] },
    };
  const summary = `The Composition "${masker.name(label)}" has no example. ${why}`;
  return { ...NOTHING, concerns: [{ reason: 'unread', summary, digest: documentDigest(object, masker) }] };
}

/** A masked sentence, with the fault of the first XR that got furthest. */
export async function whyNothingRenders(trials: Trials): Promise<string> {
  const furthest = trials.all.find(({ head }) => head.settlements.length > 0) ?? trials.all[0];
  const head = furthest && trials.sidesOf(furthest.candidate).head;
  const [cause] = (await head?.alone())?.obstacle?.diagnostics ?? [];
  const [message] = head && cause ? masked(cause.message.split('\n', 1), [head]) : [];
  return message === undefined
    ? 'No generated XR renders.'
    : `No generated XR renders: ${message.replace(/\.?$/, '.')}`;
}

/** Another XR may select an object of the same kind that this one does not. */
function mayReadChangedInput(trial: Trial): boolean {
  const { base, head } = trial;
  if (base === undefined) return false;
  const selectors = settledSides(trial).flatMap(({ settlement }) => selectorsOf(settlement));
  return (
    base.inputs.differFrom(head.inputs) ||
    head.inputs.differFrom(base.inputs) ||
    selectors.some((selector) => objectsOfKind(head.context.plan, selector).some(({ isChanged }) => isChanged))
  );
}

/** A change has been read only by an XR that rendered before it, unless the Composition is new. */
async function evidenceOf(trials: Trials, frontier: Frontier, target: Target, host: SearchHost): Promise<Evidence> {
  const { plan } = trials.context;
  const all: Evidence[] = [];
  const coverage: Covered[] = [...frontier.changed.values()];
  for (const { base, head, standing, effects } of frontier.reaching) {
    // Some code runs only in early reconciles, or only in the first of a new XR.
    const looksFurther = frontier.hasUnreached && standing !== 'neither';
    // Only as a new XR does a pinned one record which Composition it passes over.
    if (standing === 'old' && (looksFurther || head.picker.notes.length > 0)) await trials.settle(head);
    const isRead = standing === (target.base ? 'old' : 'new');
    all.push({
      ...(isRead ? readEvidence({ base, head }) : NO_EVIDENCE),
      compared:
        base && standing === 'old' && !effects.some((effect) => effect.startsWith(FAILS))
          ? comparedInputs(base, head)
          : [],
    });
    if (looksFurther) coverage.push(...coverageOf(plan, { base, head }));
    if (standing === 'neither') coverage.push(...refusals({ base, head }));
  }
  const settlements = frontier.reaching.flatMap(listOfSides).flatMap((side) => side.settlements);
  let masker: Masker | undefined;
  const maskerOf = (): Masker => (masker ??= new Masker(secretsOfRuns(settlements, trials.context.mocks), plan.masker));
  const untraced = await untracedEdits(plan, trials.all, host.onTrial);
  const hunks = frontier.reaching.flatMap((trial) => hunksReadBy(plan, trial));
  return joinEvidence([
    ...all,
    {
      ...NO_EVIDENCE,
      untraced,
      ...quotingEvidence(plan, hunks, maskerOf),
      coverage: asEvidence(plan, coverage, maskerOf),
    },
  ]);
}

/** Of an XR that fails on both sides, only the line that refuses it has had its effect, and the tests that led there. */
function refusals(sides: Sides): Covered[] {
  const failures = settledSides(sides).flatMap(({ name: side, settlement }) => {
    const { file, line } = settlement.live.lastPass.reconciliation.failure?.location ?? {};
    return file === undefined || line === undefined ? [] : [{ side, file, line, reached: true }];
  });
  const tests = failures.length > 0 ? reachOf(sides).changed : [];
  return [
    ...failures,
    ...tests.filter(({ branch, reached, refuses }) => reached && (refuses || branch?.startsWith('makes'))),
  ];
}
