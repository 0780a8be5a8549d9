import type { EndpointCaller } from '../../engine/function-settings.ts';
import { jsonEqual } from '../../manifests/json.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import { comparedInputs } from '../case/changed-inputs.ts';
import { coverageOf } from '../case/coverage.ts';
import { readEvidence } from '../case/leave-evidence.ts';
import { contextOf } from '../case/run/side.ts';
import type { Case } from '../cases.ts';
import { documentDigest } from '../digests.ts';
import { type Evidence, type FileCoverage, joinEvidence, NO_EVIDENCE } from '../evidence.ts';
import type { BundleConcern, GeneratedCase, SearchResult } from '../outcome.ts';
import type { Plan } from '../plan.ts';
import { distil } from './distil.ts';
import { FAILS, isHarmful } from './effects.ts';
import { Exploration } from './explore.ts';
import { generatedCase } from './generated-case.ts';
import type { Target } from './targets.ts';
import { type Sides, type Trial, Trials } from './trial.ts';
import { filledIn, shapeOf } from './xrs/shape.ts';

export interface SearchHost {
  readonly callEndpoint: EndpointCaller;
  /** Called after each XR that is tried. */
  readonly onTrial: () => Promise<void>;
}

const NOTHING: SearchResult = { cases: [], evidence: NO_EVIDENCE, concerns: [] };

/** Generates XRs for one Composition, and gives those that show an effect of the change which its examples do not. */
export async function search(plan: Plan, target: Target, { callEndpoint, onTrial }: SearchHost): Promise<SearchResult> {
  const shape = shapeOf(plan, target);
  const [first = {}] = [...shape.examples, ...(shape.smallest ? [shape.smallest] : [])];
  const names = target.examples[0]?.names ?? ['generated'];
  const caseOf = (composition: Manifest): Case => ({ xr: composition, composition, scenario: undefined });
  const context = contextOf(
    plan,
    { names, base: target.base && caseOf(target.base), head: caseOf(target.head) },
    callEndpoint,
  );
  const trials = new Trials(context, target, !jsonEqual(shape.xrds[0], shape.xrds.at(-1)), onTrial);
  if (!target.isEdited && !readsChangedInput(await trials.run(first))) return NOTHING;

  await trials.learnStandIns([first, filledIn(first, shape)]);
  const exploration = new Exploration(trials, shape);
  const origin = await exploration.run();
  // With a base, a change that nothing has read is held in any case.
  if (origin === undefined) return plan.base ? NOTHING : { ...NOTHING, concerns: [nothingRenders(plan, target)] };

  const ofExamples = await Promise.all(shape.examples.map((example) => trials.run(example)));
  // A real case may not show an example's harm, if its XR is edited too. What it does show is left out later.
  const known = ofExamples.flatMap(({ effects }) => effects).filter((effect) => !isHarmful(effect));
  const cases: GeneratedCase[] = [];
  for (const finding of await distil(trials, shape, origin, exploration.telling, known)) {
    const found = await generatedCase(trials, target, origin.candidate, finding);
    if (found) cases.push(found);
    await onTrial();
  }
  return { cases, evidence: await evidenceOf(trials, exploration.reaching, target), concerns: [] };
}

function nothingRenders({ masker }: Plan, { label, head }: Target): BundleConcern {
  const summary = `The Composition "${masker.name(label)}" has no example, and no generated XR renders with it.`;
  return { reason: 'unread', summary, digest: documentDigest(head.object, masker) };
}

function readsChangedInput({ base, head }: Trial): boolean {
  return base !== undefined && (base.inputs.differFrom(head.inputs) || head.inputs.differFrom(base.inputs));
}

/** A change has been read only by an XR that rendered before it, unless the Composition is new. */
async function evidenceOf(trials: Trials, reaching: readonly Trial[], target: Target): Promise<Evidence> {
  const { plan } = trials.context;
  const all: Evidence[] = [];
  for (const { base, head, standing, effects } of reaching) {
    // Some lines run only in the first reconcile of a new XR.
    if (standing === 'old') await trials.settle(head);
    const isRead = standing === (target.base ? 'old' : 'new');
    all.push({
      ...(isRead ? readEvidence({ base, head }) : NO_EVIDENCE),
      compared:
        base && standing === 'old' && !effects.some((effect) => effect.startsWith(FAILS))
          ? comparedInputs(base, head)
          : [],
      coverage: standing === 'neither' ? failingLines({ base, head }) : coverageOf(plan, { base, head }),
    });
  }
  return joinEvidence(all);
}

/** Of an XR that fails on both sides, only the line that refuses it has had its effect. */
function failingLines(sides: Sides): FileCoverage[] {
  return (['base', 'head'] as const).flatMap((side) => {
    const { file, line } = sides[side]?.settlements[0]?.live.lastPass.reconciliation.failure?.location ?? {};
    return file === undefined || line === undefined ? [] : [{ side, file, ran: [line], unrun: [] }];
  });
}
