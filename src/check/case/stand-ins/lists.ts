/* A rough reading of a template or of KCL. A wrong guess gives a made-up value another type, and is shown as an assumption. */

const LOOP =
  /\bfor\s+\w+(?:,\s*\w+)?\s+in\s+(.*)|\b(?:all|any|map|filter)\s+\w+\s+in\s+(.*)|\brange\s+(?:[^:}]*:=)?(.*)/g;
const DEFINITION = /(\$\w+)\s*:?=\s*(.*)|^\s*(\w+)\s*(?::[^=\n]+)?=\s*(.*)/gm;
/** The first variable or field in some code, past any function that keeps a list a list. */
const OPERAND =
  /^(?:[\s(]|(?:slice|mustSlice|sortAlpha|uniq|compact|rest|initial|reverse|sorted)\b)*((?:[$\w.?]|\([^()]*\)|\["[^"]*"\])+)/;
/** An item by its number, in a template and in KCL. */
const ITEM = /\bindex\s+([$\w.]+)\s+(\d)\b|([\w.?]+?)\??\[(\d)\]/g;
const MAX_DEPTH = 4;

/**
 * The fields that some code loops over or takes an item of, by name, with the length that each needs. Both languages
 * would take the characters of a made-up text for items without a word.
 */
export function listsIn(code: string): Map<string, number> {
  const definitions = new Map(
    [...code.matchAll(DEFINITION)].map(([, go, goValue, name = go, value = goValue]) => [name, value]),
  );
  const fieldIn = (text: string | undefined, depth: number): string[] => {
    const chain = OPERAND.exec(text ?? '')?.[1];
    if (chain === undefined || depth > MAX_DEPTH) return [];
    if (!/[.[]/.test(chain)) return fieldIn(definitions.get(chain), depth + 1);
    return /(\w+)(?:\?|"\])?$/.exec(chain)?.slice(1) ?? [];
  };
  const looped = [...code.matchAll(LOOP)].flatMap(([, loop, quantifier, range]) =>
    fieldIn(loop ?? quantifier ?? range, 0),
  );
  const lengths = new Map(looped.map((name) => [name, 1]));
  for (const [, go, goIndex, list = go, index = goIndex] of code.matchAll(ITEM))
    for (const name of fieldIn(list, 0)) lengths.set(name, Math.max(lengths.get(name) ?? 1, Number(index) + 1));
  return lengths;
}
