import { UnsupportedError } from '../../../support/errors.ts';
import { fail } from '../errors.ts';
import { spend, spendInBulk } from '../runtime/limits.ts';
import type { Run } from '../runtime/run.ts';
import { Callable, type Int, isInt, typeName, type Value } from '../runtime/values.ts';

/** What a system module, or the set of builtins, holds. */
export type Members = Readonly<Record<string, Value>>;

/**
 * A library function. `parameters` names them in order, with `?` after each that may be left out. `apply` gets the
 * arguments in that order, whether they were given by position or by name. Without `parameters`, it takes anything.
 */
export function native(parameters: readonly string[], apply: (args: Value[], run: Run) => Value): Callable {
  const names = parameters.map((parameter) => parameter.replace('?', ''));
  return new Callable((args, keywords, run) => {
    const given = args.length;
    spend(1);
    if (keywords && names.length > 0) refuseUnknown(keywords, names);
    for (const [position, name] of names.entries()) {
      if (keywords?.has(name)) args[position] = keywords.get(name);
      else if (position >= given && !parameters[position]?.endsWith('?'))
        fail(`missing the required argument '${name}'`);
      const argument = args[position];
      if (typeof argument === 'string' || Array.isArray(argument)) spendInBulk(argument.length);
    }
    return apply(args, run);
  });
}

function refuseUnknown(keywords: ReadonlyMap<string, Value>, names: readonly string[]): void {
  const unknown = [...keywords.keys()].find((keyword) => !names.includes(keyword));
  if (unknown !== undefined) fail(`got an unexpected keyword argument '${unknown}'`);
}

/** A function that KCL has, but that would reach outside the run. */
export function unavailable(name: string, reason: string): Callable {
  return new Callable(() => {
    throw new UnsupportedError(`KCL's ${name} is not supported: ${reason}`);
  });
}

export function intArgument(value: Value): Int {
  return isInt(value) ? value : fail(`expected an int, got ${typeName(value)}`);
}

export function listArgument(value: Value): Value[] {
  return Array.isArray(value) ? value : fail(`expected a list, got ${typeName(value)}`);
}
