import { FAILS, isAmong, isHarmful } from './effects.ts';
import { failsOnMadeUpValues } from './made-up-failures.ts';
import { shrink } from './shrink.ts';
import type { Trial, Trials } from './trial.ts';
import { editsBetween } from './xrs/candidate.ts';
import type { Shape } from './xrs/shape.ts';

/** How many trials may go into shrinking one finding, and into all of them. */
const TRIALS_FOR_HARM = 40;
const TRIALS_FOR_CHANGE = 12;
const TRIALS_FOR_ALL = 160;
const MAX_WORK = 6000;
/** So many harmful findings are shrunk whatever that costs, since a reviewer has to read them. */
const ALWAYS_SHRUNK = 3;
const MAX_FINDINGS = 40;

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
