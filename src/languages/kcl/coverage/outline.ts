import { remembered } from '../../../support/remembered.ts';
import { type Branch, isTrivial, type Test } from '../../coverage.ts';
import { type Expression, type Statement } from '../syntax/ast.ts';
import { locationOf, type Place } from '../syntax/source.ts';
import { type Node, nodesIn, spanOf, textOf } from './nodes.ts';
import { testIn } from './tests.ts';

/** A branch, and the expression or entry that tells whether a run took it. */
export interface Fork extends Omit<Branch<Place>, 'taken'> {
  readonly node: Node;
}

/** What is known of a top-level statement without running it. An `if` counts apart from the statements in it. */
export interface Outlined {
  readonly statement: Statement;
  readonly end: Place;
  /** The one variable that it sets. */
  readonly assigns: string | undefined;
  readonly isLambda: boolean;
  /** Its expressions, by line. */
  readonly lines: readonly (readonly Node[])[];
  /** What may name a variable, of this package or of another. */
  readonly reads: readonly (Node & { readonly name: string })[];
  readonly forks: readonly Fork[];
}

const outlines = new WeakMap<readonly Statement[], Outlined[]>();

export function outlineOf(statements: readonly Statement[]): Outlined[] {
  return remembered(outlines, statements, () =>
    statements.flatMap((statement) =>
      statement.kind === 'if'
        ? [
            outlined({ ...statement, whenTrue: [], whenFalse: [] }, statement),
            ...outlineOf(statement.whenTrue),
            ...outlineOf(statement.whenFalse),
          ]
        : outlined(statement),
    ),
  );
}

function outlined(statement: Statement, whole = statement): Outlined {
  const nodes = nodesIn(statement);
  const lines = new Map<number, Node[]>();
  for (const node of nodes) remembered(lines, locationOf(node.at).line, () => []).push(node);
  const [target, another] =
    statement.kind === 'assign' ? statement.targets : statement.kind === 'update' ? [statement.target] : [];
  let forks: Fork[] | undefined;
  return {
    statement,
    end: spanOf(statement).end,
    assigns: another ? undefined : target?.name,
    isLambda: statement.kind === 'assign' && statement.value.kind === 'lambda',
    lines: [...lines.values()],
    reads: nodes.filter((node) => node.kind === 'name' || node.kind === 'member'),
    // A provider's models have thousands of schemas that are never used.
    get forks() {
      return (forks ??= [whole, ...nodes.slice(1)].flatMap(forksOf));
    },
  };
}

const fork = (kind: Fork['kind'], node: Node): Fork => ({ kind, node, ...spanOf(node), code: textOf(node) });

/** `arms` has the code behind each outcome. */
function bothWays(test: Expression | undefined, ...arms: [whenTrue: Node | undefined, whenFalse?: Node]): Fork[] {
  if (test === undefined) return [];
  const { line } = locationOf(test.at);
  return [true, false].map((outcome, index) => {
    const arm = arms[index];
    const isGuard =
      arm && locationOf(arm.at).line === line && (outcome || nodesIn(arm).some(({ kind }) => kind === 'named'));
    return { ...fork(isGuard ? 'guard' : 'condition', test), outcome };
  });
}

function forksOf(node: Node): Fork[] {
  switch (node.kind) {
    case 'if':
      return bothWays(node.test, node.whenTrue[0]);
    case 'conditional':
      return bothWays(node.test, node.whenTrue, node.whenFalse);
    case 'listComprehension':
      return node.loops.flatMap(({ condition }) => bothWays(condition, node.item));
    case 'dictComprehension':
      return node.loops.flatMap(({ condition }) => bothWays(condition, node.value));
    case 'logical':
      return [fork('operand', node.right)];
    case 'named':
      return [{ kind: 'entry', node, ...spanOf(node), code: JSON.stringify(node.name) }];
    case 'comparison':
    case 'call': {
      const tested = testIn(node);
      if (!tested || tested.operands.some((operand) => asksForPresence(operand, tested.test))) return [];
      const outcomes = tested.test === 'order' ? [true, false] : [tested.onMatch];
      return outcomes.map((outcome) => ({ ...fork('comparison', node), outcome }));
    }
    default:
      return [];
  }
}

function asksForPresence(operand: Expression, test: Test): boolean {
  if (operand.kind === 'list') return operand.items.every((item) => item.kind === 'constant' && !item.value);
  if (operand.kind === 'config') return operand.entries.length === 0;
  return operand.kind === 'constant' && isTrivial(operand.value, test);
}
