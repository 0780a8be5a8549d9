import { groupBy } from '../../../support/group-by.ts';
import type { Mention, Part } from '../../coverage.ts';
import type { Statement } from '../syntax/ast.ts';
import { locationOf, type Place } from '../syntax/source.ts';
import { type Fork, forksOf } from './forks.ts';
import { type Node, nodesIn, spanOf } from './nodes.ts';

/** What is known of a top-level statement without running it. An `if` counts apart from the statements in it. */
export class Outlined {
  readonly statement: Statement;
  readonly nodes: readonly Node[];
  /** The one variable that it sets. */
  readonly assigns: string | undefined;
  /** What may name a variable, of this package or of another. */
  readonly mentions: readonly (Mention & { readonly node: Node })[];
  /** Whether it is a lambda that no other code can lead to. */
  isDead: boolean;
  #parts: Parts | undefined;

  constructor(statement: Statement) {
    const [target, another] =
      statement.kind === 'assign' ? statement.targets : statement.kind === 'update' ? [statement.target] : [];
    this.statement = statement;
    this.nodes = nodesIn(statement.kind === 'if' ? statement.test : statement);
    this.assigns = another ? undefined : target?.name;
    this.mentions = this.nodes.flatMap((node) =>
      node.kind === 'name' || node.kind === 'member' ? { node, name: node.name, within: this.assigns } : [],
    );
    this.isDead = statement.kind === 'assign' && statement.value.kind === 'lambda';
  }

  /** Made when first wanted, as a provider's models have thousands of schemas that are never used. */
  get parts(): Parts {
    const { statement, nodes, assigns: code, isDead } = this;
    return (this.#parts ??= {
      lines: [...groupBy(nodes, ({ at }) => locationOf(at).line).values()].flatMap((there) =>
        there.slice(0, 1).map(({ at }) => ({ kind: 'line', at, end: at, isDead, nodes: there })),
      ),
      forks: isDead ? [] : [...(statement.kind === 'if' ? [statement] : []), ...nodes].flatMap(forksOf),
      variable: code === undefined || isDead ? undefined : { kind: 'variable', code, ...spanOf(statement) },
    });
  }
}

interface Parts {
  readonly lines: readonly (Part<Place> & { readonly nodes: readonly Node[] })[];
  readonly forks: readonly Fork[];
  readonly variable: Part<Place> | undefined;
}

export function outlineOf(statements: readonly Statement[]): Outlined[] {
  const outline = statements.flatMap(withInner).map((statement) => new Outlined(statement));
  const lambdas = groupBy(
    outline.filter(({ isDead }) => isDead),
    ({ assigns }) => assigns,
  );
  const live = new Set(outline.filter(({ isDead }) => !isDead));
  for (const outlined of live) {
    outlined.isDead = false;
    for (const { name } of outlined.mentions) for (const lambda of lambdas.get(name) ?? []) live.add(lambda);
  }
  return outline;
}

function withInner(statement: Statement): Statement[] {
  return statement.kind === 'if'
    ? [statement, ...[...statement.whenTrue, ...statement.whenFalse].flatMap(withInner)]
    : [statement];
}
