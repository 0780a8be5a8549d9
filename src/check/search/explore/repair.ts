import { outputsNeededBy } from '../../../diagnostics/rules/missing-mock.ts';
import { fieldAt } from '../../../functions/paths.ts';
import { type Candidate, edited, editsBetween, OUTPUTS } from '../xrs/candidate.ts';
import { undeclaredIn } from '../xrs/fields.ts';
import { FREE_TEXT, smallestOf } from '../xrs/samples.ts';
import { filledIn, type Shape } from '../xrs/shape.ts';
import type { Frontier } from './frontier.ts';

const MAX_ROUNDS = 4;

/**
 * Looks for a first XR that renders, where the plain ones do not. Code often needs fields that its XRD leaves optional
 * or does not declare, or outputs of a certain form.
 */
export async function repair(frontier: Frontier, smallest: Candidate, shape: Shape): Promise<void> {
  const { before, examples } = shape;
  const fullest = filledIn(smallest, shape);
  const objects = frontier.fields.filter(
    ({ schema, path }) => schema?.type === 'object' && !path.includes(0) && !path.includes(FREE_TEXT),
  );
  const withObjects = objects.reduce(
    (candidate, { path, schema }) =>
      fieldAt(candidate, path) ? candidate : edited(candidate, [{ path, value: smallestOf(schema, '') }], before),
    smallest,
  );
  const withSwitchesOff = edited(
    fullest,
    editsBetween(smallest, fullest)
      .filter(({ value }) => value === true)
      .map(({ path }) => ({ path, value: false })),
  );
  const starts = [smallest, ...examples.slice(0, 1), withObjects, withSwitchesOff, fullest];
  for (const start of starts) if (!frontier.hasStart) await frontier.try(start);
  for (const start of starts) {
    if (frontier.hasStart) return;
    const { base, head } = await frontier.try(start);
    const [failed] = (base ?? head).settlements;
    const outputs = failed ? await outputsNeededBy(failed) : [];
    await frontier.try(
      edited(
        start,
        outputs.map(({ key, field, value }) => ({ path: [OUTPUTS, key, ...field], value })),
      ),
    );
  }
  for (let round = 0; round < MAX_ROUNDS && !frontier.hasStart; round++) {
    const missed = undeclaredIn(fullest, frontier.fields).filter(({ path }) => path[0] !== OUTPUTS);
    await frontier.try(edited(fullest, missed));
  }
}
