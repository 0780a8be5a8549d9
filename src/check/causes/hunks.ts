import { CONFIG_FILE } from '../../config/config.ts';
import { type Edit, editsBetween, rewriteOf } from '../../diff/lines.ts';
import { isComposition, isDefinition } from '../../engine/crossplane.ts';
import { jsonEqual } from '../../manifests/json.ts';
import { locate, type Manifest } from '../../manifests/manifest.ts';
import type { Revision } from '../../repository/revision.ts';
import { remembered } from '../../support/remembered.ts';
import type { Side } from '../case/run/side.ts';
import { counterpartOf } from '../changed-lines.ts';
import type { Reading } from '../evidence.ts';
import type { Plan } from '../plan.ts';
import { splitEdit } from './split-edit.ts';
import { type HunkRange, hunkIdOf } from './suspects.ts';

const SEPARATOR = /^---(\s|$)/;

/** The least part of a change that is undone by itself. */
export interface Hunk extends Edit {
  readonly id: string;
  readonly file: string;
  /** With the hunks that it touches. */
  readonly edit: Edit;
}

/** A file on both sides. One that has moved goes by the head's path. */
export interface EditedFile extends Record<Reading['side'], readonly string[] | undefined> {
  readonly hunks: readonly Hunk[];
}

type Revisions = Pick<Plan, 'base' | 'head'>;

const UNEDITED: EditedFile = { base: undefined, head: undefined, hunks: [] };

/** A head belongs to one plan, and so has one base. */
const byHead = new WeakMap<Revision, Map<string, EditedFile>>();
const separatorsByLines = new WeakMap<readonly string[], number[]>();

export function hunksIn(plan: Revisions, ranges: readonly HunkRange[]): Hunk[] {
  return [...new Set(ranges.flatMap(({ file, start, end }) => editedFile(plan, file).hunks.slice(start, end)))];
}

export function editedFile({ base, head }: Revisions, file: string): EditedFile {
  if (base === undefined || base.bundle.get(file) === head.bundle.get(file)) return UNEDITED;
  const known = remembered(byHead, head, () => new Map<string, EditedFile>());
  return remembered(known, file, () => {
    const text = head.bundle.get(file);
    if (text === undefined && counterpartOf(base, head, file) !== undefined) return UNEDITED;
    const former = text === undefined ? base.bundle.get(file) : counterpartOf(head, base, file);
    const [was, now] = [former?.split(/\r?\n/), text?.split(/\r?\n/)];
    return { base: was, head: now, hunks: hunksBetween(file, was ?? [], now ?? []) };
  });
}

function hunksBetween(file: string, was: string[], now: string[]): Hunk[] {
  const whole = rewriteOf(was, now);
  const edits = was.length > 0 && now.length > 0 ? editsBetween(was, now) : undefined;
  const parts = edits?.flatMap((edit) => splitEdit(edit, was, now).map((part) => ({ ...part, edit })));
  return (parts ?? [{ ...whole, edit: whole }]).map((part, index) => ({ id: hunkIdOf(file, index), file, ...part }));
}

/** The hunks of a whole file, or those that touch the lines from `first` to `last` of one side. */
export function hunksAt(
  plan: Revisions,
  { side, file }: Pick<Reading, 'side' | 'file'>,
  first = 1,
  last = Infinity,
): HunkRange[] {
  const { hunks } = editedFile(plan, file);
  const start = hunks.findIndex((hunk) => Math.max(hunk[side].end, hunk[side].start + 1) >= first);
  const end = hunks.findLastIndex((hunk) => hunk[side].start < last) + 1;
  return start >= 0 && start < end
    ? [{ file, start, end, isOneEdit: hunks[start]?.edit === hunks[end - 1]?.edit }]
    : [];
}

/** Those between the `---` around a document. */
export function hunksOfDocument(plan: Revisions, side: Reading['side'], manifest: Manifest): HunkRange[] {
  const { file } = manifest;
  const lines = editedFile(plan, file)[side];
  if (lines === undefined) return [];
  const separators = remembered(separatorsByLines, lines, () =>
    lines.flatMap((text, index) => (SEPARATOR.test(text) ? index + 1 : [])),
  );
  const { line } = locate(manifest);
  const next = separators.findIndex((separator) => separator > line);
  const [before = 0, after = Infinity] = [separators.at(next < 0 ? -1 : next - 1), separators[next]];
  return hunksAt(plan, { side, file }, next === 0 ? 1 : before + 1, after - 1);
}

/** The hunks in all that a case has read, and so all that can have changed what it does. */
export function hunksReadBy(plan: Revisions, sides: Partial<Record<Reading['side'], Side>>): HunkRange[] {
  const ranges = (['head', 'base'] as const).flatMap((side) => {
    const { manifests = [], sourceFiles = [] } = sides[side]?.inputs ?? {};
    return [
      ...manifests.flatMap((manifest) => hunksOfDocument(plan, side, manifest)),
      ...sourceFiles.flatMap((file) => hunksAt(plan, { side, file })),
    ];
  });
  const { base, head } = sides;
  if (base && head && !jsonEqual(base.inputs.context, head.inputs.context))
    ranges.push(...hunksAt(plan, { side: 'head', file: CONFIG_FILE }));
  return [...new Map(ranges.map((range) => [JSON.stringify(range), range])).values()];
}

/** Which part of such data an XR uses shows in no coverage, so no other XR can speak for it. */
export function readsEditedData(plan: Revisions, { inputs, case: { xr } }: Side): boolean {
  const isData = (manifest: Manifest): boolean =>
    manifest !== xr && !isComposition(manifest.object) && !isDefinition(manifest.object);
  return (
    !jsonEqual(plan.base?.config.context, plan.head.config.context) ||
    inputs.manifests.some((manifest) => isData(manifest) && hunksOfDocument(plan, 'head', manifest).length > 0)
  );
}
