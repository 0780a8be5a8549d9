import { own } from '../../../manifests/json.ts';
import { GoError } from '../../go/errors.ts';
import { show, sprint, sprintf, sprintln } from '../../go/format.ts';
import { define, type FunctionTable, type GoFunction } from '../../go/function.ts';
import { isTrue } from '../../go/truth.ts';
import { int, typeOf, type Value } from '../../go/value.ts';
import type { Call } from '../compiler/calls.ts';
import type { Result } from '../runtime/frame.ts';
import { spell } from '../syntax/ast.ts';
import { equal, less } from './comparison.ts';
import { escapeHtml, escapeJavaScript, escapeQuery } from './escapers.ts';
import { index, lengthOf, slice } from './indexing.ts';

const NO_VALUE = '<no value>';

/** A result as an action prints it. */
export function showResult(result: Result): string {
  return show(result ?? NO_VALUE);
}

function escaper(escapeBytes: (bytes: string) => string): GoFunction {
  return define(['...any'], (values) => escapeBytes(sprint(values.map((value) => value ?? NO_VALUE))));
}

function lessOrEqual(left: Value, right: Value): boolean {
  return less(left, right) || equal(left, right);
}

const builtins: FunctionTable = {
  not: define(['any'], (value) => !isTrue(value)),
  eq: define(['any', '...any'], (left, candidates) => {
    if (candidates.length === 0) throw new GoError('missing argument for comparison');
    return candidates.some((right) => equal(left, right));
  }),
  ne: define(['any', 'any'], (left, right) => !equal(left, right)),
  lt: define(['any', 'any'], less),
  le: define(['any', 'any'], lessOrEqual),
  gt: define(['any', 'any'], (left, right) => !lessOrEqual(left, right)),
  ge: define(['any', 'any'], (left, right) => !less(left, right)),
  len: define(['reflect.Value'], (subject) => int(lengthOf(subject))),
  index: define(['any', '...any'], index),
  slice: define(['any', '...any'], slice),
  print: define(['...any'], sprint),
  println: define(['...any'], sprintln),
  printf: define(['string', '...any'], sprintf),
  html: escaper(escapeHtml),
  js: escaper(escapeJavaScript),
  urlquery: escaper(escapeQuery),
};

export const builtinNames = (): string[] => ['and', 'or', 'call', ...Object.keys(builtins)];

export function isBuiltin(name: string): boolean {
  return name === 'and' || name === 'or' || name === 'call' || Object.hasOwn(builtins, name);
}

/** Any built-in but `and` and `or`, which are not given evaluated arguments. */
export function builtinFor(name: string, call: Call): GoFunction {
  return own(builtins, name) ?? callBuiltin(call);
}

/** No value here is a function, so `call` can only fail. It names its first argument as that was written. */
function callBuiltin({ written: [first] }: Call): GoFunction {
  return define(['any', '...any'], (callee) => {
    if (callee === null) throw new GoError('call of nil');
    const pipedName = typeof callee === 'string' ? callee : `<${typeOf(callee)} Value>`;
    throw new GoError(`non-function ${first ? spell(first.operand) : pipedName} of type ${typeOf(callee)}`);
  });
}
