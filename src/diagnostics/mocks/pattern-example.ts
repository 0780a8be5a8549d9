const TOKEN =
  /\(\?[a-zA-Z]+\)|\((?:\?(?:P?<\w+>|[a-zA-Z]*:))?|\[(?:\\.|[^\\\]])+\]|\\.|\{\d+(?:,\d*)?\}\??|[*+?]\??|./gs;
const CHARACTERS = Array.from('a1Abcdefghijklmnopqrstuvwxyz023456789BCDEFGHIJKLMNOPQRSTUVWXYZ-_./:@+=');
const MAX_LENGTH = 300;

interface Group {
  readonly parts: string[];
  /** Only the first alternative is written. */
  isPastFirst: boolean;
}

/** Short text that matches a regular expression, for the usual syntax. It is a guess, which the caller tries out. */
export function exampleOf(pattern: string): string {
  const outer: Group[] = [];
  let group: Group = { parts: [], isPastFirst: false };
  for (const token of pattern.match(TOKEN) ?? []) {
    if (/^(\^|\$|\\[AbBz]|\(\?[a-zA-Z]+\)|[*+?]\??)$/.test(token)) continue;
    if (token.startsWith('(')) {
      outer.push(group);
      group = { parts: [], isPastFirst: false };
    } else if (token === ')') {
      const text = group.parts.join('').slice(0, MAX_LENGTH);
      group = outer.pop() ?? { parts: [], isPastFirst: false };
      if (!group.isPastFirst) group.parts.push(text);
    } else if (token === '|') {
      group.isPastFirst = true;
    } else if (!group.isPastFirst) {
      const times = /^\{(\d+)/.exec(token)?.[1];
      const repeated = (): string => (group.parts.pop() ?? '').repeat(Math.min(Number(times), MAX_LENGTH));
      group.parts.push(times === undefined ? characterFor(token) : repeated().slice(0, MAX_LENGTH));
    }
  }
  return group.parts.join('').slice(0, MAX_LENGTH);
}

function characterFor(token: string): string {
  if (token.length === 1 && token !== '.') return token;
  try {
    const matcher = new RegExp(token);
    return CHARACTERS.find((character) => matcher.test(character)) ?? token.slice(-1);
  } catch {
    return '';
  }
}
