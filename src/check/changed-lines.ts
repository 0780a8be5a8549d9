import { editsBetween } from '../diff/lines.ts';
import { walk } from '../functions/paths.ts';
import { nameOf } from '../manifests/kubernetes.ts';
import type { Manifest } from '../manifests/manifest.ts';
import { isInPackage } from '../repository/packages/package-contents.ts';
import type { Revision } from '../repository/revision.ts';
import { groupBy } from '../support/group-by.ts';
import type { Location } from '../support/location.ts';
import { remembered } from '../support/remembered.ts';
import type { Place } from './coverage/places.ts';
import type { Reading } from './evidence.ts';
import type { Plan } from './plan.ts';

type Side = Reading['side'];
type IsChanged = (line: number) => boolean;
type ByFile = Map<string, IsChanged>;

/** What a revision is searched by for the counterpart of a file. */
interface Index {
  readonly texts: ReadonlySet<string>;
  readonly compositionsByFile: ReadonlyMap<string, readonly Manifest[]>;
  readonly compositionsByName: ReadonlyMap<string, readonly Manifest[]>;
}

const byPlan = new WeakMap<Plan, Record<Side, ByFile>>();
const byRevision = new WeakMap<Revision, Map<string, readonly string[]>>();
/** The lines of code of the Compositions that have a name. */
const codeByRevision = new WeakMap<Revision, Map<string, ReadonlySet<string>>>();
const indexes = new WeakMap<Revision, Index>();
/** A revision belongs to one plan, and so has one other side. */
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
  const byName = remembered(codeByRevision, other, () => new Map<string, ReadonlySet<string>>());
  const codeOf = (name: string): Set<string> => {
    const strings = (indexOf(other).compositionsByName.get(name) ?? []).flatMap(({ object }) => [...walk(object)]);
    return new Set(strings.flatMap(([, value]) => (typeof value === 'string' ? trimmedLines(value) : [])));
  };
  return text !== '' && namesIn(own, file).some((name) => remembered(byName, name, codeOf).has(text));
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
  const lines = trimmedLines(text);
  const edits = editsBetween(trimmedLines(counterpart), lines);
  const changed = lines.map(() => edits === undefined);
  for (const { head } of edits ?? []) changed.fill(true, head.start, head.end);
  return (line) => changed[line - 1] ?? true;
}

/** The text that a file has on the other side. One that has moved is found by its text, or by a Composition in it. */
export function counterpartOf(own: Revision, other: Revision, file: string): string | undefined {
  const text = own.bundle.get(file);
  if (other.bundle.has(file)) return other.bundle.get(file);
  const { texts, compositionsByName } = indexOf(other);
  if (text !== undefined && texts.has(text)) return text;
  const all = other.documents.byRole.composition;
  const [namesake] = namesIn(own, file)
    .flatMap((name) => compositionsByName.get(name)?.[0] ?? [])
    .sort((left, right) => all.indexOf(left) - all.indexOf(right));
  return namesake && other.bundle.get(namesake.file);
}

function namesIn(revision: Revision, file: string): string[] {
  return (indexOf(revision).compositionsByFile.get(file) ?? []).map(({ object }) => nameOf(object));
}

function indexOf(revision: Revision): Index {
  return remembered(indexes, revision, ({ bundle, documents: { byRole } }) => ({
    texts: new Set(bundle.values()),
    compositionsByFile: groupBy(byRole.composition, ({ file }) => file),
    compositionsByName: groupBy(byRole.composition, ({ object }) => nameOf(object)),
  }));
}
