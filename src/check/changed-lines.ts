import { diffArrays } from 'diff';
import { walk } from '../functions/paths.ts';
import { nameOf } from '../manifests/kubernetes.ts';
import type { Manifest } from '../manifests/manifest.ts';
import { isInPackage } from '../repository/packages/package-contents.ts';
import type { Revision } from '../repository/revision.ts';
import type { Location } from '../support/location.ts';
import { remembered } from '../support/remembered.ts';
import type { Place } from './coverage/places.ts';
import type { Reading } from './evidence.ts';
import type { Plan } from './plan.ts';

/** Past this, a file counts as rewritten, which keeps the comparison quick. */
const MAX_EDITS = 2000;

type Side = Reading['side'];
type IsChanged = (line: number) => boolean;
type ByFile = Map<string, IsChanged>;

const byPlan = new WeakMap<Plan, Record<Side, ByFile>>();
const byRevision = new WeakMap<Revision, Map<string, readonly string[]>>();
/** A revision belongs to one plan, and so has one other side. */
const codeByRevision = new WeakMap<Revision, Map<string, ReadonlySet<string>>>();
const otherLinesByRevision = new WeakMap<Revision, Map<string, ReadonlySet<string>>>();

/** Whether a line of one side is missing from the other, in more than its indentation. Without a base, none is. */
export function isChanged(plan: Plan, side: Side, { file, line }: Location): boolean {
  const { head, base } = plan;
  if (base === undefined || isInPackage(file)) return false;
  const files = remembered(byPlan, plan, (): Record<Side, ByFile> => ({ base: new Map(), head: new Map() }))[side];
  const [own, other] = side === 'head' ? [head, base] : [base, head];
  return remembered(files, file, () => changesOf(own, other, file))(line);
}

/** Without its indentation. */
export function textOfLine(revision: Revision, { file, line, inString }: Omit<Place, 'lastLine'>): string {
  if (inString) return inString.text;
  const files = remembered(byRevision, revision, () => new Map<string, readonly string[]>());
  return remembered(files, file, () => trimmedLines(revision.bundle.get(file) ?? ''))[line - 1] ?? '';
}

/** Whether the Compositions of a file have some line of code on the other side too. */
export function isInOtherSide({ head, base = head }: Plan, side: Side, file: string, text: string): boolean {
  const [own, other] = side === 'head' ? [head, base] : [base, head];
  const files = remembered(codeByRevision, own, () => new Map<string, ReadonlySet<string>>());
  const code = remembered(files, file, () => {
    const strings = namesakesIn(own, other, file).flatMap(({ object }) => [...walk(object)]);
    return new Set(strings.flatMap(([, value]) => (typeof value === 'string' ? trimmedLines(value) : [])));
  });
  return text !== '' && code.has(text);
}

/** Whether the other side has a line of code only inside a quoted or folded string, where no line of its file shows it. */
export function isWrappedInOtherSide(plan: Plan, side: Side, place: Location): boolean {
  const { head, base = head } = plan;
  const [own, other] = side === 'head' ? [head, base] : [base, head];
  const text = textOfLine(own, place);
  const files = remembered(otherLinesByRevision, own, () => new Map<string, ReadonlySet<string>>());
  const inFile = remembered(files, place.file, (file) => new Set(trimmedLines(counterpartOf(own, other, file) ?? '')));
  return !inFile.has(text) && isInOtherSide(plan, side, place.file, text);
}

const trimmedLines = (text: string): string[] => text.split('\n').map((line) => line.trim());

function changesOf(own: Revision, other: Revision, file: string): IsChanged {
  const text = own.bundle.get(file) ?? '';
  const counterpart = counterpartOf(own, other, file) ?? '';
  if (counterpart === text) return () => false;
  const parts = diffArrays(trimmedLines(counterpart), trimmedLines(text), { maxEditLength: MAX_EDITS });
  const changed = parts?.flatMap(({ added, removed, value }) => (removed ? [] : value.map(() => added)));
  return (line) => changed?.[line - 1] ?? true;
}

/** The text that a file has on the other side. One that has moved is found by its text, or by a Composition in it. */
export function counterpartOf(own: Revision, other: Revision, file: string): string | undefined {
  const text = own.bundle.get(file);
  const same = other.bundle.get(file) ?? [...other.bundle.values()].find((candidate) => candidate === text);
  if (same !== undefined) return same;
  const [namesake] = namesakesIn(own, other, file);
  return namesake && other.bundle.get(namesake.file);
}

function namesakesIn(own: Revision, other: Revision, file: string): Manifest[] {
  const names = own.documents.byRole.composition
    .filter((found) => found.file === file)
    .map(({ object }) => nameOf(object));
  return other.documents.byRole.composition.filter(({ object }) => names.includes(nameOf(object)));
}
