import { toText } from '../languages/go/bytes.ts';
import { GoError } from '../languages/go/errors.ts';
import { compileRegexp } from '../languages/go/regexp.ts';
import type { Path } from '../support/location.ts';
import { Fatal } from './fatal.ts';

export type KeyMatcher = (key: string) => boolean;

/** Matches resource keys with a Go regular expression. A bad one is a `Fatal` that starts with `failure`. */
export function keyMatcher(pattern: string, failure: string, path: Path): KeyMatcher {
  // Most patterns are plain names, which need not load a regular expression engine.
  const name = /^\^([\w-]*)\$$/.exec(pattern)?.[1];
  if (name !== undefined) return (key) => key === name;
  try {
    const regexp = compileRegexp(pattern);
    return (key) => regexp.test(key);
  } catch (error) {
    if (!(error instanceof GoError)) throw error;
    throw new Fatal(`${failure}: ${toText(error.message)}`, { path });
  }
}

/** For advice, a bad pattern fits every key: the function itself says what is wrong with it. */
export function lenient(compile: () => KeyMatcher): KeyMatcher {
  try {
    return compile();
  } catch (error) {
    if (error instanceof Fatal) return () => true;
    throw error;
  }
}
