import { groupBy } from '../../support/group-by.ts';
import { describeLines } from '../../support/text.ts';
import { tryProbe } from '../case/stand-ins/learn.ts';
import { editedFile, type Hunk, hunksIn, hunksReadBy } from '../causes/hunks.ts';
import { withoutHunks } from '../causes/partial-change.ts';
import { untracedChanges } from '../coverage/programs/untraced.ts';
import { digestOf } from '../digests.ts';
import type { UntracedChange } from '../evidence.ts';
import type { Plan } from '../plan.ts';
import type { Trial } from './trial.ts';

const MAX_WITNESSES = 6;
const MAX_RUNS = 60;

/**
 * The changes that cannot be traced, by whether some trial shows an effect of them. Where a file has several edits, the
 * effect of one says nothing of another, so each is undone by itself and must then make a step answer otherwise.
 */
export async function untracedEdits(
  plan: Plan,
  trials: readonly Trial[],
  onRun: () => Promise<void>,
): Promise<UntracedChange[]> {
  const changes = trials
    .filter(({ standing }) => standing === 'old')
    .flatMap((trial) => untracedChanges(trial.base, trial.head).map((change) => ({ trial, change })));
  const found = changes.map(({ change }) => change);
  let runs = 0;
  const isNeeded = async (hunks: readonly Hunk[], witnesses: readonly Trial[]): Promise<boolean> => {
    for (const { base, head } of witnesses) {
      if (++runs > MAX_RUNS) return false;
      const partial = withoutHunks(head, hunks);
      const ran = partial && (await tryProbe(partial, base?.settlements[0]));
      await onRun();
      // With no such change left, the edit is to a comment or to code that is traced.
      const left = ran ? untracedChanges(partial, head) : [];
      if (left.length === 0 || left.some(({ hasEffect }) => hasEffect)) return true;
    }
    return false;
  };

  const withEffect = changes.filter(({ change }) => change.hasEffect);
  for (const [file, ofFile] of groupBy(withEffect, ({ change }) => change.file)) {
    const byEffects = groupBy(ofFile, ({ trial }) => trial.effects.join());
    const witnesses = [...byEffects.values()]
      .flatMap((alike) => alike.at(-1)?.trial ?? [])
      .sort((left, right) => right.effects.length - left.effects.length)
      .slice(0, MAX_WITNESSES);
    const read = hunksIn(
      plan,
      witnesses.flatMap((trial) => hunksReadBy(plan, trial)),
    );
    const edits = groupBy(
      read.filter((hunk) => hunk.file === file),
      ({ edit }) => edit,
    );
    if (file === undefined || edits.size < 2) continue;
    const { base: was = [], head: now = [] } = editedFile(plan, file);
    for (const [{ base, head }, hunks] of edits) {
      const lines = Array.from({ length: Math.max(head.end - head.start, 1) }, (_, index) => head.start + index + 1);
      const texts = [was.slice(base.start, base.end), now.slice(head.start, head.end)];
      found.push({
        what: `${describeLines(lines)} of ${plan.masker.name(file)}`,
        digest: digestOf(...texts.map((text) => plan.masker.text(text.join('\n')))),
        hasEffect: await isNeeded(hunks, witnesses),
      });
    }
  }
  return found;
}
