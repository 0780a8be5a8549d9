import { groupBy } from '../../../support/group-by.ts';
import { ASSIGNMENT, type Statement, wholeFrom } from './statements.ts';

/** The code that gives each variable its value, if one line does, or its copies, and nothing else. */
export type Definitions = ReadonlyMap<string, string>;

export interface Scopes {
  readonly outermost: Definitions;
  /** Those that hold in loops and lambdas too, with the parameters that are always given the same. */
  readonly anywhere: Definitions;
}

const LOOP_VARIABLE = /(\$\w+)\s*,\s*\$\w+\s*:?=|\b(?:for|all|any|map|filter)\s+(\w+)(?:\s*,\s*(\w+))?\s+in\b/g;
const LAMBDA = /^(?:(\w+)\s*=\s*)?(.*?)\blambda\b(.*)/;
const DEFINITION = /^(?:\{\{-?\s*(\$\w+)\s*:=\s*((?:(?!\}\}).)*?)\s*-?\}\}|(\w+)\s*=\s*([^=].*[^,\\]))$/;
const CHANGES_A_MAP = /(?:\{\{-?|[(|=])\s*(?:set|unset|merge\w*|mustMerge\w*)\s+\(?([^\s)]*)/g;
const NEW_MAP = /^(dict|deepCopy|mustDeepCopy)\b/;

const uncommented = (line: string): string => line.replace(/\s+#[^"'{}]*$/, '');

/** Nothing if a template changes a map that may be a part of the XR, as it may then reach that by any name. */
export function definitionsIn(statements: readonly Statement[]): Scopes | undefined {
  // Several steps mostly start with the same definitions.
  const lines = [...new Set(statements.map(({ text }) => text))];
  const changed = lines.flatMap((line) => [...line.matchAll(CHANGES_A_MAP)].map(([, target = '']) => target));
  const writes = lines.flatMap((line) => [
    ...[...line.matchAll(ASSIGNMENT)].map(([, go, kcl, loop]) => go ?? kcl ?? loop),
    /^(\w+)(?:[.[].*?)?\s*[-+|*]?=(?!=)/.exec(uncommented(line).replace(DEFINITION, ''))?.[1],
  ]);
  const counts = groupBy(writes, (name) => name);
  const definitions = new Map(
    lines.flatMap((line) => {
      const [, go, goCode, name = go, code = goCode] = DEFINITION.exec(uncommented(line)) ?? [];
      const isWhole = code !== undefined && wholeFrom([code, ''], 0) === code;
      return name !== undefined && isWhole && counts.get(name)?.length === 1 ? [[name, code] as const] : [];
    }),
  );
  if (!changed.every((target) => NEW_MAP.test(definitions.get(target) ?? target))) return undefined;
  for (const target of changed) definitions.delete(target);
  return { outermost: definitions, anywhere: everywhere(definitions, new Set(writes), lines) };
}

function everywhere(outermost: Definitions, written: ReadonlySet<unknown>, lines: readonly string[]): Definitions {
  const meanings = new Map<string, Set<string | undefined>>();
  const add = (name: string, code: string | undefined): void => {
    const known = meanings.get(name) ?? new Set(written.has(name) ? [outermost.get(name)] : []);
    meanings.set(name, code === name ? known : known.add(code));
  };
  for (const line of lines) {
    for (const [, ...names] of line.matchAll(LOOP_VARIABLE)) for (const name of names) if (name) add(name, undefined);
    const [, lambda, before, rest] = LAMBDA.exec(uncommented(line)) ?? [];
    if (rest === undefined) continue;
    // Its parameters go on in lines that do not show what they are.
    if (!/\{$|\}[,)\]]*$|\}\(.*\)$/.test(rest)) return new Map();
    const calls =
      lambda !== undefined && before === '' && !/\blambda\b/.test(rest) ? callsOf(lambda, line, lines) : [[]];
    const parameters = [...rest.matchAll(/(?:^|,|\blambda\b)\s*(\w+)/g)].map(([, name = '']) => name);
    for (const [index, name] of parameters.entries()) for (const given of calls) add(name, given[index]);
  }
  const definitions = new Map(outermost);
  for (const [name, [code, ...others]] of meanings) {
    if (code === undefined || others.length > 0) definitions.delete(name);
    else definitions.set(name, code);
  }
  return definitions;
}

/** The arguments at each mention of a lambda. There are none unless they are all plain names and fields. */
function callsOf(lambda: string, definition: string, lines: readonly string[]): string[][] {
  const mention = new RegExp(String.raw`\b${lambda}\b(?:\(([\w.?, ]*)\))?`, 'g');
  const calls = lines
    .filter((line) => line !== definition && line.includes(lambda))
    .flatMap((line) =>
      [...line.matchAll(mention)].map(([, given]) => given?.split(',').map((each) => each.trim()) ?? []),
    );
  return calls.length > 0 ? calls : [[]];
}
