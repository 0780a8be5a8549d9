import { diffArrays } from 'diff';
import { nameOf } from '../manifests/kubernetes.ts';
import type { Location } from '../support/location.ts';
import { remembered } from '../support/remembered.ts';
import type { Plan } from './plan.ts';

/** Past this, a file counts as rewritten, which keeps the comparison quick. */
const MAX_EDITS = 2000;

const byPlan = new WeakMap<Plan, Map<string, (line: number) => boolean>>();

/** Whether a line of the head is new or altered, in more than its indentation. Without a base, none is. */
export function isChanged(plan: Plan, { file, line }: Location): boolean {
  const files = remembered(byPlan, plan, () => new Map<string, (line: number) => boolean>());
  return remembered(files, file, () => changesOf(plan, file))(line);
}

function changesOf(plan: Plan, file: string): (line: number) => boolean {
  const text = plan.head.bundle.get(file) ?? '';
  const former = plan.base ? formerText(plan, file, text) : text;
  if (former === text) return () => false;
  const [before = [], after = []] = [former, text].map((whole) => whole.split('\n').map((line) => line.trim()));
  const parts = diffArrays(before, after, { maxEditLength: MAX_EDITS });
  const changed = parts?.flatMap(({ added, removed, value }) => (removed ? [] : value.map(() => added)));
  return (line) => changed?.[line - 1] ?? true;
}

/** A file that has moved is found by its text, or by the name of a Composition in it. */
function formerText({ base, head }: Plan, file: string, text: string): string {
  const same = base?.bundle.get(file) ?? [...(base?.bundle.values() ?? [])].find((other) => other === text);
  if (same !== undefined) return same;
  const names = head.documents.byRole.composition
    .filter((found) => found.file === file)
    .map(({ object }) => nameOf(object));
  const namesake = base?.documents.byRole.composition.find(({ object }) => names.includes(nameOf(object)));
  return (namesake && base?.bundle.get(namesake.file)) ?? '';
}
