import { UnsupportedError } from '../../../support/errors.ts';
import { isValidUtf8, toBytes, toText } from '../../go/bytes.ts';
import { explaining, recovering } from '../../go/errors.ts';
import { define, type FunctionTable } from '../../go/function.ts';
import { compileRegexp, type GoRegexp, quoteMeta } from '../../go/regexp.ts';
import { quote } from '../../go/strconv-quote.ts';
import { stringSlice } from './convert.ts';
import { mustName } from './must-forms.ts';

export const regexFunctions: FunctionTable = {
  regexQuoteMeta: define(['string'], quoteMeta),
  regexMatch: define(['string', 'string'], (pattern, text) =>
    recovering(
      () => compile(pattern).test(toText(text)),
      () => false,
    ),
  ),
  mustRegexMatch: define(['string', 'string'], (pattern, text) => compile(pattern).test(toText(text))),
  ...searchFunctions(compileOrPanic),
  ...Object.fromEntries(Object.entries(searchFunctions(compile)).map(([name, search]) => [mustName(name), search])),
};

function searchFunctions(regexpFor: (pattern: string) => GoRegexp): FunctionTable {
  return {
    regexFind: define(['string', 'string'], (pattern, text) => toBytes(regexpFor(pattern).find(exactText(text)) ?? '')),
    regexFindAll: define(['string', 'string', 'int'], (pattern, text, limit) => {
      const matches = regexpFor(pattern).findAll(exactText(text), limit);
      return stringSlice(matches.length === 0 ? null : matches.map(toBytes));
    }),
    regexReplaceAll: define(['string', 'string', 'string'], (pattern, text, replacement) =>
      toBytes(regexpFor(pattern).replaceAll(exactText(text), exactText(replacement))),
    ),
    regexReplaceAllLiteral: define(['string', 'string', 'string'], (pattern, text, replacement) =>
      toBytes(regexpFor(pattern).replaceAllLiteral(exactText(text), exactText(replacement))),
    ),
    regexSplit: define(['string', 'string', 'int'], (pattern, text, limit) => {
      const pieces = regexpFor(pattern).split(exactText(text), limit);
      return stringSlice(limit === 0 ? null : pieces.map(toBytes));
    }),
  };
}

function compile(pattern: string): GoRegexp {
  return compileRegexp(exactText(pattern));
}

/** The panic of Go's `regexp.MustCompile`, which, despite the name, is what the functions without `must` call. */
function compileOrPanic(pattern: string): GoRegexp {
  const quoted = /[\0-\x08\n-\x1f\x7f`]/.test(pattern) ? quote(pattern) : `\`${pattern}\``;
  return explaining(`regexp: Compile(${quoted})`, () => compile(pattern));
}

function exactText(bytes: string): string {
  if (!isValidUtf8(bytes))
    throw new UnsupportedError('regular expressions on text that is not UTF-8 are not supported');
  return toText(bytes);
}
