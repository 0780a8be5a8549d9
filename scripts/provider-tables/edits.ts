import { isList, isObject, type Json } from '../../src/manifests/json.ts';
import type { Edit, FieldFacts } from '../../src/providers/facts.ts';
import { type Samples, wrapped } from './samples.ts';
import { type Node, UNKNOWN } from './terraform-schema.ts';

/** What a plan does when one field goes from one value to another. Nothing if no plan tells. */
export type Ask = (from: Json, to: Json) => Promise<'replaces' | 'updates' | 'ignores' | undefined>;

type Trial = readonly [edit: Edit, from: Json, to: Json];

/** With more choices than this, all moves are tried only if those from and to the first choice disagree. */
const FEW_CHOICES = 9;
const MOST_CHOICES = 60;

const firstOf =
  (asks: readonly Ask[]): Ask =>
  async (from, to) => {
    let answer: Awaited<ReturnType<Ask>>;
    for (const ask of asks) {
      answer = (await ask(from, to)) ?? answer;
      if (answer === 'replaces' || answer === 'updates') break;
    }
    return answer;
  };

const includes = ({ forces }: FieldFacts, edit: Edit): boolean =>
  forces === 'always' || (typeof forces === 'object' && forces.includes(edit));

/** The schema does not say whether a block is computed, but a plan that drops such a block keeps it. */
async function tryEdits(trials: readonly Trial[], sample: Json, ask: Ask): Promise<FieldFacts> {
  const forcing: Edit[] = [];
  let [answered, computed] = [0, false];
  for (const [edit, from, to] of trials) {
    const answer = await ask(from, to);
    if (answer === 'ignores') computed ||= edit === 'unset';
    else if (answer) answered++;
    if (answer === 'replaces') forcing.push(edit);
  }
  if (answered === 0) return tryUnknown(sample, ask);
  const forces = forcing.length === answered ? 'always' : forcing;
  return { ...(forces.length > 0 && { forces }), ...(computed && { computed }) };
}

/** A provider that refuses the samples, for what else the resource has, mostly lets an unknown value pass. */
async function tryUnknown(sample: Json, ask: Ask): Promise<FieldFacts> {
  const answer = await ask(sample, UNKNOWN);
  if (answer === 'updates') return {};
  if ((await ask(null, UNKNOWN)) === 'replaces') return { forces: 'always' };
  return { forces: answer === 'replaces' ? 'sometimes' : 'untried' };
}

/** Whether adding or removing a block forces a replacement. */
export async function tryBlock(node: Node, block: Json, asks: readonly Ask[]): Promise<FieldFacts> {
  if (node.isRequired && (node.isSingleton || !isList(block))) return {};
  return tryEdits(
    [
      ['set', null, block],
      ['unset', block, null],
    ],
    block,
    firstOf(asks),
  );
}

/** For a field that holds plain values. A second `ask` tells whether the answer depends on the rest of the resource. */
export async function tryValues(
  node: Node,
  { values, areChoices }: Samples,
  fallback: FieldFacts['default'],
  asks: readonly Ask[],
): Promise<FieldFacts> {
  const ask = firstOf(asks);
  const [low, high] = [wrapped(node, values[0]), wrapped(node, values[1])];
  const more = joined(low, high);
  const computed = node.isComputed === true && fallback === undefined;
  const mayBeEmpty = !node.isRequired && !computed && fallback === undefined && node.shape !== 'bool';
  const changes: Trial[] =
    values[0] === values[1]
      ? []
      : [
          ['raise', low, more],
          ['lower', more, low],
        ];
  let facts = await tryEdits(mayBeEmpty ? [...changes, ['set', null, high], ['unset', high, null]] : changes, low, ask);

  if (areChoices && !node.item && changes.length > 0) {
    const implied = mayBeEmpty && includes(facts, 'raise') ? await impliedChoice(values, ask) : undefined;
    if (implied !== undefined) return tryValues(node, { values, areChoices }, implied, asks);
    facts = await tryMoves(values.map(String), facts, ask);
  } else if (asks.length > 1 && changes.length > 0) {
    const second = await asks[1]?.(low, more);
    if (second === (includes(facts, 'raise') ? 'updates' : 'replaces')) facts = { forces: 'sometimes' };
  }
  if (facts.forces === 'always') {
    const text = typeof low === 'string' ? low : '';
    const otherCase = text === text.toUpperCase() ? text.toLowerCase() : text.toUpperCase();
    if (otherCase !== text && (await ask(text, otherCase)) === 'ignores') facts = { ...facts, caseless: true };
    if (node.shape === 'list' && isList(more) && (await ask(more, more.toReversed())) === 'ignores')
      facts = { ...facts, unordered: true };
  }
  const matters = (facts.forces ?? facts.moves) !== undefined;
  return { ...facts, ...(computed && { computed }), ...(matters && fallback !== undefined && { default: fallback }) };
}

/** A collection with the items of both, or else the second. */
function joined(first: Json, second: Json): Json {
  if (isList(first) && isList(second)) return [...first, ...second];
  return isObject(first) && isObject(second) ? { ...first, other: second.key ?? null } : second;
}

/** A default that is in no schema: the provider takes it and an empty field to be the same. */
async function impliedChoice(choices: Samples['values'], ask: Ask): Promise<FieldFacts['default']> {
  for (const choice of choices) if ((await ask(null, choice)) === 'ignores') return choice;
  return undefined;
}

async function areAlike([first = '', ...others]: readonly string[], ask: Ask): Promise<boolean> {
  const answers = new Set<Awaited<ReturnType<Ask>>>();
  for (const other of others) answers.add(await ask(first, other)).add(await ask(other, first));
  return !(answers.has('replaces') && answers.has('updates'));
}

/** Choices have no order, so each move between two of them is tried. */
async function tryMoves(choices: readonly string[], facts: FieldFacts, ask: Ask): Promise<FieldFacts> {
  if (choices.length > MOST_CHOICES || (choices.length > FEW_CHOICES && (await areAlike(choices, ask)))) return facts;
  const moves: Record<string, string[]> = {};
  let isSomeInPlace = false;
  for (const from of choices) {
    for (const to of choices.filter((choice) => choice !== from)) {
      const answer = await ask(from, to);
      isSomeInPlace ||= answer === 'updates';
      if (answer === 'replaces') moves[from] = [...(moves[from] ?? []), to];
    }
  }
  const { forces, ...others } = facts;
  const isSomeForcing = Object.keys(moves).length > 0;
  if (!isSomeInPlace && (!isSomeForcing || forces === 'always')) return facts;
  if (!isSomeInPlace && typeof forces !== 'object') return { ...others, forces: 'always' };
  const edits = (['set', 'unset'] as const).filter((edit) => includes(facts, edit));
  return { ...others, ...(edits.length > 0 && { forces: edits }), ...(isSomeForcing && { moves }) };
}
