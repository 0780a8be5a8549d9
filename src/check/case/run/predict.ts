/*
 * Predicts what a change does to one case, by playing it through as a cluster would see it:
 *
 * 1. The head settles alone. That shows whether a new XR works, and records which inputs the case reads.
 * 2. If the base has the same XR and the same inputs, nothing can change, and the base is not run.
 * 3. The base settles alone, which gives the state before the change.
 * 4. The head settles from that state, which gives the state after it. The two are what the report compares. The XR
 *    keeps the Composition that it chose, and any revision that it is pinned to.
 * 5. If both the XR and its other inputs changed, the base's XR goes through the head too, as live XRs get no edit.
 *    Likewise a paused XR goes through it unpaused.
 *
 * Any of these runs can meet an obstacle, and then the prediction has only the states that are known.
 */

import { diagnoseChange } from '../../../diagnostics/diagnose-settlement.ts';
import type { Diagnostic } from '../../../diagnostics/diagnostic.ts';
import { externalNameOverwritten } from '../../../diagnostics/rules/external-name-overwritten.ts';
import { LIST_REPLACED } from '../../../diagnostics/rules/list-replaced-on-apply.ts';
import { isPaused } from '../../../engine/crossplane.ts';
import { asObserved, withStrays } from '../../../engine/settle/as-observed.ts';
import type { Settlement } from '../../../engine/settle/settle.ts';
import { jsonEqual } from '../../../manifests/json.ts';
import type { Manifest } from '../../../manifests/manifest.ts';
import type { Revision } from '../../../repository/revision.ts';
import { brokenFilesOf } from '../../findings/unreadable-files.ts';
import { doubtfulStrays } from '../../live/doubts.ts';
import { isLive } from '../../live/resources.ts';
import { DOES_NOT_SETTLE, type Obstacle } from './attempt.ts';
import { asNewXr, type Evaluation, type Side, stoppedBy, unpaused } from './side.ts';

/** What a change does to one case that the head has. Nothing in it is masked yet. */
export interface Prediction {
  /** The head by itself, which is what tests assert on. */
  readonly alone: Evaluation;
  /** The base by itself, if it ran. */
  readonly baseAlone?: Evaluation;
  readonly inputsChanged: boolean;
  /** Why the effect is not known, or not wholly. */
  readonly obstacle: Obstacle | undefined;
  readonly baseObstacle: Obstacle | undefined;
  /** The two states to compare. With no `before`, everything is new. */
  readonly before: Settlement | undefined;
  readonly after: Settlement | undefined;
  readonly diagnostics: readonly Diagnostic[];
  readonly diagnoseBase: Evaluation['diagnose'];
  /** Moves between revisions of a Composition, one of which is not known. */
  readonly unknownMoves?: readonly Diagnostic[];
  /** Live resources that neither side composes, perhaps only because Secrets have stand-ins. */
  readonly doubtfulStrays?: readonly Diagnostic[];
  /** Whether the change writes over an external name that only the cluster knows. */
  readonly overwritesName?: boolean;
  /** Whether a file that the case needs no longer parses. Its error has the line, so there is no cause to trace. */
  readonly hasBrokenFile?: boolean;
  readonly whatIfs?: readonly WhatIf[];
}

/** What the head does to an XR that is not quite the one in the files. */
export interface WhatIf extends Evaluation {
  /** It ends a sentence such as `3 XRs lose Database "db"`. */
  readonly circumstance: string;
}

