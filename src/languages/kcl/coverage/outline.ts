import { groupBy } from '../../../support/group-by.ts';
import { remembered } from '../../../support/remembered.ts';
import { type Mention, type Need, needsOfAll, type Part } from '../../coverage.ts';
import type { Expression, Statement } from '../syntax/ast.ts';
import { locationOf, type Place } from '../syntax/source.ts';
import { type Fork, forksOf } from './forks.ts';
import { lookUpsAmong, needOf, needsIn } from './needs.ts';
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
  readonly #program: readonly Outlined[];
  #parts: Parts | undefined;

  /** `outermost` is the statement itself, or the `if` that holds it. `program` has every statement, once parts are wanted. */
  constructor(statement: Statement, outermost: Statement, program: readonly Outlined[]) {
    this.#program = program;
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
    const needs = remembered(needsByStatement, this.#outermost, (outermost) => needsIn(outermost));
    const ofEntries = this.#needsOfEntries();
    const needsOfFork = ({ node, outcome }: Fork): Need[] => [
      ...(needs.get(node) ?? []),
      ...(outcome !== undefined && needs.has(node) ? [needOf(node, outcome)] : (ofEntries.get(node) ?? [])),
    ];
    const checks = new Set(statement.kind === 'schema' ? statement.checks.flatMap((check) => nodesIn(check)) : []);
    const conditionsOf = (there: readonly Node[]): string[] | undefined =>
      there.every((node) => tests.get(node)?.length)
        ? [...new Set(there.flatMap((node) => tests.get(node) ?? []))].map(textOf)
        : undefined;
    return {
      lines: [...groupBy(nodes, ({ at }) => locationOf(at).line).values()].flatMap((there) =>
        there.slice(0, 1).map(({ at }) => ({
          kind: 'line',
          at,
          end: at,
          isDead,
          nodes: there,
          conditions: conditionsOf(there),
          needs: needsOfAll(there.map((node) => needs.get(node))),
        })),
      ),
      forks: (isDead ? [] : [...(statement.kind === 'if' ? [statement] : []), ...nodes])
        .flatMap(forksOf)
        // A schema's checks mostly repeat what the XRD demands.
        .map(
          (fork): Fork => (checks.has(fork.node) && fork.kind === 'comparison' ? { ...fork, kind: 'condition' } : fork),
        )
        .map((fork) => (fork.outcome === undefined ? fork : { ...fork, conditions: conditionsOf([fork.node]) }))
        .map((fork) => ({ ...fork, needs: needsOfFork(fork) })),
      variable: code === undefined || isDead ? undefined : { kind: 'variable', code, ...spanOf(statement) },
    };
  }

  /** Of the tables that are only ever looked up: one that this statement names, and those that it looks up in place. */
  #needsOfEntries(): Map<Node, Need[]> {
    const { statement, assigns, nodes } = this;
    const tables =
      statement.kind === 'schema' ? [] : lookUpsAmong(nodes).map(([table, key]) => ({ table, keys: [key] }));
    if (statement.kind === 'assign' && statement.value.kind === 'config' && !statement.targets[0]?.path.length) {
      const keys = remembered(keysByProgram, this.#program, keysByName).get(assigns ?? '');
      if (keys?.every((key) => key !== undefined)) tables.push({ table: statement.value, keys });
    }
    return new Map(
      tables.flatMap(({ table, keys }) => {
        const entries = table.kind === 'config' ? table.entries.filter((entry) => entry.kind === 'named') : [];
        const askedFor = entries.length > 0 ? keys.map(textOf) : [];
        return entries.map((entry): [Node, Need[]] => [entry, [{ kind: 'key', key: entry.name, askedFor }]]);
      }),
    );
  }
}

/** For each name, the key that each of its mentions is asked for. There is none where it is used in another way. */
function keysByName(program: readonly Outlined[]): Map<string, (Expression | undefined)[]> {
  const uses = program.flatMap(({ statement, nodes, mentions }) => {
    const keys = new Map(statement.kind === 'schema' ? [] : lookUpsAmong(nodes));
    return mentions.map(({ name, node }) => ({ name, key: keys.get(node) }));
  });
  return new Map([...groupBy(uses, ({ name }) => name)].map(([name, all]) => [name, all.map(({ key }) => key)]));
}

const keysByProgram = new WeakMap<readonly Outlined[], ReturnType<typeof keysByName>>();
const needsByStatement = new WeakMap<Statement, ReturnType<typeof needsIn>>();
const testsByStatement = new WeakMap<Statement, ReturnType<typeof testsAround>>();

interface Parts {
  readonly lines: readonly (Part<Place> & { readonly nodes: readonly Node[] })[];
  readonly forks: readonly Fork[];
  readonly variable: Part<Place> | undefined;
}

export function outlineOf(statements: readonly Statement[]): Outlined[] {
  const outline: Outlined[] = [];
  for (const outermost of statements)
    for (const inner of withInner(outermost)) outline.push(new Outlined(inner, outermost, outline));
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
