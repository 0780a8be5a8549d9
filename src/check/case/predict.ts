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

  const baseCase = base.inputs.case;
  const xrChanged = !jsonEqual(baseCase.xr.object, head.inputs.case.xr.object);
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
    // One that never settles still deletes what it deletes.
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
      // Only the change tells an item that another writer added from one that the head has dropped.
      ...[...upgrade.diagnostics, ...asNewXr(alone)].filter(({ code }) => code !== LIST_REPLACED),
      ...diagnoseChange({ base: before, head: after }),
    ],
    ...(xrChanged && othersChanged && { uneditedXr: await head.after(before, baseCase, baseCase.xr) }),
  };
}
