import { quotedIn } from '../../../diagnostics/mocks/hints.ts';
import { walk } from '../../../functions/paths.ts';
import { isObject, type Json, type JsonObject, stringAt } from '../../../manifests/json.ts';
import { groupBy } from '../../../support/group-by.ts';

/*
 * A rough reading of code in any language: which names and constants meet on a line, directly or through variables.
 * It only suggests what to try. A wrong guess costs one trial, and a missed one leaves code unreached, which is reported.
 */

/** A line of code, a patch or a validation rule. */
export interface Statement {
  readonly text: string;
  /** Only for a line of a template or program is it known whether it ran. */
  readonly isLine: boolean;
  /** The text, followed by the definitions of the variables in it. */
  readonly expanded: readonly string[];
}

export const ASSIGNMENT = /(\$\w+)\s*:?=(?!=)|^(\w+)\s*(?::[^=]+)?=(?!=)|\bfor\s+(?:\w+,\s*)?(\w+)\s+in\b/g;
const NAME = /(?<![\w."'])\$?[A-Za-z_]\w*/g;
const MAX_DEFINITION_LINES = 60;
const MAX_DEFINITIONS = 12;
const MAX_DEFINITIONS_BEHIND = 40;

/** In the order of the code. `sources` are the texts of the files that it is read from. */
export function statementsIn(documents: readonly JsonObject[], sources: readonly string[]): Statement[] {
  const pieces = documents.flatMap(codeIn);
  const whole = new Set(pieces.filter((code) => !code.includes('\n')));
  const lines = [...pieces, ...sources]
    .flatMap((code) => code.split('\n'))
    .map((line) => line.trim())
    .filter((line) => line !== '' && !/^#(?!.*\{\{)/.test(line));
  const definitions = definitionsAmong(lines);
  return lines.map((text) => ({
    text,
    isLine: !whole.has(text),
    expanded: expand(text, definitions, MAX_DEFINITIONS),
  }));
}

/** Gives the lines that make the variables in some code, further back than a statement has them. */
export function definingLinesIn(statements: readonly Statement[]): (code: string) => string[] {
  const definitions = definitionsAmong(statements.map(({ text }) => text));
  return (code) => expand(code, definitions, MAX_DEFINITIONS_BEHIND).flatMap((text) => text.split('\n'));
}

type Assignments = ReadonlyMap<string | undefined, readonly { readonly text: string }[]>;

function definitionsAmong(lines: readonly string[]): Assignments {
  const assignments = lines.flatMap((line, index) =>
    [...line.matchAll(ASSIGNMENT)].map(([, go, kcl, loop]) => ({
      name: go ?? kcl ?? loop,
      text: wholeFrom(lines, index),
    })),
  );
  return groupBy(assignments, ({ name }) => name);
}

function expand(code: string, definitions: Assignments, limit: number): string[] {
  const expanded = new Set([code]);
  for (const known of expanded) {
    if (expanded.size >= limit) break;
    for (const name of known.match(NAME) ?? [])
      for (const { text } of definitions.get(name) ?? []) if (expanded.size < limit) expanded.add(text);
  }
  return [...expanded];
}

/** A patch becomes one line, with what it reads and the values that its transforms look for. */
function codeIn(document: JsonObject): string[] {
  return [...walk(document.spec ?? null)].flatMap(([path, value]) => {
    if (isObject(value) && (value.fromFieldPath !== undefined || value.combine !== undefined))
      return describePatch(value);
    if (typeof value !== 'string' || path.at(-1) === 'description') return [];
    return /^(rule|condition|expression)$/.test(String(path.at(-1))) || /\n|\{\{|option\(/.test(value) ? value : [];
  });
}

function describePatch(patch: JsonObject): string {
  const parts = [...walk(patch)].flatMap(([path, value]): Json[] => {
    if (path.at(-2) === 'map')
      return [`if ${JSON.stringify(path.at(-1))} then ${JSON.stringify(value).replaceAll('"', '')}`];
    if (/^(literal|regexp)$/.test(String(path.at(-1)))) return [`if ${JSON.stringify(value)}`];
    if (/^(trim|search)$/.test(String(path.at(-1)))) return [`${path.at(-1)} ${JSON.stringify(value)}`];
    return typeof value === 'object' || path.at(-1) === 'toFieldPath' ? [] : [value];
  });
  return `${parts.map((part) => (typeof part === 'string' ? part : JSON.stringify(part))).join(' ')} > ${stringAt(patch, 'toFieldPath').replaceAll(/\W/g, '_')}`;
}

/** A definition goes on for as long as a bracket is open. */
export function wholeFrom(lines: readonly string[], start: number): string {
  let depth = 0;
  const rest = lines.slice(start, start + MAX_DEFINITION_LINES);
  const last = rest.findIndex((line) => {
    depth += (line.match(/[([{]/g)?.length ?? 0) - (line.match(/[)\]}]/g)?.length ?? 0);
    return depth <= 0;
  });
  return rest.slice(0, last < 0 ? undefined : last + 1).join('\n');
}

const LOOKS_UP = /\b(get|index|hasKey|has|dig|pluck|in|eq|ne)\b|[=!]=|\w\[[a-z_]/;

/** The statement's own come first, and then those that its variables are compared with or looked up by. */
export function textsIn({ expanded }: Statement): string[] {
  return [...new Set(expanded.filter((text, index) => index === 0 || LOOKS_UP.test(text)).flatMap(quotedIn))];
}

export const readsName = ({ expanded }: Statement): boolean =>
  expanded.some((code) => /metadata\??\.name\b/.test(code));

export function numbersIn({ expanded }: Statement): number[] {
  return [...new Set(expanded.flatMap((text) => text.match(/(?<![\w.$-])\d+(\.\d+)?(?![\w-])/g) ?? []).map(Number))];
}
