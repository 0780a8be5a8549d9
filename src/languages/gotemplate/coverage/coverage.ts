import { type Branch, type Coverage, type Line, usesOf, withPlaces } from '../../coverage.ts';
import type { Run } from '../runtime/run.ts';
import type { Statement } from '../syntax/ast.ts';
import type { Decisions } from './decisions.ts';
import { type Outlined, outlineOf } from './outline.ts';

/** Its places are the lines of the template. */
export function coverageOf(
  { source, definitions }: Run,
  entered: ReadonlySet<Statement>,
  decisions: Decisions,
): Coverage<number> {
  const outline = outlineOf(source, definitions);
  const lines = new Map<number, Line<number>>();
  for (const { statement, lines: own, isDead } of outline) {
    for (const at of own) {
      const { ran = false, isDead: wasDead = true } = lines.get(at) ?? {};
      lines.set(at, { at, ran: ran || entered.has(statement), isDead: wasDead && isDead });
    }
  }
  const live = outline.filter(({ isDead }) => !isDead);
  const forks = live
    .flatMap((outlined) => outlined.forks)
    .map(({ isTaken, ...branch }) => ({ ...branch, taken: isTaken(decisions) }));
  const byOffset = {
    lines: [],
    branches: [...forks, ...variablesIn(live, entered)],
    comparisons: decisions.comparisons(),
  };
  return { ...withPlaces(byOffset, (offset) => source.lineAt(offset)), lines: [...lines.values()] };
}

function variablesIn(outline: readonly Outlined[], entered: ReadonlySet<Statement>): Branch<number>[] {
  const uses = usesOf(
    outline.flatMap(({ statement, definition, reads, assigns }) =>
      reads.map((name) => ({
        name: `${definition} ${name}`,
        ran: entered.has(statement),
        within: assigns && `${definition} ${assigns}`,
      })),
    ),
  );
  return outline.flatMap(({ statement, definition, end, assigns: code }) => {
    const isUsed = uses.get(`${definition} ${code}`);
    if (code === undefined || isUsed === undefined) return [];
    return { kind: 'variable', at: statement.offset, end, code, taken: isUsed && entered.has(statement) };
  });
}