export async function predict(head: Side, base: Side | undefined): Promise<Prediction> {
  const alone = await head.alone(base !== undefined);
  const { obstacle } = alone;
  const diagnostics = await alone.diagnose();
  const asNew = {
    alone,
    inputsChanged: true,
    obstacle,
    diagnostics,
    before: undefined,
    after: obstacle ? undefined : alone.settlement,
  };
  const { plan } = head.context;
  // A document whose file did not parse on the base need not be new: a cluster has whatever was applied before.
  const mended = (documents: readonly Manifest[]): Obstacle | undefined =>
    plan.base && !obstacle ? lackOf(documents, plan.base) : undefined;
  if (base === undefined) return { ...asNew, baseObstacle: mended([head.case.xr]), diagnoseBase: async () => [] };
  if (!head.inputs.differFrom(base.inputs) && !isXrEdited(head, base)) {
    return {
      ...asNew,
      inputsChanged: false,
      after: undefined,
      baseObstacle: obstacle,
      diagnoseBase: async () => diagnostics,
    };
  }

  const ran = await base.alone(true);
  const earlier = { ...ran, obstacle: ran.obstacle ?? mended(head.inputs.manifests) };
  const fromBase = { baseAlone: earlier, baseObstacle: earlier.obstacle, diagnoseBase: () => ran.diagnose() };
  // What the head does without a document that no longer parses says nothing of the change.
  const broken = lackOf(base.inputs.manifests, plan.head);
  if (broken) {
    const failure = { obstacle: broken, diagnostics: broken.diagnostics };
    return { ...asNew, ...fromBase, ...failure, alone: stoppedBy(broken), after: undefined, hasBrokenFile: true };
  }
  const { before, upgrade } = (await playChange(head, base, earlier)) ?? {};
  if (before === undefined || upgrade === undefined) return { ...asNew, ...fromBase };

  const blocked = upgrade.obstacle;
  const after = upgrade.settlement;
  if (blocked || after === undefined) {
    // An XR that never settles has no final state, but the deletions on its way are real.
    const isRestless = blocked?.diagnostics[0]?.code === DOES_NOT_SETTLE;
    return {
      ...asNew,
      ...fromBase,
      obstacle: blocked,
      diagnostics: await upgrade.diagnose(),
      before,
      after: isRestless ? after : undefined,
    };
  }
  const { notes, unknownMoves } = head.picker;
  const strays = straysInDoubt(base, earlier, after);
  const overwritten = [...externalNameOverwritten({ base: before, head: after }, alone.settlement ?? after)];
  return {
    ...asNew,
    ...fromBase,
    obstacle: obstacle?.status === 'unchecked' ? obstacle : undefined,
    before,
    after,
    diagnostics: [
      // `diagnoseChange` reports replaced lists itself, as it can tell which items the change removes on purpose.
      ...[...(await upgrade.diagnose()), ...(await asNewXr(alone))].filter(({ code }) => code !== LIST_REPLACED),
      ...diagnoseChange({ base: before, head: after }),
      ...overwritten,
      ...notes,
      ...unknownMoves,
      ...strays,
    ],
    unknownMoves: [...unknownMoves],
    doubtfulStrays: strays,
    overwritesName: overwritten.length > 0,
    whatIfs: await whatIfsOf(head, base, before),
  };
}

/** The failure of a revision in which the files of some documents do not parse. */
function lackOf(documents: readonly Manifest[], revision: Revision): Obstacle | undefined {
  const diagnostics = brokenFilesOf(documents, revision);
  return diagnostics.length > 0 ? { status: 'failed', diagnostics } : undefined;
}

function straysInDoubt(base: Side, { settlement, obstacle }: Evaluation, after: Settlement): Diagnostic[] {
  const seeds = base.case.scenario?.seeds;
  if (!seeds || !settlement || obstacle) return [];
  const left = doubtfulStrays(base.inputs, after.live, seeds);
  return [...doubtfulStrays(base.inputs, settlement.live, seeds)].flatMap(([key, doubt]) =>
    left.has(key) ? doubt : [],
  );
}

const isXrEdited = (head: Side, base: Side): boolean => !jsonEqual(base.case.xr.object, head.case.xr.object);

/** The state before the change, and what the head makes of it. Nothing if that state is not known. */
async function playChange(
  head: Side,
  base: Side,
  earlier: Evaluation,
): Promise<{ before: Settlement; upgrade: Evaluation } | undefined> {
  const { settlement, obstacle } = earlier;
  const seeds = base.case.scenario?.seeds;
  if (settlement === undefined || (obstacle && seeds === undefined)) return undefined;
  const from = async (before: Settlement): Promise<{ before: Settlement; upgrade: Evaluation }> => ({
    before,
    upgrade: await head.after(before, base.case),
  });
  if (seeds === undefined) return from(settlement);

  // An XR that has not been following the base has what was observed, and not what the base composes.
  const isUnpaused = isPaused(base.case.xr.object) && !isPaused(head.case.xr.object);
  if (obstacle || isUnpaused) return from(asObserved(settlement, seeds));
  const played = await from(withStrays(settlement, seeds));
  if (head.picker.hasLeftUnknown) return from(asObserved(settlement, seeds));
  // A live resource that neither side composes is drift, and no effect of the change.
  const isDrift = played.before !== settlement && isLive(base.case) && !earlier.lacksInputs;
  const later = played.upgrade.settlement?.live;
  return isDrift && later ? from(withStrays(settlement, seeds, later)) : played;
}

async function whatIfsOf(head: Side, base: Side, before: Settlement): Promise<WhatIf[]> {
  const whatIfs: WhatIf[] = [];
  if (isXrEdited(head, base) && head.inputs.differFrom(base.inputs)) {
    const circumstance = 'without the edit to the XR itself, as a live XR is';
    whatIfs.push({ ...(await head.after(before, base.case, base.case.xr)), circumstance });
  }
  // The change that ends the pause will no longer show this one.
  if (isPaused(head.case.xr.object)) {
    const circumstance = 'once the pause ends';
    whatIfs.push({ ...(await head.after(before, base.case, unpaused(head.case.xr))), circumstance });
  }
  return whatIfs;
}
