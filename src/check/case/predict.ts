/*
 * Predicts what a change does to one case, by playing it through as a cluster would see it:
 *
 * 1. The head settles alone. That shows whether a new XR works, and records which inputs the case reads.
 * 2. If the base has the same XR and the same inputs, nothing can change, and the base is not run.
 * 3. The base settles alone, which gives the state before the change.
 * 4. The head settles from that state, which gives the state after it. The two are what the report compares.
 * 5. If both the XR and its other inputs changed, the base's XR goes through the head too, as live XRs get no edit.
 *
 * Any of these runs can meet an obstacle, and then the prediction has only the states that are known.
 */
import { diagnoseChange } from '../../diagnostics/diagnose-settlement.ts';
import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { LIST_REPLACED } from '../../diagnostics/rules/list-replaced-on-apply.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { jsonEqual } from '../../manifests/json.ts';
import type { Obstacle } from './attempt.ts';
import { upgradedFunctions } from './function-versions.ts';
import { asNewXr, type Evaluation, type Side } from './side.ts';

/** What a change does to one case that the head has. Nothing in it is masked yet. */
export interface Prediction {
  /** The head by itself, which is what tests assert on. */
  readonly alone: Evaluation;
  readonly inputsChanged: boolean;
  /** Why the effect is not known, or not wholly. */
  readonly obstacle: Obstacle | undefined;
  readonly baseObstacle: Obstacle | undefined;
  /** The two states to compare. With no `before`, everything is new. */
  readonly before: Settlement | undefined;
  readonly after: Settlement | undefined;
  readonly diagnostics: readonly Diagnostic[];
  readonly baseDiagnostics: readonly Diagnostic[];
  /** The base's XR under the head, where both it and something else have changed. */
  readonly uneditedXr?: Evaluation;
}

export async function predict(head: Side, base: Side | undefined): Promise<Prediction> {
  const alone = await head.alone();
  const { obstacle, diagnostics } = alone;
  const asNew = {
    alone,
    inputsChanged: true,
    obstacle,
    diagnostics,
    before: undefined,
    after: obstacle ? undefined : alone.settlement,
  };
  if (base === undefined) return { ...asNew, baseObstacle: undefined, baseDiagnostics: [] };

  const baseCase = base.case;
  const xrChanged = !jsonEqual(baseCase.xr.object, head.case.xr.object);
  if (!head.inputs.differFrom(base.inputs) && !xrChanged) {
    return { ...asNew, inputsChanged: false, after: undefined, baseObstacle: obstacle, baseDiagnostics: diagnostics };
  }

  const earlier = await base.alone();
  const fromBase = { baseObstacle: earlier.obstacle, baseDiagnostics: earlier.diagnostics };
  const before = earlier.obstacle ? undefined : earlier.settlement;
  if (before === undefined) return { ...asNew, ...fromBase };

  const upgrade = await head.after(before, baseCase);
  const blocked = upgrade.obstacle ?? upgradedFunctions(base, head);
  const after = upgrade.settlement;
  if (blocked || after === undefined) {
    // An XR that never settles has no final state, but the deletions on its way are real.
    const isRestless = blocked?.diagnostics[0]?.code === 'does-not-settle';
    const told = upgrade.obstacle ? upgrade.diagnostics : (blocked?.diagnostics ?? []);
    return {
      ...asNew,
      ...fromBase,
      obstacle: blocked,
      diagnostics: told,
      before,
      after: isRestless ? after : undefined,
    };
  }
  const othersChanged = head.inputs.differFrom(base.inputs);
  return {
    ...asNew,
    ...fromBase,
    obstacle: obstacle?.status === 'unchecked' ? obstacle : undefined,
    before,
    after,
    diagnostics: [
      // `diagnoseChange` reports replaced lists itself, as it can tell which items the change removes on purpose.
      ...[...upgrade.diagnostics, ...asNewXr(alone)].filter(({ code }) => code !== LIST_REPLACED),
      ...diagnoseChange({ base: before, head: after }),
    ],
    ...(xrChanged && othersChanged && { uneditedXr: await head.after(before, baseCase, baseCase.xr) }),
  };
}
