import type { Group, GroupChange, GroupField } from '../check/report.ts';
import { type FieldChange, gravityOf } from '../diff/change.ts';
import { type Outcome, outcomeOf } from '../diff/outcomes.ts';
import type { Json } from '../manifests/json.ts';
import { writeYaml } from '../manifests/yaml/write.ts';
import { abridged, type Detail, oneLine } from './check-lines.ts';
import { shareOfChange, sharesOfField } from './check-shares.ts';

/** Longer values get lines of their own. */
const SHORT_VALUE = 60;
const CONTEXT_CHARACTERS = 20;
const USAGES_SHOWN = 2;

/** Added, removed, changed, abandoned or refused, a place in a file, or only there to explain. */
export type Mark = '+' | '-' | '~' | '!' | '@' | ' ';

export interface ChangeLine {
  readonly mark: Mark;
  readonly depth: number;
  readonly text: string;
}

const OUTCOMES: Readonly<Record<Outcome, readonly [Mark, string]>> = {
  created: ['+', ' is created'],
  'possibly created': ['+', ' is composed, and may exist already'],
  updated: ['~', ''],
  deleted: ['-', ' is deleted'],
  abandoned: ['!', ' is abandoned'],
  'in need of a replacement': ['!', ' needs a replacement'],
  adopted: ['~', ' is adopted'],
  'possibly adopted': ['~', ' may be adopted'],
  'handed over': ['-', ' is handed over'],
  'no longer managed': ['-', ' is no longer managed'],
};

const line = (mark: Mark, depth: number, text: string): ChangeLine => ({ mark, depth, text });

/** What happens to the resources of a group or a case, as the lines of a diff. Destructive changes come first. */
export function changeLines(
  { changes, composite }: Pick<Group, 'changes' | 'composite'>,
  detail: Detail,
): ChangeLine[] {
  const ordered = changes.toSorted((left, right) => gravityOf(right) - gravityOf(left));
  const usages = ordered.filter(({ stake }) => stake === 'order');
  const isFolded = usages.length > USAGES_SHOWN && !detail.wholeResources;
  const blocks = ordered.flatMap((change) =>
    isFolded && change.stake === 'order' ? [] : [resourceLines(change, detail)],
  );
  if (isFolded) blocks.push([line('~', 0, `${usages.length} Usages that only order deletions come, go or change`)]);
  if (composite.length > 0)
    blocks.push([line('~', 0, 'the XR itself'), ...composite.flatMap((field) => fieldLines(field, detail))]);

  // One long diff must not push the other resources out of sight.
  const total = blocks.reduce((sum, block) => sum + block.length, 0);
  const share = total > detail.lines ? Math.max(Math.floor(detail.lines / blocks.length) - 1, 2) : Infinity;
  const shared = blocks.flatMap((block) => abridged(block, share, (note) => line(' ', 1, note)));
  return abridged(shared, detail.lines, (note) => line(' ', 0, note)).map(({ mark, depth, text }) =>
    line(mark, depth, oneLine(text, 2 * detail.width)),
  );
}

function resourceLines(change: GroupChange, detail: Detail): ChangeLine[] {
  const { kind, resource, action, reason, fields, predecessor, differences = [] } = change;
  const showsFields = detail.wholeResources || action === 'update' || action === 'abandon';
  const [mark, outcome] = OUTCOMES[outcomeOf(change)];
  return [
    line(mark, 0, `${kind} "${resource}"${outcome}`),
    ...[shareOfChange(change, showsFields) ?? [], reason?.split('\n') ?? []].flat().map((text) => line(' ', 0, text)),
    ...(predecessor?.fields ?? (showsFields ? fields : [])).flatMap((field) => fieldLines(field, detail)),
    ...differences.flatMap((field) => fieldLines(field, detail)),
  ];
}

function fieldLines(field: GroupField, detail: Detail): ChangeLine[] {
  return [...valueLines(field, detail), ...sharesOfField(field).map((text) => line(' ', 2, text))];
}

function valueLines({ path, before, after, lines }: FieldChange, detail: Detail): ChangeLine[] {
  const heading = line('~', 1, `${path}:`);
  if (lines?.length) return [heading, ...lines.map(hunkLine)];
  if (before === undefined || after === undefined) {
    const [mark, value] = before === undefined ? (['+', after ?? null] as const) : (['-', before] as const);
    const block = blockOf(value);
    if (block === undefined) return [line(mark, 1, `${path}: ${JSON.stringify(value)}`)];
    return [line(mark, 1, `${path}:`), ...block.map((text) => line(mark, 2, text))];
  }

  const [was, now] = [JSON.stringify(before), JSON.stringify(after)];
  if (was.length + now.length <= SHORT_VALUE) return [line('~', 1, `${path}: ${was} → ${now}`)];
  const skipped = Math.max(was.length, now.length) > detail.width ? sharedStart(was, now) - CONTEXT_CHARACTERS : 0;
  const side = (mark: Mark, value: Json, json: string): ChangeLine[] =>
    (blockOf(value) ?? [skipped > 0 ? `…${json.slice(skipped)}` : json]).map((text) => line(mark, 2, text));
  return [heading, ...side('-', before, was), ...side('+', after, now)];
}

function hunkLine(text: string): ChangeLine {
  const [mark] = text;
  return mark === '+' || mark === '-' || mark === ' ' ? line(mark, 2, text.slice(1)) : line(' ', 2, text);
}

/** The lines of a value that does not read well on one. */
function blockOf(value: Json): string[] | undefined {
  if (JSON.stringify(value).length <= SHORT_VALUE) return undefined;
  const text = typeof value === 'string' ? value : writeYaml(value);
  const lines = text.replace(/\n$/, '').split('\n');
  return typeof value === 'string' && lines.length === 1 ? undefined : lines;
}

function sharedStart(left: string, right: string): number {
  let length = 0;
  while (length < left.length && left[length] === right[length]) length++;
  return length;
}
