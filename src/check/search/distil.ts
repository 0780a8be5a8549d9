import { fieldAt } from '../../functions/paths.ts';
import { jsonEqual } from '../../manifests/json.ts';
import { isAmong, isHarmful } from './effects.ts';
import { excuseFor } from './excuses/excuse.ts';
import { shrink, withUsualValues } from './shrink.ts';
import { failureIn, type Trial, type Trials } from './trial.ts';
import { type Candidate, editsBetween } from './xrs/candidate.ts';
import type { Shape } from './xrs/shape.ts';

/** How many trials may go into shrinking one finding, and into all of them. */
const TRIALS_FOR_HARM = 40;
const TRIALS_FOR_CHANGE = 12;
const TRIALS_FOR_ALL = 160;
const MAX_WORK = 6000;
/** So many harmful findings are shrunk whatever that costs, since a reviewer has to read them. */
const ALWAYS_SHRUNK = 3;
const MAX_FINDINGS = 40;
/** One line may fail on made-up values for one XR, and in earnest for another. */
const MAX_WITNESSES = 3;
const MAX_ON_TEXT = 3;

export interface Finding extends Trial {
  /** Its harm comes only with some values of free text, and so is shown without being held. */
  readonly isOnMadeUpText?: boolean;
}

/**
 * Picks few and small XRs that together show every effect which the real examples do not. The harmful come first.
 * The harms of those that are `contrived` are known to be due to their text.
 */
export async function distil(
  trials: Trials,
  shape: Shape,
  origin: Trial,
  { telling, contrived = [] }: { readonly telling: readonly Trial[]; readonly contrived?: readonly Trial[] },
  known: readonly string[],
): Promise<Finding[]> {
  const shown = new Set(known);
  const [firstTrial, firstWork] = [trials.count, trials.work];
  const sizes = new Map(telling.map((trial) => [trial, editsBetween(origin.candidate, trial.candidate).length]));
  const bySize = telling.toSorted((left, right) => (sizes.get(left) ?? 0) - (sizes.get(right) ?? 0));
  const excused = new Map<string, Candidate[]>();
  const isExcused = ({ candidate }: Trial, effect: string): boolean => {
    const witnesses = excused.get(effect) ?? [];
    return witnesses.length >= MAX_WITNESSES || witnesses.some((small) => hasAllOf(candidate, small, origin.candidate));
  };
  const newIn = (trial: Trial): string[] =>
    trial.effects.filter((effect) => !isAmong(shown, effect) && !isExcused(trial, effect));
  const shrunk = async ({ candidate }: Trial, wanted: readonly string[], limit: number): Promise<Trial> => {
    const holds = async (other: Candidate): Promise<boolean> => {
      const { effects } = await trials.run(other);
      return wanted.every((effect) => effects.includes(effect));
    };
    const small = await shrink(candidate, origin.candidate, limit, holds);
    const isPlain = limit === 0 || !wanted.some(isHarmful);
    return trials.run(isPlain ? small : await withUsualValues(small, origin.candidate, shape, holds));
  };
  const findings: Finding[] = [];
  const onText: Trial[] = [];

  while (findings.length < MAX_FINDINGS) {
    const harmful = bySize.find((trial) => newIn(trial).some(isHarmful));
    const next = harmful ?? bySize.toSorted((left, right) => newIn(right).length - newIn(left).length)[0];
    const wanted = next ? (harmful ? newIn(next).filter(isHarmful).slice(0, 1) : newIn(next)) : [];
    if (next === undefined || wanted.length === 0) break;

    const isSpent = trials.count - firstTrial > TRIALS_FOR_ALL || trials.work - firstWork > MAX_WORK;
    const isOwed = harmful !== undefined && findings.length < ALWAYS_SHRUNK;
    const small = await shrunk(next, wanted, isSpent && !isOwed ? 0 : harmful ? TRIALS_FOR_HARM : TRIALS_FOR_CHANGE);
    // An XR that was kept for another effect may fail too, and that must not ask for approval unless it is real.
    const failure = failureIn(small);
    const excuse = failure === undefined ? undefined : await excuseFor(trials, shape, small, failure);
    if (excuse && wanted[0] === failure && failure !== undefined) {
      excused.set(failure, [...(excused.get(failure) ?? []), small.candidate]);
      if (excuse === 'text') onText.push({ ...small, effects: [failure] });
      continue;
    }
    const effects = small.effects.filter((effect) => !excuse || effect !== failure);
    const isRepeat = !excuse && failure !== undefined && shown.has(failure) && harmful === undefined;
    for (const effect of [...wanted, ...(isRepeat ? [] : effects)]) shown.add(effect);
    if (!isRepeat) findings.push({ ...small, effects });
  }

  const most = findings.length + MAX_ON_TEXT;
  for (const trial of [...onText, ...contrived]) {
    const harm = trial.effects.find((effect) => isHarmful(effect) && !isAmong(shown, effect));
    if (harm === undefined || trial.standing !== 'old' || findings.length >= most) continue;
    shown.add(harm);
    const small = onText.includes(trial) ? trial : await shrunk(trial, [harm], TRIALS_FOR_HARM);
    findings.push({ ...small, effects: [harm], isOnMadeUpText: true });
  }
  return findings;
}

/** Whether a candidate differs from the `origin` in all the ways that a smaller one does. */
function hasAllOf(candidate: Candidate, smaller: Candidate, origin: Candidate): boolean {
  return editsBetween(origin, smaller).every(({ path, value }) => jsonEqual(fieldAt(candidate, path), value));
}
