import type { FieldChange, ResourceChange } from '../api/types.ts';
import { fieldLines, textOf, type YamlLine } from '../code/yaml-lines.ts';
import { includesText } from '../ui/words.ts';

/** What happens to an XR's resources, and to the XR itself. */
export interface Changes {
  readonly changes: readonly ResourceChange[];
  readonly composite: readonly FieldChange[];
}

export const hasChanges = ({ changes, composite }: Changes): boolean => changes.length + composite.length > 0;

/** The resources whose kind or key has the text, and of the others, the fields that have it. */
export function changesMatching({ changes, composite }: Changes, search: string): Changes {
  if (search === '') return { changes, composite };
  const wanted = plain(search);
  const matches = (field: FieldChange): boolean => searchableText(field).includes(wanted);
  return {
    changes: changes.flatMap((change) => {
      if (includesText(`${change.kind} ${change.resource}`, search)) return change;
      const { predecessor } = change;
      const fields = (predecessor ?? change).fields.filter(matches);
      if (fields.length === 0) return [];
      return predecessor ? { ...change, predecessor: { ...predecessor, fields } } : { ...change, fields };
    }),
    composite: composite.filter(matches),
  };
}

/** Whether a value is shown in quotes is not something that the reader should have to guess. */
const plain = (text: string): string => text.toLowerCase().replaceAll(/["'\\]/g, '');

/** A search goes through every XR of a check, again with each letter that is typed. */
const searchableTexts = new WeakMap<FieldChange, string>();

function searchableText(field: FieldChange): string {
  let text = searchableTexts.get(field);
  if (text === undefined) {
    const { path, before, after } = field;
    const lines = [before, after].flatMap((value) => (value === undefined ? [] : fieldLines(`${path}:`, value, path)));
    text = plain(lines.flatMap(spellingsOf).join('\n'));
    searchableTexts.set(field, text);
  }
  return text;
}

/** A line under its whole path. People also leave out the items of lists, and put a dot before any key. */
function spellingsOf(line: YamlLine): string[] {
  if (line.path === undefined) return [textOf(line)];
  const dotted = line.path.replaceAll(/\[(?:\d+|[^\]]*=[^\]]*)\]/g, '').replaceAll(/\[([^\]]*)\]/g, '.$1');
  const inList = line.indent.includes('-') ? [textOf(line)] : [];
  return [...[...new Set([line.path, dotted])].map((path) => `${path}: ${line.value}`), ...inList];
}
