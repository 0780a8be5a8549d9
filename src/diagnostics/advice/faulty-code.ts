import type { FaultyCode } from '../../functions/function.ts';

/** Patterns backtrack, and minified code is one long line. */
const LONGEST_LINE = 500;

/** The line at which a template or KCL fails. */
export const lineOf = ({ text, position }: FaultyCode): string =>
  text.split('\n')[position.line - 1]?.slice(0, LONGEST_LINE) ?? '';

/** A key that is read with a dot, but has a "-" or a "/" in it. */
export interface OddKey {
  readonly holder: string;
  readonly key: string;
  readonly rest: string;
}

const PATH = /[$\w.?]+[-/][\w./-]+/g;
/** A key with a "/" starts with a domain, so it reaches back to the field that holds such keys. */
const QUALIFIED = /^(.*?\b(?:labels|annotations|matchLabels|tags|context|ctx))\??\.([\w.-]+\/[\w-]+)(.*)/;
const DASHED = /^([^-/]+?)\??\.(\w+(?:-\w+)+)([^/]*)$/;

export function oddKeysIn(line: string): OddKey[] {
  return (line.replaceAll(/"[^"]*"/g, '""').match(PATH) ?? []).flatMap((path) => {
    const [, holder, key, rest = ''] = QUALIFIED.exec(path) ?? DASHED.exec(path) ?? [];
    return holder && key ? { holder, key, rest } : [];
  });
}
