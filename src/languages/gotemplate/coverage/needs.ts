import type { Need } from '../../coverage.ts';
import { toText } from '../../go/bytes.ts';
import { type Branch, type Command, type Operand, type Site, type Statement, spell } from '../syntax/ast.ts';
import { calleeOf, sitesOf, statementsIn } from './nodes.ts';

const LOOKS_UP = /^(get|index|hasKey)$/;

/** What it takes for a block's body to run, or else its `else`. */
export function needOfBlock({ kind, pipeline }: Branch, outcome: boolean): Need[] {
  if (kind !== 'range') return [{ kind: 'outcome', code: toText(spell(pipeline)), outcome }];
  return outcome ? [{ kind: 'item', code: toText(spell({ ...pipeline, variables: [] })) }] : [];
}

export function needsIn(
  body: readonly Statement[],
  outer: readonly Need[] = [],
  found = new Map<Statement, readonly Need[]>(),
): Map<Statement, readonly Need[]> {
  for (const statement of body) {
    found.set(statement, outer);
    if (!('body' in statement)) continue;
    needsIn(statement.body, [...outer, ...needOfBlock(statement, true)], found);
    needsIn(statement.otherwise, [...outer, ...needOfBlock(statement, false)], found);
  }
  return found;
}

/** For each call of `dict` whose result is only ever looked up, the code of the keys that it is asked for. */
export function tablesIn(body: readonly Statement[]): Map<Command, string[]> {
  const statements = statementsIn(body);
  const sites = statements.flatMap(sitesOf);
  const keys = new Map<Site, string>();
  for (const site of sites) {
    const [table, key] = site.kind === 'command' && LOOKS_UP.test(calleeOf(site)) ? site.operands : [];
    if (table && key) keys.set(table, toText(spell(key)));
  }
  const tables = new Map<Command, string[]>();
  for (const [table, key] of keys) {
    const call = table.kind === 'pipeline' && table.variables.length === 0 ? dictIn(table) : undefined;
    if (call) tables.set(call, [key]);
  }
  for (const statement of statements) {
    const call = statement.kind === 'action' ? dictIn(statement.pipeline) : undefined;
    const name = statement.kind === 'action' ? statement.pipeline.variables[0] : undefined;
    if (call === undefined || name === undefined) continue;
    const askedFor = sites.flatMap((site) =>
      site.kind === 'variable' && site.name === name ? [site.fields.length === 0 ? keys.get(site) : undefined] : [],
    );
    if (askedFor.every((key) => key !== undefined)) tables.set(call, askedFor);
  }
  return tables;
}

function dictIn(operand: Operand): Command | undefined {
  const [only, another] = operand.kind === 'pipeline' ? operand.commands : [];
  if (only === undefined || another) return undefined;
  return calleeOf(only) === 'dict' ? only : dictIn(only.head);
}
