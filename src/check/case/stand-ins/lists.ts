/* A rough reading of a template or of KCL. A wrong guess gives a made-up value another type, and is shown as an assumption. */

const LOOP =
  /\bfor\s+\w+(?:,\s*\w+)?\s+in\s+(.*)|\b(?:all|any|map|filter)\s+\w+\s+in\s+(.*)|\brange\s+(?:[^:}]*:=)?(.*)/g;
const DEFINITION = /(\$\w+)\s*:?=\s*(.*)|^\s*(\w+)\s*(?::[^=\n]+)?=\s*(.*)/gm;
/** The first variable or field in some code, past any function that keeps a list a list. */
const OPERAND =
  /^(?:[\s(]|(?:slice|mustSlice|sortAlpha|uniq|compact|rest|initial|reverse|sorted)\b)*((?:[$\w.?]|\([^()]*\)|\["[^"]*"\])+)/;
const MAX_DEPTH = 4;

/**
 * The names of the fields that some code loops over. KCL would loop over the characters of a made-up text without a
 * word, and compose a resource for each.
 */
export function loopedOverIn(code: string): Set<string> {
  const definitions = new Map(
    [...code.matchAll(DEFINITION)].map(([, go, goValue, name = go, value = goValue]) => [name, value]),
  );
  const fieldIn = (text: string | undefined, depth: number): string[] => {
    const chain = OPERAND.exec(text ?? '')?.[1];
    if (chain === undefined || depth > MAX_DEPTH) return [];
    if (!/[.[]/.test(chain)) return fieldIn(definitions.get(chain), depth + 1);
    return /(\w+)(?:\?|"\])?$/.exec(chain)?.slice(1) ?? [];
  };
  return new Set(
    [...code.matchAll(LOOP)].flatMap(([, loop, quantifier, range]) => fieldIn(loop ?? quantifier ?? range, 0)),
  );
}
