import type { Statement } from './statements.ts';

/** Turns a text into one that some code would alter. */
export type Marking = (text: string) => string;

/** A function of Sprig or KCL, or a field of a string transform, with the quoted text that it looks for. */
const TRIMS = /\b(?:trim(?:Prefix|Suffix|All)?|remove(?:pre|suf)fix|[lr]?strip)[ (]+(["'`])(.+?)\1/g;
const REPLACES = /\b(?:replace|search|r?split(?:List)?)[ (]+(["'`])(.+?)\1/g;
const REPLACES_BY_PATTERN = /regexReplaceAll|regex\.replace/i;
/** What a pattern that cleans up a name commonly removes. */
const SEPARATORS = ['.', '_', '-'];
const MAX_MARKINGS = 8;

/** Code that trims, replaces or splits leaves plain text as it is. These put in what it looks for. */
export function markingsFor(statements: readonly Statement[]): Marking[] {
  const code = statements.map(({ text }) => text).join('\n');
  const operandsOf = (call: RegExp): string[] => [...code.matchAll(call)].flatMap(([, , operand]) => operand ?? []);
  const atEnds = new Set(operandsOf(TRIMS));
  const within = new Set([...operandsOf(REPLACES), ...(REPLACES_BY_PATTERN.test(code) ? SEPARATORS : [])]);
  return [
    ...[...atEnds].flatMap((part): Marking[] => [(text) => part + text, (text) => text + part]),
    ...[...within].map(
      (part): Marking =>
        (text) =>
          text + part + text,
    ),
  ].slice(0, MAX_MARKINGS);
}
