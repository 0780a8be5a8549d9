// Kept out of globs.ts, so that a render does not have to load that file's library.

export type Matcher = (text: string) => boolean;

/** For names and ids, where `*` stands for any characters, slashes included. An absent pattern matches all. */
export function nameMatcher(pattern: string | undefined): Matcher {
  if (pattern === undefined) return () => true;
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return (text) => text === first;
  // A regular expression could take exponential time on a pattern from a bundle.
  return (text) => {
    let from = text.startsWith(first) ? first.length : -1;
    for (const part of rest) {
      const found = from < 0 ? -1 : text.indexOf(part, from);
      from = found < 0 ? -1 : found + part.length;
    }
    return from >= 0 && text.length - last.length >= from && text.endsWith(last);
  };
}
