import { schemaAt } from '../../../diagnostics/lists.ts';
import { formsOf } from '../../../diagnostics/mocks/pattern-example.ts';
import { compositesIn } from '../../../engine/settle/live.ts';
import { fieldAt, walk } from '../../../functions/paths.ts';
import { type Json, jsonEqual } from '../../../manifests/json.ts';
import type { Side } from '../../case/run/side.ts';
import { newlyListedBy, soughtBy } from '../code/clues.ts';
import { FAILS } from '../effects.ts';
import type { Trial, Trials } from '../trial.ts';
import { type Candidate, type Edit, edited } from '../xrs/candidate.ts';
import { nameOfField } from '../xrs/fields.ts';
import { textFor } from '../xrs/samples.ts';
import type { Shape } from '../xrs/shape.ts';
import { respelt } from '../xrs/spellings.ts';
import { steersAround } from './steering.ts';

const MAX_TRIALS = 40;

/** What real XRs put in free text. */
const OTHER_TEXTS = [
  'other',
  '2',
  '10.0.0.0/16',
  'team/app',
  'app.example.org',
  '1.30.0',
  '1Gi',
  '1h',
  'true',
  '{"key":"value"}',
  'ZXhhbXBsZQ==',
];
const OTHER_TYPES: readonly Json[] = [{}, [], 1, false];

/** Whether a failure goes away with other values in place of those in the XR that were invented, and not taken from the code. */
export async function failsOnMadeUpText(trials: Trials, shape: Shape, trial: Trial, failure: string): Promise<boolean> {
  const { candidate, head } = trial;
  if (trial.standing === 'old' && wantsAChoice(head)) return false;
  const madeUp = madeUpIn(trial, shape).filter(({ value }) => typeof value !== 'string' || !trials.chosen.has(value));
  if (madeUp.length === 0) return false;
  const renders = ({ standing, effects }: Trial): boolean =>
    standing === (trial.standing === 'old' ? 'old' : 'new') && !effects.some((effect) => effect.startsWith(FAILS));
  // A form that the XRD's pattern spells out is no invention, if the code copes with another of them.
  for (const edit of otherFormsOf(madeUp, shape))
    if (renders(await trials.run(edited(candidate, [edit])))) return false;
  const takenFrom = (other: Candidate): Edit[] =>
    madeUp.map(({ path, value }) => ({ path, value: fieldAt(other, path) ?? value }));
  const ofExamples = shape.examples.map(takenFrom);
  const accepted = trials.all.filter((other) => other.standing !== 'neither' && !other.effects.includes(failure));
  const untyped = madeUp.filter(({ path }) => schemaAt(shape.before, path) === undefined);
  const replacements = [
    ...ofExamples,
    ...accepted.map((other) => takenFrom(other.candidate)),
    ...OTHER_TEXTS.map((value) => madeUp.map(({ path }) => ({ path, value }))),
    ...OTHER_TYPES.map((value) => untyped.map(({ path }) => ({ path, value }))),
  ];
  // Empty text mostly takes the code around the fault.
  const filled = replacements.filter((edits) => edits.every(({ value }) => value !== ''));
  const distinct = new Map(filled.map((edits) => [JSON.stringify(edits), edits]));
  for (const edits of [...distinct.values()].slice(0, MAX_TRIALS)) {
    const other = await trials.run(edited(candidate, edits));
    // A new list of allowed values refuses real text as it does made-up text.
    const isListed = trial.standing === 'old' && edits.some(({ value }) => newlyListedBy(other).has(value));
    if (renders(other) && !isListed && !steersAround(other, trial)) return true;
  }
  return false;
}

function otherFormsOf(values: readonly Edit[], { before }: Shape): Edit[] {
  return values.flatMap(({ path, value }) => {
    const forms = formsOf(schemaAt(before, path)?.pattern);
    const others = forms.filter((form) => form !== value);
    return others.length < forms.length ? others.map((form) => ({ path, value: form })) : [];
  });
}

/** Whether a side fails for want of one of the values that a schema or a KCL type lists. */
function wantsAChoice({ settlements }: Side): boolean {
  return settlements
    .flatMap(({ live }) => compositesIn(live))
    .some(
      ({ lastPass: { refusals, reconciliation } }) =>
        [...refusals.values()].some(({ errors }) => errors.some(({ type }) => type === 'FieldValueNotSupported')) ||
        /\bexpect(ed)? str\(/.test(reconciliation.failure?.message ?? ''),
    );
}

/** Free text is made up unless an example has it, or the code was seen to look for it. */
function madeUpIn(trial: Trial, { before, examples }: Shape): Edit[] {
  const isSought = soughtBy(trial);
  return [...walk(trial.candidate.spec ?? null, ['spec'])].flatMap(([path, value]) => {
    const schema = schemaAt(before, path);
    const isInvented = schema
      ? typeof value === 'string' &&
        schema.default !== value &&
        schema.enum.length === 0 &&
        (isPlain(value, textFor(nameOfField({ path }), schema)) || !isSought(value))
      : typeof value !== 'object';
    return isInvented && !examples.some((example) => jsonEqual(fieldAt(example, path), value)) ? [{ path, value }] : [];
  });
}

const isPlain = (text: string, plain: string): boolean => [plain, ...respelt(plain)].includes(text);
