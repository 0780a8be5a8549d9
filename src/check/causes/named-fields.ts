import type { Settlement } from '../../engine/settle/settle.ts';
import { walk } from '../../functions/paths.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import { isList, isObject, type Json, valueAt } from '../../manifests/json.ts';
import { MASK, type Masker } from '../../secrets/masker.ts';
import { secretsBySchema } from '../../secrets/schemas.ts';
import type { Path } from '../../support/location.ts';
import { remembered } from '../../support/remembered.ts';
import type { Plan } from '../plan.ts';
import { editedFile, type Hunk } from './hunks.ts';
import type { NamedField } from './suspects.ts';

const MAX_FIELDS = 12;
/** In a longer hunk, no few fields tell what happens. */
const MAX_LINES = 30;

/** The last name of a chain such as `$xr.spec.size`, or one that is looked up as text. A longer word may hold dots. */
const FIELD = /\.([A-Za-z_]\w*)(?![\w/-]|\??\.\w)|(?:\b(?:index|dig|get|hasKey)\b[^|)}]*|\[)["'](\w+)["']/g;
const DEFINITION = /(\$\w+) *:?=(?!=)|^\s*(\w+) *=(?!=)/g;
/** The entries of `{region = s.region, days = _days}` share a line, and have nothing to do with each other. */
const BETWEEN_ENTRIES = /,(?= *["\w.]+ *[=:](?!=))/;
const WORD = /(?<![.\w])\$?\w+/g;

/** A line or an entry that names some field, and its place among those of its file. */
type Passage = readonly [place: number, text: string];
type ByWord = ReadonlyMap<string, readonly Passage[]>;

/** The passages that define each variable, and those that have each word. */
interface Index {
  readonly definitions: ByWord;
  readonly uses: ByWord;
}

const byHunk = new WeakMap<Hunk, ReadonlySet<string>>();
const byFile = new WeakMap<readonly string[], Index>();

/** The names of the fields that a hunk reads: itself, through the variables that it uses, or where its own are used. */
export function fieldNamesIn(plan: Plan, hunk: Hunk): ReadonlySet<string> {
  return remembered(byHunk, hunk, () => {
    const lines = (['base', 'head'] as const).flatMap((side) => {
      const all = editedFile(plan, hunk.file)[side] ?? [];
      const own = all.slice(hunk[side].start, hunk[side].end);
      if (own.length === 0 || own.length > MAX_LINES) return [];
      const { definitions, uses } = remembered(byFile, all, indexOf);
      return [...own, ...found(own.flatMap(wordsIn), definitions), ...found(own.flatMap(variablesDefinedBy), uses)];
    });
    return new Set(
      lines.flatMap((line) => [...line.matchAll(FIELD)].map(([, chained, quoted = '']) => chained ?? quoted)),
    );
  });
}

function indexOf(lines: readonly string[]): Index {
  const byWord = (texts: readonly string[], wordsOf: (text: string) => string[]): ByWord => {
    const index = new Map<string, Passage[]>();
    for (const passage of texts.entries())
      for (const word of passage[1].search(FIELD) < 0 ? [] : wordsOf(passage[1]))
        remembered(index, word, () => []).push(passage);
    return index;
  };
  const entries = lines.flatMap((line) => line.split(BETWEEN_ENTRIES));
  return { definitions: byWord(lines, variablesDefinedBy), uses: byWord(entries, wordsIn) };
}

/** In the order of the file. */
function found(words: readonly string[], index: ByWord): string[] {
  const passages = new Set([...new Set(words)].flatMap((word) => index.get(word) ?? []));
  return [...passages].sort(([left], [right]) => left - right).map(([, text]) => text);
}

const wordsIn = (line: string): string[] => line.match(WORD) ?? [];

/** KCL writes a key as it does a variable, so only its private names count. */
const variablesDefinedBy = (line: string): string[] =>
  [...line.matchAll(DEFINITION)].flatMap(
    ([, ofTemplate, ofKcl]) => ofTemplate ?? (ofKcl?.startsWith('_') ? ofKcl : []),
  );

export function fieldsNamedBy(
  plan: Plan,
  hunks: readonly Hunk[],
  { given, live }: Settlement,
  masker: () => Masker,
): NamedField[] {
  const xr = live.object;
  const names = hunks.map((hunk) => fieldNamesIn(plan, hunk)).filter(({ size }) => size > 0);
  const isNamed = ([path, value]: readonly [Path, Json]): boolean =>
    isShort(value) && path.every((key) => typeof key === 'string') && names.some((set) => set.has(String(path.at(-1))));
  if (names.length === 0 || ![...walk(xr.spec ?? null, ['spec'])].some(isNamed)) return [];
  // The masker passes over a short secret's copies, which here would be the field itself.
  const passwords = [...(given.definition?.schemas.values() ?? [])].flatMap((schema) => secretsBySchema(xr, schema));
  const shown = (value: Json): Json =>
    isList(value) ? value.map(shown) : typeof value !== 'object' && passwords.includes(String(value)) ? MASK : value;
  // A value may be secret by the name of its field, so the whole XR is masked first.
  return [...walk(valueAt(masker().json(xr), 'spec') ?? null, ['spec'])]
    .filter(isNamed)
    .slice(0, MAX_FIELDS)
    .map(([path, value]) => ({ name: String(path.at(-1)), path: formatFieldPath(path), value: shown(value) }));
}

const isShort = (value: Json): boolean =>
  !isObject(value) && JSON.stringify(value).length <= (isList(value) ? 60 : 120);
