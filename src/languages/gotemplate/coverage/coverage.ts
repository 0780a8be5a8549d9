import { type Coverage, type Part, usesOf } from '../../coverage.ts';
import type { Run } from '../runtime/run.ts';
import type { Statement } from '../syntax/ast.ts';
import type { Decisions } from './decisions.ts';
import { outlineOf } from './outline.ts';

/** Its places are the lines of the template. */
export function coverageOf(
  { source, definitions }: Run,
  entered: ReadonlySet<Statement>,
  decisions: Decisions,
): Coverage<number> {
  const { lines, forks, assignments, mentions } = outlineOf(source, definitions);
  const uses = usesOf(mentions, ({ statement }) => entered.has(statement));
  const reached = new Map<Part<number>, boolean | undefined>();
  for (const line of lines)
    reached.set(
      line,
      line.statements.some((statement) => entered.has(statement)),
    );
  for (const fork of forks) reached.set(fork, fork.isTaken(decisions));
  for (const each of assignments)
    if (uses.has(each.name) && entered.has(each.statement)) reached.set(each, uses.get(each.name));
  return { reached, comparisons: decisions.comparisons((offset) => source.lineAt(offset)) };
}
