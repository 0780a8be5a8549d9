import type { Schema } from '../../../apiserver/schema.ts';
import { startsWith } from '../../../functions/paths.ts';
import { jsonEqual } from '../../../manifests/json.ts';
import { groupBy } from '../../../support/group-by.ts';
import type { Edit } from '../xrs/candidate.ts';
import { edgesOf, type Field, nameOfField, specFieldsOf, valuesOf } from '../xrs/fields.ts';
import { listOf } from '../xrs/samples.ts';
import { documentsFor } from './encoded.ts';
import { numbersIn, type Statement, textsIn } from './statements.ts';

/** A statement whose result may depend on the XR or on a provider. */
export interface Site {
  readonly statement: Statement;
  /** 0 if the change edits it or a variable of it. Otherwise the number of statements until the next such one. */
  readonly distance: number;
}

const DECIDES =
  /\b(if|elif|with|range|for|in|or|and|assert|ternary|index|get|hasKey|has|pluck|eq|ne|lt|le|gt|ge|until)\b|[=!<>]=|\w\[[a-z_]/;
/** Words of the request's own structure, which are neither fields to vary nor values to try. */
const STRUCTURE =
  /^(spec|status|metadata|labels|annotations|atProvider|resources?|observed|composite|params|oxr|ocds|Resource|Ready|True)$/;
const COMPARES = /\b(eq|ne|hasPrefix|hasSuffix|contains|regexMatch|startswith|endswith|match)\b|[=!]=/;
/** The annotations of Crossplane and KCL, and API versions. */
const MACHINERY = /crossplane\.io\/|krm\.kcl\.dev\/|\.\w+\/v\d\w*$/;
const COUNTS = /\b(len|size)\b/;
const RESHAPES_TEXT = /\b(lower|upper|title|trunc|substr|abbrev|(kebab|snake|camel)case|ToLower|ToUpper)\b|\[\d*:\d+\]/;
const QUOTES_TEXT = /\|\s*(s?quote|toJson)\b|\(s?quote |[:-] ["']\{\{/;
/** Without its quotes, YAML reads this text as a number. */
const LIKE_A_NUMBER = '1234';
/** The colon that ends it does not make a key of its last word. */
const KCL_CONDITION = /^((?:if|elif)\b[^:]*):/;
const MAX_FIELDS = 4;
const MAX_COMBINATIONS = 32;

/** Those nearest to a change come first. */
export function sitesOf(before: readonly Statement[], after: readonly Statement[]): Site[] {
  const sitesIn = (own: readonly Statement[], other: readonly Statement[]): Site[] => {
    const counts = groupBy(other, ({ text }) => text);
    const definitions = new Set(other.flatMap(({ expanded }) => expanded));
    const ownCounts = groupBy(own, ({ text }) => text);
    let distance = own.length;
    return own
      .toReversed()
      .flatMap((statement) => {
        const isChanged =
          counts.get(statement.text)?.length !== ownCounts.get(statement.text)?.length ||
          statement.expanded.some((text) => !definitions.has(text));
        distance = isChanged ? 0 : distance + 1;
        return isChanged || DECIDES.test(statement.text) ? [{ statement, distance }] : [];
      })
      .reverse();
  };
  const sites = [...sitesIn(before, after), ...sitesIn(after, before)].sort(
    (left, right) => left.distance - right.distance,
  );
  return [...groupBy(sites, ({ statement }) => statement.expanded.join('\n')).values()].flatMap(
    ([first]) => first ?? [],
  );
}

export const reshapesText = ({ statement }: Site): boolean => RESHAPES_TEXT.test(statement.text);

/** Each move sets the fields that a site reads to one combination of their values. */
export function movesAt({ statement, distance }: Site, known: readonly Field[]): Edit[][] {
  const fields = fieldsReadBy(statement, known);
  const isName = (text: string): boolean => known.some(({ path }) => path.includes(text));
  const decides = statement.expanded.some((text) => DECIDES.test(text));
  const hints = {
    texts: decides
      ? textsIn(statement).filter(
          (text) =>
            /^\S+$/.test(text) &&
            !/[{}]|%[svd]/.test(text) &&
            !isName(text) &&
            !STRUCTURE.test(text) &&
            !MACHINERY.test(text),
        )
      : distance === 0 && QUOTES_TEXT.test(statement.text)
        ? [LIKE_A_NUMBER]
        : [],
    numbers: decides || distance === 0 ? numbersIn(statement) : [],
    isChanged: distance === 0,
  };
  const documents = documentsFor(statement, hints.texts);
  const documentsAt = ({ path, schema, items }: Field): string[] => {
    if (items || (schema && (schema.type !== 'string' || schema.enum.length > 0))) return [];
    // A mock's connection details are in plain text, and are encoded for it.
    return path[2] === 'connectionDetails' ? documentsFor(statement, hints.texts, { isEncodedLater: true }) : documents;
  };
  const choices = fields
    .map((field) => [...documentsAt(field), ...valuesOf(field, hints)].map((value) => ({ path: field.path, value })))
    .filter((edits) => edits.length > 0);
  const singles = choices.flat().flatMap((edit) => [[edit], ...(distance === 0 ? besideAnotherItem(edit, known) : [])]);
  if (choices.length < 2 || !DECIDES.test(statement.text)) return singles;
  const combinations = choices.reduce<Edit[][]>(
    (moves, edits) => moves.flatMap((move) => edits.map((edit) => [...move, edit])),
    [[]],
  );
  // Those with the most promising value of every field come first.
  const rankOf = (move: readonly Edit[]): number =>
    move.reduce((sum, edit, index) => sum + (choices[index]?.indexOf(edit) ?? 0), 0);
  const first = combinations.sort((left, right) => rankOf(left) - rankOf(right)).slice(0, MAX_COMBINATIONS);
  return combinations.length > MAX_COMBINATIONS || distance === 0 ? [...first, ...singles] : first;
}

/** A list with items that differ tells "any" from "all". */
function besideAnotherItem(edit: Edit, known: readonly Field[]): Edit[][] {
  const list = edit.path.includes(0)
    ? known.find(({ path }) => jsonEqual(path, edit.path.slice(0, edit.path.lastIndexOf(0))))
    : undefined;
  return list ? [[{ path: list.path, value: listOf(list.schema, nameOfField(list), 2) }, edit]] : [];
}

/** Of several fields with one name, those count whose parents are named too. A field hides its parents, but for a list that is counted. */
export function fieldsReadBy(statement: Statement, known: readonly Field[]): Field[] {
  // A claim's name and namespace reach its XR in these ways.
  const expanded = statement.expanded.map((text) =>
    text.replaceAll(/crossplane\.io\/claim-|claimRef\??\./g, 'metadata.').replace(KCL_CONDITION, '$1 '),
  );
  // A key that is written is not read, but a KCL attribute whose type lists its values tests what it is given.
  const wordsOf = expanded.map(
    (text) => new Set(text.match(/(?<=[."'` [(]|^)[\w-]+(?!\w|\s*[:=](?!=| "[^"]*" \| "))/g)),
  );
  const placeOf = (name: string | number): number =>
    typeof name === 'number'
      ? 0
      : expanded.findIndex((text, index) => (/^\w+$/.test(name) ? wordsOf[index]?.has(name) : text.includes(name)));
  // Nearly every line uses the XR's name, but few decide by it.
  const isCompared = COMPARES.test(expanded[0] ?? '');
  const unnamed = ({ path }: Field): number => path.slice(1).filter((name) => placeOf(name) < 0).length;
  const named = known.filter(
    (field) =>
      placeOf(nameOfField(field)) >= 0 &&
      (field.path[0] !== 'metadata' || (placeOf('metadata') >= 0 && (field.path.length > 2 || isCompared))),
  );
  const likeliest = [...groupBy(named, (field) => `${field.path[0]} ${nameOfField(field)}`).values()].flatMap(
    (namesakes) => {
      const least = Math.min(...namesakes.map(unnamed));
      return namesakes.filter((field) => unnamed(field) === least);
    },
  );
  const isParent = ({ path }: Field): boolean =>
    likeliest.some((other) => other.path.length > path.length && startsWith(other.path, path));
  return likeliest
    .filter((field) => !isParent(field) || (field.schema?.type === 'array' && COUNTS.test(statement.text)))
    .sort((left, right) => placeOf(nameOfField(left)) - placeOf(nameOfField(right)) || unnamed(left) - unnamed(right))
    .slice(0, MAX_FIELDS);
}

/** For each field that two versions of an XRD constrain differently, the edges of what the first admits. */
export function movesAcross(before: Schema, after: Schema): Edit[][] {
  const constraintsOf = (schema: Schema | undefined): string =>
    JSON.stringify(schema ?? null, (key, value: unknown) =>
      /^(properties|default.*|has[A-Z].*|required)$/.test(key) ? undefined : value,
    );
  const later = new Map(specFieldsOf(after).map((field) => [field.path.join(), field]));
  return specFieldsOf(before).flatMap((field) => {
    const now = later.get(field.path.join());
    const isSame = now?.isOptional === field.isOptional && constraintsOf(now.schema) === constraintsOf(field.schema);
    // A newly required field may lie within an optional object.
    const isStricter = now?.schema?.required.some((name) => !field.schema?.required.includes(name));
    if (isSame && !isStricter) return [];
    // A field that is removed is dropped whatever its spelling.
    const values = now ? edgesOf(field, now.schema) : valuesOf(field, { texts: [], numbers: [] });
    return values.map((value) => [{ path: field.path, value }]);
  });
}
