import { groupBy } from '../../../support/group-by.ts';
import { remembered } from '../../../support/remembered.ts';
import type { Mention, Part } from '../../coverage.ts';
import type { Statement } from '../syntax/ast.ts';
import { locationOf, type Place } from '../syntax/source.ts';
import { type Fork, forksOf } from './forks.ts';
import { type Node, nodesIn, spanOf, testsAround, textOf } from './nodes.ts';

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
  readonly #outermost: Statement;
  #parts: Parts | undefined;

  /** `outermost` is the statement itself, or the `if` that holds it. */
  constructor(statement: Statement, outermost: Statement) {
    this.#outermost = outermost;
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
    return (this.#parts ??= this.#findParts());
  }

  #findParts(): Parts {
    const { statement, nodes, assigns: code, isDead } = this;
    const tests = remembered(testsByStatement, this.#outermost, (outermost) => testsAround(outermost, []));
    const checks = new Set(statement.kind === 'schema' ? statement.checks.flatMap((check) => nodesIn(check)) : []);
    const conditionsOf = (there: readonly Node[]): string[] | undefined =>
      there.every((node) => tests.get(node)?.length)
        ? [...new Set(there.flatMap((node) => tests.get(node) ?? []))].map(textOf)
        : undefined;
    return {
      lines: [...groupBy(nodes, ({ at }) => locationOf(at).line).values()].flatMap((there) =>
        there
          .slice(0, 1)
          .map(({ at }) => ({ kind: 'line', at, end: at, isDead, nodes: there, conditions: conditionsOf(there) })),
      ),
      forks: (isDead ? [] : [...(statement.kind === 'if' ? [statement] : []), ...nodes])
        .flatMap(forksOf)
        // A schema's checks mostly repeat what the XRD demands.
        .map(
          (fork): Fork => (checks.has(fork.node) && fork.kind === 'comparison' ? { ...fork, kind: 'condition' } : fork),
        )
        .map((fork) => (fork.outcome === undefined ? fork : { ...fork, conditions: conditionsOf([fork.node]) })),
      variable: code === undefined || isDead ? undefined : { kind: 'variable', code, ...spanOf(statement) },
    };
  }
}

const testsByStatement = new WeakMap<Statement, ReturnType<typeof testsAround>>();

interface Parts {
  readonly lines: readonly (Part<Place> & { readonly nodes: readonly Node[] })[];
  readonly forks: readonly Fork[];
  readonly variable: Part<Place> | undefined;
}

export function outlineOf(statements: readonly Statement[]): Outlined[] {
  const outline = statements.flatMap((outermost) =>
    withInner(outermost).map((inner) => new Outlined(inner, outermost)),
  );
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
