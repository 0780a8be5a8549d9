import { isTrivial, type Part, type Test } from '../../coverage.ts';
import { toText } from '../../go/bytes.ts';
import { type Branch, type Command, isLiteral, type Operand, type Site, spell } from '../syntax/ast.ts';
import type { Decisions } from './decisions.ts';
import { needOfBlock } from './needs.ts';
import { calleeOf, lastIn } from './nodes.ts';
import { TESTS } from './tests.ts';

/** A branch by its offsets, with the way to tell whether a run took it. */
export interface Fork extends Part<number> {
  readonly isTaken: (decisions: Decisions) => boolean | undefined;
}

function fork(kind: Fork['kind'], code: Site, isTaken: Fork['isTaken']): Fork {
  return { kind, at: code.offset, end: lastIn(code), code: toText(spell(code)), isTaken };
}

function outcomeOf(kind: Fork['kind'], code: Site, decided: Site, outcome: boolean): Fork {
  return { ...fork(kind, code, ({ outcomes }) => outcomes.get(decided)?.has(outcome) === true), outcome };
}

function bothWays(code: Site, decided: Site, isGuard: boolean): Fork[] {
  return [
    outcomeOf(isGuard ? 'guard' : 'condition', code, decided, true),
    outcomeOf('condition', code, decided, false),
  ];
}

export function forksOfBlock(block: Branch, isGuard: boolean): Fork[] {
  const { kind, pipeline } = block;
  const forks = bothWays(pipeline, pipeline, isGuard).map((each) => ({
    ...each,
    needs: needOfBlock(block, each.outcome === true),
  }));
  const code = `len (${toText(spell({ ...pipeline, variables: [] }))}) > 0`;
  return kind === 'range' ? forks.map((fork) => ({ ...fork, code })) : forks;
}

/** If the command makes a table, it is `askedFor` these keys and no others. */
export function forksOf(command: Command, askedFor?: readonly string[]): Fork[] {
  const { head, operands } = command;
  const name = calleeOf(command);
  const compares = TESTS.get(name);
  if (compares) {
    if (operands.some((operand) => asksForPresence(operand, compares.test))) return [];
    const outcomes = compares.test === 'order' ? [true, false] : [compares.onMatch];
    return outcomes.map((outcome) => ({
      ...outcomeOf('comparison', command, head, outcome),
      needs: [{ kind: 'outcome', code: toText(spell(command)), outcome }],
    }));
  }
  if (name === 'and' || name === 'or')
    return operands.slice(1).map((operand) => fork('operand', operand, ({ outcomes }) => outcomes.has(operand)));
  if (name === 'default') return [fork('operand', command, ({ outcomes }) => outcomes.get(head)?.has(true) === true)];
  if (name === 'ternary') return bothWays(command, head, true);
  return name === 'dict' ? entriesOf(command, askedFor) : [];
}

function asksForPresence(operand: Operand, test: Test): boolean {
  if (!isLiteral(operand)) return false;
  return (
    operand.kind === 'nil' || isTrivial(operand.kind === 'number' ? Number(operand.spelling) : operand.value, test)
  );
}

function entriesOf({ head, operands }: Command, askedFor: readonly string[] | undefined): Fork[] {
  return operands.flatMap((key, index) => {
    if (index % 2 === 1 || key.kind !== 'string') return [];
    const isTaken: Fork['isTaken'] = ({ tables }) => {
      const use = tables.get(head);
      return use?.isLookedUp ? use.isReadWhole || use.keys.has(key.value) : undefined;
    };
    const needs = askedFor && [{ kind: 'key', key: toText(key.value), askedFor } as const];
    return { ...fork('entry', key, isTaken), needs, end: lastIn(operands[index + 1] ?? key) };
  });
}
