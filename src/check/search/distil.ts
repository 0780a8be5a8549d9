import { schemaAt } from '../../diagnostics/lists.ts';
import { compositesIn } from '../../engine/settle/live.ts';
import { fieldAt, walk } from '../../functions/paths.ts';
import { type Json, jsonEqual } from '../../manifests/json.ts';
import type { Side } from '../case/run/side.ts';
import { assumptionsOf } from '../case/stand-ins/assumptions.ts';
import { newlyListedBy, soughtBy } from './code/clues.ts';
import { FAILS, isAmong, isHarmful } from './effects.ts';
import { shrink } from './shrink.ts';
import type { Trial, Trials } from './trial.ts';
import { type Candidate, type Edit, edited, editsBetween, OUTPUTS } from './xrs/candidate.ts';
import { nameOfField } from './xrs/fields.ts';
import { textFor } from './xrs/samples.ts';
import type { Shape } from './xrs/shape.ts';
import { respelt } from './xrs/spellings.ts';

/** How many trials may go into shrinking one finding, and into all of them. */
const TRIALS_FOR_HARM = 40;
const TRIALS_FOR_CHANGE = 12;
const TRIALS_FOR_ALL = 160;
const MAX_WORK = 6000;
/** So many harmful findings are shrunk whatever that costs, since a reviewer has to read them. */
const ALWAYS_SHRUNK = 3;
const MAX_FINDINGS = 40;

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

/** Picks few and small XRs that together show every effect which the real examples do not. The harmful come first. */
export async function distil(
  trials: Trials,
  shape: Shape,
  origin: Trial,
  telling: readonly Trial[],
  known: readonly string[],
): Promise<Trial[]> {
  const shown = new Set(known);
  const [firstTrial, firstWork] = [trials.count, trials.work];
  const sizes = new Map(telling.map((trial) => [trial, editsBetween(origin.candidate, trial.candidate).length]));
  const bySize = telling.toSorted((left, right) => (sizes.get(left) ?? 0) - (sizes.get(right) ?? 0));
  const newIn = ({ effects }: Trial): string[] => effects.filter((effect) => !isAmong(shown, effect));
  const findings: Trial[] = [];

  while (findings.length < MAX_FINDINGS) {
    const harmful = bySize.find((trial) => newIn(trial).some(isHarmful));
    const next = harmful ?? bySize.toSorted((left, right) => newIn(right).length - newIn(left).length)[0];
    const wanted = next ? (harmful ? newIn(next).filter(isHarmful).slice(0, 1) : newIn(next)) : [];
    if (next === undefined || wanted.length === 0) break;

    const isSpent = trials.count - firstTrial > TRIALS_FOR_ALL || trials.work - firstWork > MAX_WORK;
    const isOwed = harmful !== undefined && findings.length < ALWAYS_SHRUNK;
    const limit = isSpent && !isOwed ? 0 : harmful ? TRIALS_FOR_HARM : TRIALS_FOR_CHANGE;
    const small = await trials.run(
      await shrink(next.candidate, origin.candidate, limit, async (smaller) => {
        const { effects } = await trials.run(smaller);
        return wanted.every((effect) => effects.includes(effect));
      }),
    );
    // An XR that was kept for another effect may fail too, and that must not ask for approval unless it is real.
    const failure = small.effects.find((effect) => effect.startsWith(FAILS));
    const isExcused = failure !== undefined && (await failsOnMadeUpValues(trials, shape, small, failure));
    const effects = small.effects.filter((effect) => !isExcused || effect !== failure);
    const isRepeat = failure !== undefined && shown.has(failure) && harmful === undefined;
    const isKept = isExcused ? wanted[0] !== failure : !isRepeat;
    for (const effect of [...wanted, ...(isKept ? effects : [])]) shown.add(effect);
    if (isKept) findings.push({ ...small, effects });
  }
  return findings;
}

/** Whether a failure goes away with other values in place of those that were invented, and not taken from the code. */
async function failsOnMadeUpValues(trials: Trials, shape: Shape, trial: Trial, failure: string): Promise<boolean> {
  const { candidate, head } = trial;
  // What an XRD refuses is refused whoever wrote it.
  if (failure.startsWith(`${FAILS}invalid-xr`)) return false;
  if (candidate[OUTPUTS] !== undefined || assumptionsOf([head]).length > 0) return true;
  if (trial.standing === 'old' && wantsAChoice(head)) return false;
  const madeUp = madeUpIn(trial, shape);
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
  const distinct = new Map(replacements.map((edits) => [JSON.stringify(edits), edits]));
  for (const edits of [...distinct.values()].slice(0, TRIALS_FOR_HARM)) {
    const other = await trials.run(edited(candidate, edits));
    const renders =
      other.standing === (trial.standing === 'old' ? 'old' : 'new') &&
      !other.effects.some((effect) => effect.startsWith(FAILS));
    // A new list of allowed values refuses real text as it does made-up text.
    const isListed = trial.standing === 'old' && edits.some(({ value }) => newlyListedBy(other).has(value));
    if (renders && !isListed) return true;
  }
  return false;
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
