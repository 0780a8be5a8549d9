const TOKEN =
  /\(\?[a-zA-Z]+\)|\((?:\?(?:P?<\w+>|[a-zA-Z]*:))?|\[(?:\\.|[^\\\]])+\]|\\.|\{\d+(?:,\d*)?\}\??|[*+?]\??|./gs;
const CHARACTERS = Array.from('a1Abcdefghijklmnopqrstuvwxyz023456789BCDEFGHIJKLMNOPQRSTUVWXYZ-_./:@+=');
const MAX_LENGTH = 300;

interface Group {
  /** The parts of each alternative so far. */
  readonly alternatives: string[][];
}

/** Which way to go wherever a pattern leaves a choice. */
interface Manner {
  readonly skipsOptional: boolean;
  readonly alternative: number;
}

const MAX_ALTERNATIVES = 3;

/** Short text that matches a regular expression, for the usual syntax. It is a guess, which the caller tries out. */
export const exampleOf = (pattern: string): string => write(pattern, { skipsOptional: false, alternative: 0 });

/** Text in each form that a pattern spells out: with and without its optional groups, and in its first alternatives. */
export function formsOf(pattern: string | undefined): string[] {
  if (pattern === undefined) return [];
  const manners = Array.from({ length: MAX_ALTERNATIVES }, (_, alternative) =>
    [false, true].map((skipsOptional) => ({ skipsOptional, alternative })),
  );
  return [...new Set(manners.flat().map((manner) => write(pattern, manner)))];
}

function write(pattern: string, { skipsOptional, alternative }: Manner): string {
  const outer: Group[] = [];
  let group: Group = { alternatives: [[]] };
  const textOf = ({ alternatives }: Group): string =>
    (alternatives[alternative] ?? alternatives.at(-1) ?? []).join('').slice(0, MAX_LENGTH);
  const tokens = pattern.match(TOKEN) ?? [];
  for (const [index, token] of tokens.entries()) {
    const parts = group.alternatives.at(-1) ?? [];
    const isOptional = token.startsWith('?') || (/^(\*|\{0)/.test(token) && tokens[index - 1] === ')');
    if (skipsOptional && isOptional) parts.pop();
    else if (/^(\^|\$|\\[AbBz]|\(\?[a-zA-Z]+\)|[*+?]\??)$/.test(token)) continue;
    else if (token.startsWith('(')) {
      outer.push(group);
      group = { alternatives: [[]] };
    } else if (token === ')') {
      const text = textOf(group);
      group = outer.pop() ?? { alternatives: [[]] };
      group.alternatives.at(-1)?.push(text);
    } else if (token === '|') group.alternatives.push([]);
    else {
      const times = /^\{(\d+)/.exec(token)?.[1];
      const repeated = (): string => (parts.pop() ?? '').repeat(Math.min(Number(times), MAX_LENGTH));
      parts.push(times === undefined ? characterFor(token) : repeated().slice(0, MAX_LENGTH));
    }
  }
  return textOf(group);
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
