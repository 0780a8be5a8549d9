import picomatch from 'picomatch';
import { BUILT_FILE } from './config.ts';
import { type Matcher, nameMatcher } from './name-matcher.ts';
import type { Config } from './schema.ts';

/** For a field and everything below it. */
export function fieldMatcher(pattern: string): Matcher {
  const matchers = [pattern, `${pattern}.*`, `${pattern}[*`].map(nameMatcher);
  return (path) => matchers.some((matches) => matches(path));
}

/** For files, by folders and globs. One that starts with `!` leaves files out. */
export function pathMatcher(patterns: readonly string[] = []): Matcher {
  const compile = (globs: readonly string[]): Matcher => {
    const trimmed = globs.map((glob) => glob.replaceAll(/^\.?\/+|\/+$/g, '').replace(/^\.?$/, '**'));
    return picomatch(
      trimmed.flatMap((glob) => [glob, `${glob}/**`]),
      { dot: true },
    );
  };
  const wanted = patterns.filter((pattern) => !pattern.startsWith('!'));
  const isExcluded = compile(patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1)));
  const isIncluded = wanted.length === 0 ? (): boolean => true : compile(wanted);
  return (file) => isIncluded(file) && !isExcluded(file);
}

/** The files under the `paths` of any of some settings, and those that their tests compare with. */
export function wantedBy(configs: readonly Config[]): Matcher {
  const matchers = configs.map(({ paths }) => pathMatcher(paths));
  const expected = new Set(configs.flatMap(({ tests = [] }) => tests.map((test) => test.expected)));
  return (file) => file === BUILT_FILE || expected.has(file) || matchers.some((matches) => matches(file));
}

export interface ResourceFilter {
  readonly cases?: string;
  readonly resource?: string;
  readonly kind?: string;
}

/**
 * Whether a `cases` setting names a case. `names` has its id, and the shorter ids that it would have without namesakes.
 * So adding a copy of an XR does not take it out of the rules.
 */
export function namesCase(pattern: string | undefined, names: readonly string[]): boolean {
  return names.some(nameMatcher(pattern));
}

/** The entries of a setting that apply to one resource of one case. */
export function applicable<Entry extends ResourceFilter>(
  entries: readonly Entry[] = [],
  caseNames: readonly string[],
  resource: string,
  kind: string,
): Entry[] {
  return entries.filter(
    (entry) =>
      namesCase(entry.cases, caseNames) && nameMatcher(entry.resource)(resource) && nameMatcher(entry.kind)(kind),
  );
}
