import { SHARED_OBJECT } from '../../diagnostics/rules/shared-object.ts';
import { compositesIn, type Pass } from '../../engine/settle/live.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { unappliedIn } from '../../functions/native-input.ts';
import { quoteText } from '../../functions/quote.ts';
import { listed } from '../../support/text.ts';
import { digestOf } from '../digests.ts';
import type { Concern } from '../outcome.ts';
import type { CheckDiagnostic } from '../report.ts';
import { predicate } from '../wording.ts';
import type { ChangeScope } from './changes/scope.ts';
import type { Prediction } from './run/predict.ts';

/** In `mode: Resources`, a failing patch only warns. But its resource is left behind, and the XR is not Synced. */
export function newlyUnsynced({ before, after, obstacle }: Prediction, { masker }: ChangeScope): Concern[] {
  if (before === undefined || after === undefined || obstacle) return [];
  const old = unsyncedIn(before);
  const keys = unsyncedIn(after).filter((key) => !old.includes(key));
  if (keys.length === 0) return [];
  const names = masker().name(listed(keys.map((key) => `"${key}"`)));
  const effect = `no longer Synced, because a patch to ${names} fails`;
  return [{ reason: 'unknown-effect', predicate: predicate(`is ${effect}`, `are ${effect}`), digest: digestOf(names) }];
}

/** Two keys that name one object undo each other's apply, so the XR never settles. */
export function newlyRestless({ before }: Prediction, newWarnings: readonly CheckDiagnostic[]): Concern[] {
  const clashes = newWarnings.filter(({ code }) => code === SHARED_OBJECT).map(({ message }) => message);
  if (before === undefined || clashes.length === 0) return [];
  const cause = 'because two keys name one object';
  const effect = predicate(`never settles, ${cause}`, `never settle, ${cause}`);
  return [{ reason: 'unknown-effect', predicate: effect, digest: digestOf(...clashes) }];
}

export function unsyncedIn({ live }: Settlement): string[] {
  return compositesIn(live).flatMap(({ lastPass: pass }) =>
    (pass.input.composition.legacy ? unappliedIn(pass.reconciliation.trace.at(-1)?.response) : [])
      .filter((key) => !waitsForStatus(pass, key))
      .map((key) => pass.prefix + key),
  );
}

/** A new resource may need an output that a real provider has, and the mock has not. */
function waitsForStatus({ reconciliation }: Pass, key: string): boolean {
  return (reconciliation.trace.at(-1)?.notes ?? []).some(
    (note) =>
      note.kind === 'warning' &&
      note.notFound &&
      note.message.includes(`composed resource ${quoteText(key)},`) &&
      /: status\b/.test(note.message),
  );
}
