import { UnsupportedError } from '../../../support/errors.ts';
import type { Match } from '../../go/regexp.ts';
import { fail } from '../errors.ts';
import { concatenate } from '../runtime/text.ts';
import { asText, type Value } from '../runtime/values.ts';
import { intArgument, type Members, native } from './native.ts';
import { compilePattern, type Pattern } from './regex-engine.ts';

export function regex(): Members {
  const search = onText([], (text, pattern) => pattern.test(text));
  return {
    // Neither of these is anchored.
    match: search,
    search,
    compile: native(['pattern'], ([source]) => compilePattern(asText(source), '') !== undefined),
    findall: onText([], (text, pattern) => pattern.matches(text).map(found)),
    replace: onText(['replace', 'count?'], (text, pattern, [replacement, count]) =>
      replace(text, pattern, asText(replacement), limitOf(count)),
    ),
    split: onText(['maxsplit?'], (text, pattern, [count]) => split(text, pattern, limitOf(count))),
  };
}

function onText(parameters: readonly string[], apply: (text: string, pattern: Pattern, rest: Value[]) => Value): Value {
  return native(['string', 'pattern', ...parameters], ([text, source, ...rest]) => {
    const pattern =
      compilePattern(asText(source), asText(text)) ?? fail(`invalid regular expression: ${asText(source)}`);
    return apply(asText(text), pattern, rest);
  });
}

function limitOf(count: Value = 0): number | undefined {
  return intArgument(count) > 0 ? Number(count) : undefined;
}

/** The groups if there are two or more. With only one, KCL gives the whole match. */
function found({ groups }: Match): Value {
  if (groups.length < 3) return groups[0];
  return groups.slice(1).map((group) => group ?? fail('regex.findall: a group took no part in the match'));
}

function replace(text: string, pattern: Pattern, replacement: string, limit: number | undefined): string {
  let replaced = '';
  let copied = 0;
  for (const { start, end, groups, named } of pattern.matches(text).slice(0, limit)) {
    const expanded = replacement.replace(/\$(?:\$|(\w+)|\{(\w+)\})/g, (_, bare?: string, braced?: string) => {
      const name = bare ?? braced;
      if (name === undefined) return '$';
      return (/^\d+$/.test(name) ? groups[Number(name)] : named(name)) ?? '';
    });
    replaced = concatenate(replaced, text.slice(copied, start) + expanded);
    copied = end;
  }
  return replaced + text.slice(copied);
}

/** With a limit, KCL keeps that many pieces and drops the rest of the text. */
function split(text: string, pattern: Pattern, limit: number | undefined): string[] {
  const matches = pattern.matches(text);
  if (matches.some(({ start, end }) => start === end)) {
    throw new UnsupportedError(
      'regex.split is not supported with a pattern that matches empty text: KCL never returns',
    );
  }
  const starts = [0, ...matches.map(({ end }) => end)];
  return starts.map((start, position) => text.slice(start, matches[position]?.start)).slice(0, limit);
}
