import type { Need } from '../../coverage.ts';
import type { Expression, Loop } from '../syntax/ast.ts';
import { childrenOf, type Node, textOf } from './nodes.ts';

/** For each node of a statement, what it takes to run. None in a schema, where a bare name may be an attribute. */
export function needsIn(
  node: Node,
  outer: readonly Need[] = [],
  found = new Map<Node, readonly Need[]>(),
): Map<Node, readonly Need[]> {
  if (node.kind === 'schema') return found;
  found.set(node, outer);
  const arms = new Map<Node, readonly Need[]>();
  const arm = (children: Node | readonly Node[], needs: readonly Need[]): void => {
    for (const child of [children].flat()) arms.set(child, needs);
  };
  if (node.kind === 'if' || node.kind === 'conditional') {
    arm(node.whenTrue, [...outer, needOf(node.test, true)]);
    arm(node.whenFalse, [...outer, needOf(node.test, false)]);
  } else if (node.kind === 'listComprehension' || node.kind === 'dictComprehension') {
    let needs = outer;
    for (const loop of node.loops) {
      arm(loop.over, needs);
      needs = [...needs, itemOf(loop)];
      if (loop.condition === undefined) continue;
      arm(loop.condition, needs);
      needs = [...needs, needOf(loop.condition, true)];
    }
    arm(node.kind === 'listComprehension' ? node.item : [node.key, node.value], needs);
  }
  for (const child of childrenOf(node)) needsIn(child, arms.get(child) ?? outer, found);
  return found;
}

export const needOf = (test: Node, outcome: boolean): Need => ({ kind: 'outcome', code: textOf(test), outcome });

const itemOf = ({ over }: Loop): Need => ({ kind: 'item', code: textOf(over) });

/** The expressions among some nodes that are looked up, each with the key that it is asked for. */
export function lookUpsAmong(nodes: readonly Node[]): [table: Node, key: Expression][] {
  return nodes.flatMap((node): [Node, Expression][] => {
    if (node.kind === 'index') return [[node.object, node.index]];
    const [test, another] = node.kind === 'comparison' ? node.rest : [];
    return node.kind === 'comparison' && test?.operator.endsWith('in') && !another ? [[test.operand, node.first]] : [];
  });
}
