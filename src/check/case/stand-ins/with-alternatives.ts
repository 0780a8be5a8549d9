import type { Settlement } from '../../../engine/settle/settle.ts';
import type { CaseOutcome } from '../../outcome.ts';
import type { CasePair } from '../../pairing.ts';
import { predicate } from '../../wording.ts';
import { assess } from '../assess.ts';
import { changesBetween } from '../changes/changes.ts';
import { unknownEffect } from '../concerns.ts';
import type { CaseContext, Side } from '../run/side.ts';
import { withVariant } from '../variants/variant-outcomes.ts';
import { alternativesTo } from './alternatives.ts';
import { describeField, madeUpFor, masked } from './assumptions.ts';
import { isSound } from './faults.ts';
import { learnStandIns, tryProbe, usingStandIns } from './learn.ts';
import { type StandIns, typeOf } from './stand-ins.ts';

const MAX_ALTERNATIVES = 24;

/**
 * Made-up values take the code one way, and a change may lie on another, such as in a default. This adds to an outcome
 * what the change does only when one field has another value.
 */
export async function withAlternatives(
  pair: CasePair,
  own: CaseOutcome,
  standIns: StandIns,
  head: Side,
  base: Side,
): Promise<CaseOutcome> {
  const selectors = [...madeUpFor([head, base]).values()].map(({ selector }) => selector);
  const shown = new Set(effectsOf(own.report));
  let outcome = own;
  for (const field of alternativesTo(standIns, head, base).slice(0, MAX_ALTERNATIVES)) {
    const selector = selectors.find((candidate) => typeOf(candidate) === field.type);
    const other = standIns.with([field]);
    const context = usingStandIns(head.context, other);
    const before = await tryProbe(base.in(context));
    if (selector === undefined || before === undefined || !isSound(before)) continue;
    const probed = head.in(context);
    const after = await tryProbe(probed, before);
    const [assumption = ''] = masked([describeField(other, selector, field)], [head, base, probed]);
    const circumstance = `if ${assumption}`;

    if (after === undefined || !isSound(after)) {
      // Code that starts to read a field is bound to need it.
      const isNewRead = field.shape(0) === undefined;
      if (!isNewRead)
        outcome = {
          ...outcome,
          concerns: [
            ...outcome.concerns,
            unknownEffect(predicate(`fails ${circumstance}`, `fail ${circumstance}`), [base, head]),
          ],
        };
      continue;
    }
    const effects = effectsBetween(before, after, context);
    if (effects.every((effect) => shown.has(effect))) continue;
    for (const effect of effects) shown.add(effect);
    // Code that this value opens may read more of the stand-in.
    const filled = await learnStandIns(context, (trial) => [base.in(trial), head.in(trial)]);
    const variant = { head: head.in(filled), base: base.in(filled), circumstance, isDoubtful: true, notes: [] };
    outcome = withVariant(outcome, await assess(pair, variant.head, variant.base), variant);
  }
  return outcome;
}

function effectsBetween(before: Settlement, after: Settlement, { caseNames, plan }: CaseContext): string[] {
  const { resources } = changesBetween(before, after, { caseNames, rules: plan.rules, masker: () => plan.masker });
  return effectsOf({ changes: resources.map(({ change }) => change) });
}

/** What changes, without the values. */
function effectsOf({ changes }: Pick<CaseOutcome['report'], 'changes'>): string[] {
  return changes.flatMap(({ action, resource, fields }) =>
    action === 'update' ? fields.map(({ path }) => `${action} ${resource} ${path}`) : [`${action} ${resource}`],
  );
}
