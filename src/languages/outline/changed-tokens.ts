import { diffArrays } from 'diff';
import type { Token } from './tokens.ts';

/** Past this, what is being compared counts as rewritten, which keeps the comparison quick. */
const MAX_EDITS = 2000;

/** The tokens of each version that the other lacks. Whole statements are matched first, so that like ones do not mix. */
export function changedTokens(before: readonly Token[], after: readonly Token[]): Set<Token> {
  const textOf = (statement: readonly Token[]): string => statement.map(({ text }) => text).join(' ');
  const changed = differences(statementsOf(before), statementsOf(after), textOf).flatMap(([removed, added]) =>
    differences(removed.flat(), added.flat(), ({ text }) => text),
  );
  return new Set(changed.flat(2));
}

function statementsOf(tokens: readonly Token[]): Token[][] {
  const statements: Token[][] = [];
  for (const token of tokens) {
    if (token.startsStatement || statements.length === 0) statements.push([]);
    statements.at(-1)?.push(token);
  }
  return statements;
}

/** Each stretch in which the lists differ, as each of them has it. */
function differences<Item>(
  before: readonly Item[],
  after: readonly Item[],
  textOf: (item: Item) => string,
): [Item[], Item[]][] {
  const parts = diffArrays(before.map(textOf), after.map(textOf), { maxEditLength: MAX_EDITS });
  if (parts === undefined) return [[[...before], [...after]]];
  const stretches: [Item[], Item[]][] = [];
  let [left, right, leftStart, rightStart] = [0, 0, 0, 0];
  for (const { added, removed, count } of [...parts, { added: false, removed: false, count: 0 }]) {
    const isCommon = !added && !removed;
    if (isCommon && (left > leftStart || right > rightStart))
      stretches.push([before.slice(leftStart, left), after.slice(rightStart, right)]);
    if (!added) left += count;
    if (!removed) right += count;
    if (isCommon) [leftStart, rightStart] = [left, right];
  }
  return stretches;
}
