import { fieldAt } from '../../../functions/paths.ts';
import { canonicalJson, type JsonObject, listAt, valueAt } from '../../../manifests/json.ts';
import type { Covered } from '../../coverage/covered.ts';
import { combinationsDeciding, KEEP, selectorIn } from '../code/deciders.ts';
import type { Definitions } from '../code/statements.ts';
import { type Candidate, edited } from '../xrs/candidate.ts';
import type { Shape } from '../xrs/shape.ts';
import type { Frontier } from './frontier.ts';

/**
 * Excuses changed code that the XRD rules out, such as the last `else` after every choice. The conditions around it must
 * turn only on choices, switches and limits, and every combination of those must render without reaching it.
 */
export async function excuseRuledOut(
  frontier: Frontier,
  origin: Candidate,
  { before, after, xrds }: Shape,
  definitions: Record<Covered['side'], Definitions | undefined>,
): Promise<void> {
  if (xrds.length === 0 || !xrds.every(hasOneSchema)) return;
  for (const [id, { side, reached, conditions }] of frontier.changed) {
    const schema = side === 'base' ? before : after;
    const known = definitions[side];
    const combinations = !reached && conditions && known && combinationsDeciding(conditions, known, schema);
    const kept = combinations ? (combinations[0] ?? []).filter(({ value }) => value === KEEP) : [];
    if (!combinations || kept.some(({ path }) => fieldAt(origin, path) === undefined)) continue;
    const selector = kept.map(({ path }) => selectorIn(path)).find((path) => path !== undefined);
    let allRender = true;
    for (const edits of combinations) {
      const varied = edits.filter(({ value }) => value !== KEEP);
      const trial = await frontier.try(edited(origin, varied, schema));
      // Code that reads the selector may well fail without one.
      if (selector) await frontier.try(edited(trial.candidate, [{ path: selector, value: undefined }]));
      const settlement = trial[side]?.settlements[0];
      allRender &&=
        trial.standing !== 'neither' && settlement !== undefined && !settlement.live.lastPass.reconciliation.failure;
    }
    const covered = frontier.changed.get(id);
    if (allRender && covered) frontier.changed.set(id, { ...covered, reached: true });
  }
}

/** An XR that was written in another version keeps whatever that one admits. */
function hasOneSchema(xrd: JsonObject): boolean {
  const schemas = listAt(xrd, 'spec', 'versions').map((version) => canonicalJson(valueAt(version, 'schema') ?? null));
  return new Set(schemas).size === 1;
}
