import { differingBetween } from '../../diff/settled.ts';
import { compositesIn } from '../../engine/settle/live.ts';
import { jsonEqual, own } from '../../manifests/json.ts';
import { kindOf } from '../../manifests/kubernetes.ts';
import { hunksReadBy } from '../causes/hunks.ts';
import { digestOf } from '../digests.ts';
import type { BundleConcern } from '../outcome.ts';
import type { Plan } from '../plan.ts';
import { GARBLED } from './effects.ts';
import type { Target } from './targets.ts';
import type { Trial } from './trial.ts';
import { editsBetween } from './xrs/candidate.ts';

interface Refused {
  readonly key: string;
  readonly kind: string;
  readonly fate: 'lose' | 'change';
  /** The paths that a change edits. */
  readonly edits: string;
  readonly trial: Trial;
}

/**
 * The head may drop or edit a resource that the API server refused for every generated XR, because of their made-up values. Real
 * XRs can have it all the same. The case of one of the `examples` reports such a loss itself.
 */
export function refusedResources(
  plan: Plan,
  target: Target,
  all: readonly Trial[],
  examples: readonly Trial[],
): BundleConcern[] {
  const existing = all.filter(({ standing }) => standing === 'old');
  const isShown = ({ kind }: Refused): boolean =>
    all.some(({ effects }) => effects.some((effect) => effect.startsWith(`update ${kind} `)));
  const touched = [...existing.flatMap(droppedIn), ...existing.flatMap(editedIn).filter((edit) => !isShown(edit))];
  if (target.isInSnapshot || touched.length === 0) return [];
  const known = new Set([...existing.flatMap(acceptedIn), ...examples.flatMap(droppedIn).map(({ key }) => key)]);
  const unknown = touched.filter(({ key }) => !known.has(key) && !GARBLED.test(key));
  return [...new Set(unknown.map(({ kind }) => kind))].flatMap((kind): BundleConcern[] => {
    const first = unknown.find((loss) => loss.kind === kind);
    if (first === undefined) return [];
    const [resource, composition] = [plan.masker.name(`${kind} "${first.key}"`), plan.masker.name(target.label)];
    return [
      {
        reason: 'unknown-effect',
        summary: `XRs of the Composition "${composition}" may ${first.fate} ${resource}. A schema refuses it for every XR that was tried, so which of them have it is unknown.`,
        digest: digestOf(composition, resource, first.fate, first.edits),
        hunks: hunksReadBy(plan, first.trial),
      },
    ];
  });
}

function editedIn(trial: Trial): Refused[] {
  const [before, after] = [trial.base, trial.head].map((side) => side?.settlements[0]?.live.lastPass);
  return [...(before?.refusals.keys() ?? [])].flatMap((key): Refused[] => {
    const [was, now] = [before, after].map((pass) => own(pass?.reconciliation.result?.resources, key));
    if (!was || !now || !after?.refusals.has(key) || jsonEqual(was, now)) return [];
    const edits = editsBetween(was, now)
      .map(({ path }) => path.join('.'))
      .join();
    return [{ key, kind: kindOf(was), fate: 'change', edits, trial }];
  });
}

function droppedIn(trial: Trial): Refused[] {
  const [before, after] = [trial.base?.settlements[0], trial.head.settlements[0]];
  if (!before || !after || compositesIn(before.live).every(({ lastPass }) => lastPass.refusals.size === 0)) return [];
  return differingBetween(before, after).flatMap(({ key, before: object, doubt }) =>
    doubt && object ? { key, kind: kindOf(object), fate: 'lose' as const, edits: '', trial } : [],
  );
}

function acceptedIn({ base }: Trial): string[] {
  const live = base?.settlements[0]?.live;
  return (live ? compositesIn(live) : []).flatMap(({ resources, lastPass }) =>
    [...resources.keys()].map((key) => lastPass.prefix + key),
  );
}
