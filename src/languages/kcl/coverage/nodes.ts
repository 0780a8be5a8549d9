import type { Entry, Expression, Item, Statement } from '../syntax/ast.ts';
import type { Place } from '../syntax/source.ts';

export type Node = Statement | Expression | Item | Entry;

/** Places, types and the names that are assigned hold no code that runs. */
const NOT_CODE: ReadonlySet<string> = new Set([
  'at',
  'type',
  'result',
  'parents',
  'protocol',
  'mixins',
  'indexSignature',
  'expression',
]);
const TOKEN = /"""[^]*?"""|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\w$.?]+/y;
const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };

/** A node and all that it holds, in the order of the code. */
export function nodesIn(node: Node, found: Node[] = []): Node[] {
  found.push(node);
  for (const child of childrenOf(node)) nodesIn(child, found);
  return found;
}

/** Where a node's first token starts, and its last. */
export function spanOf(node: Node): { at: Place; end: Place } {
  let [at, end] = [node.at, node.at];
  for (const { at: place } of nodesIn(node)) {
    if (place.offset < at.offset) at = place;
    if (place.offset > end.offset) end = place;
  }
  return { at, end };
}

/** A node as it is written, on one line. */
export function textOf(node: Node): string {
  const { at, end } = spanOf(node);
  const { text } = at.source;
  TOKEN.lastIndex = end.offset;
  const written = text.slice(at.offset, TOKEN.test(text) ? TOKEN.lastIndex : end.offset + 1);
  // No node starts at a closing bracket, nor at a parenthesis that only groups.
  const [open, unopened] = [[] as string[], [] as string[]];
  for (const character of written.replaceAll(/"[^"]*"|'[^']*'/g, '')) {
    const closer = CLOSERS[character];
    if (closer) open.unshift(closer);
    else if (')]}'.includes(character) && open.shift() === undefined) unopened.push('(');
  }
  return [...unopened, written, ...open].join('').replaceAll(/\s+/g, ' ');
}

/** For each node of a statement that is in no loop, lambda or schema, the tests that decide whether it runs or what it gives. */
export function testsAround(
  node: Node,
  outer: readonly Node[],
  found = new Map<Node, readonly Node[]>(),
): Map<Node, readonly Node[]> {
  found.set(node, outer);
  if (/^(lambda|schema|quantifier|\w+Comprehension)$/.test(node.kind)) return found;
  const test = 'test' in node ? node.test : node.kind === 'logical' ? node : undefined;
  const guard = node.kind === 'assert' && node.guard ? [node.guard] : [];
  for (const child of childrenOf(node)) testsAround(child, test ? [...outer, test, ...guard] : outer, found);
  return found;
}

export function childrenOf(holder: object): Node[] {
  return (Object.entries(holder) as [string, unknown][]).flatMap(([field, value]) => {
    if (typeof value !== 'object' || value === null || NOT_CODE.has(field)) return [];
    return 'kind' in value ? (value as Node) : childrenOf(value);
  });
}
