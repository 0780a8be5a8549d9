import { isTrivial, type Part, type Test } from '../../coverage.ts';
import type { Expression } from '../syntax/ast.ts';
import { locationOf, type Place } from '../syntax/source.ts';
import { type Node, nodesIn, spanOf, textOf } from './nodes.ts';
import { testIn } from './tests.ts';

/** A branch, and the expression or entry that tells whether a run took it. */
export interface Fork extends Part<Place> {
  readonly node: Node;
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

export function forksOf(node: Node): Fork[] {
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
