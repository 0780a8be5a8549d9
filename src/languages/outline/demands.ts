import { remembered } from '../../support/remembered.ts';
import type { Part } from '../coverage.ts';
import type { Codebase, Mention, Traced } from './codebase.ts';
import { contentOf, type Entry, type Header, isIn, type Outline, type Range } from './outline.ts';
import { closes, type Token } from './tokens.ts';

/** Something that a run must do before the effect of some code is known. */
export interface Demand extends Pick<Part<never>, 'kind' | 'code' | 'outcome'> {
  readonly line: number;
  /** Whether it is in a statement that reports an error, which only a run that fails can meet. */
  readonly refuses: boolean;
  /** Undefined if no run could. */
  isMetBy(run: Traced): boolean | undefined;
}

type Need = Pick<Demand, 'kind' | 'code' | 'outcome'> & { readonly test: (run: Traced) => boolean };

const FALLS_BACK = /^(or|\|\||\?\?)$/;
const STARTS_OPERAND = { Python: /^(if|else|and|or|for|lambda)$/, JavaScript: /^(\?|&&|\|\||\?\?|=>)$/, Go: /^$/ };
const REFUSES = /^(raise|throw|panic|[Ff]atal\w*|Errorf|errors)$/;
const COMPARES = /^([=!]==?|case)$/;

/** What it takes to reach some tokens of a file. */
export function demandsOf(codebase: Codebase, file: string, changed: ReadonlySet<Token>): Demand[] {
  const outline = codebase.outlineOf(file);
  const unnamed = outline.definitions.filter(
    (found) =>
      found.isFunction &&
      outline.tokens.slice(found.from, found.to).some((token) => changed.has(token)) &&
      codebase.isUnnamed(file, found),
  );
  const byLine = new Map<string, { readonly index: number; readonly needs: Need[] }>();
  for (const [own, token] of outline.tokens.entries()) {
    if (!changed.has(token)) continue;
    // A bracket that closes is reached with the one that opens. Code after a `return` is never reached.
    const index = closes(token) ? (outline.partners.get(own) ?? own) : own;
    for (const need of needsOf(codebase, { file, index })) {
      const key = `${outline.tokens[index]?.line} ${need.kind} ${need.code}`;
      remembered(byLine, key, () => ({ index, needs: [] as Need[] })).needs.push(need);
    }
  }
  return [...byLine.values()].map(({ index, needs }): Demand => {
    const { kind = 'line', code, outcome } = needs[0] ?? {};
    const unused = unnamed.find((found) => isIn(found, index));
    const entry = unused && outline.headers.find(({ from }) => from >= unused.from)?.to;
    return {
      kind,
      code,
      outcome,
      line: outline.tokens[index]?.line ?? 1,
      refuses: isInRefusal(outline, index),
      // A function that nothing names may still be the one that the SDK calls.
      isMetBy: (run) =>
        entry !== undefined && !codebase.hasRun(run, { file, index: entry })
          ? undefined
          : needs.every(({ test }) => test(run)),
    };
  });
}

/** All of a file, more coarsely. Undefined for a run that has not loaded it. */
export function linesAndConditionsOf(codebase: Codebase, file: string): Demand[] {
  const outline = codebase.outlineOf(file);
  const reaching = (index: number, witness: number): Pick<Demand, 'line' | 'refuses' | 'isMetBy'> => ({
    line: outline.tokens[index]?.line ?? 1,
    refuses: false,
    isMetBy: (run) =>
      run.calls.some((call) => file in call) ? codebase.hasRun(run, { file, index: witness }) : undefined,
  });
  const firstOnLine = new Map<number, number>();
  for (const [index, { kind, line }] of outline.tokens.entries())
    if (kind !== 'symbol' && !firstOnLine.has(line)) firstOnLine.set(line, index);
  return [
    ...[...firstOnLine.values()].map((index): Demand => ({ kind: 'line', ...reaching(index, index) })),
    ...outline.headers
      .filter(({ isCondition }) => isCondition)
      .map(
        (header): Demand => ({
          kind: 'condition',
          code: conditionOf(outline, header),
          outcome: true,
          ...reaching(header.from, header.to),
        }),
      ),
  ];
}

/** As it is written, without its keyword and what opens its block. */
function conditionOf(outline: Outline, { from, to }: Header): string {
  const code = outline.quote({ from, to }).replace(/\s*:?\s*[{⇥]?$/, '');
  return code.replace(/^(?:if|elif|while)\s*/, '').replace(/^\(([^()]*)\)$/, '$1');
}

function needsOf(codebase: Codebase, place: Mention): Need[] {
  const { file, index } = place;
  const outline = codebase.outlineOf(file);
  const runs =
    (at: number): Need['test'] =>
    (run) =>
      codebase.hasRun(run, { file, index: at });
  const header = outline.headers.findLast((found) => isIn(found, index));
  const needs: Need[] = [];

  const operands = operandsOnLine(outline, index);
  // A fallback is mostly for what an XRD rules out, so it counts as reached with what stands before it.
  const operand = operands.findLast(({ from }) => header !== undefined || !FALLS_BACK.test(outline.textAt(from)));
  const fallback = operands.find(({ from }) => from > (operand?.from ?? -1));
  const witness = Math.max(fallback ? fallback.from - 1 : index, (operand?.from ?? -1) + 1);
  if (operand) needs.push({ kind: 'operand', code: quoteOperand(outline, operand), test: runs(witness) });
  else needs.push({ kind: 'line', test: runs(witness) });

  if (header?.isCondition)
    needs.push({ kind: 'guard', code: conditionOf(outline, header), outcome: true, test: runs(header.to) });
  else if (header) needs.push({ kind: 'line', test: runs(header.to) });

  const variable = codebase.variableAt(place);
  if (variable && variable.name !== '_')
    needs.push({ kind: 'variable', code: variable.name, test: (run) => codebase.isUsed(run, file, variable) });

  const entry = outline.entries.find((found) => isIn(found, index) && isInTable(codebase, file, found));
  if (entry && comesFromRequest(codebase, entry.key))
    needs.push({
      kind: 'entry',
      code: JSON.stringify(entry.key),
      test: (run) => runs(index)(run) && run.has(entry.key),
    });

  const text = contentOf(outline.textAt(index));
  if (isCompared(outline, index) && /\w/.test(text) && comesFromRequest(codebase, text))
    needs.push({ kind: 'comparison', code: JSON.stringify(text), test: (run) => runs(index)(run) && run.has(text) });
  return needs;
}

/** The operands that start on a token's line, up to its own. Each has its operator first, and ends with the next or the line. */
function operandsOnLine({ tokens, language }: Outline, index: number): Range[] {
  const line = tokens[index]?.line;
  let [first, end] = [index, index];
  while (tokens[first - 1]?.line === line) first--;
  while (tokens[end]?.line === line) end++;
  const starts: number[] = [];
  for (let at = first; at < end; at++) {
    const { text = '', startsStatement } = tokens[at] ?? {};
    const isOtherwise = text === ':' && (at === first || tokens[starts.at(-1) ?? -1]?.text === '?');
    if (!startsStatement && (STARTS_OPERAND[language].test(text) || isOtherwise)) starts.push(at);
  }
  return starts.map((from, order) => ({ from, to: starts[order + 1] ?? end })).filter(({ from }) => from <= index);
}

/** Without its operator, and what only follows it on its line. */
function quoteOperand(outline: Outline, operand: Range): string {
  const from = operand.from + 1;
  let to = from;
  while (to < operand.to && !closes(outline.tokens[to]) && !/^[,:{]$/.test(to > from ? outline.textAt(to) : ''))
    to = Math.max(to, outline.partners.get(to) ?? to) + 1;
  return outline.quote({ from, to });
}

function isInRefusal({ tokens }: Outline, index: number): boolean {
  let from = index;
  while (from > 0 && !tokens[from]?.startsStatement) from--;
  let to = index + 1;
  while (to < tokens.length && !tokens[to]?.startsStatement) to++;
  return tokens.slice(from, to).some(({ text }) => REFUSES.test(text));
}

/** A string on one side of `==`, after `case`, or in a list after `in`. */
function isCompared(outline: Outline, index: number): boolean {
  if (!outline.textAt(index).startsWith('"')) return false;
  let first = index;
  while (outline.textAt(first - 1) === ',' && outline.tokens[first - 2]?.kind === 'string') first -= 2;
  const isInList = /^[([{]$/.test(outline.textAt(first - 1)) && outline.textAt(first - 2) === 'in';
  const isLoop = outline.textAt(first - 4) === 'for';
  return (
    (isInList && !isLoop) || COMPARES.test(outline.textAt(first - 1)) || /^[=!]==?$/.test(outline.textAt(index + 1))
  );
}

/** Whether a map is only ever read by keys that vary. */
function isInTable(codebase: Codebase, file: string, { map }: Entry): boolean {
  const isLookUp = (mention: Mention): boolean => {
    const next = codebase.outlineOf(mention.file).codeOf({ from: mention.index + 1, to: mention.index + 5 });
    return /^(\[|\. get \() [^"]/.test(next);
  };
  if (isLookUp({ file, index: map.to })) return true;
  const variable = codebase.variableAt({ file, index: map.from });
  if (variable === undefined || variable.to !== map.to + 1) return false;
  const readers = codebase.readersOf(file, variable);
  const isTest = (mention: Mention): boolean =>
    /(?<!for \S+) in$/.test(codebase.outlineOf(mention.file).codeOf({ from: mention.index - 3, to: mention.index }));
  const isWrite = ({ file: own, index }: Mention): boolean => {
    const outline = codebase.outlineOf(own);
    return outline.textAt((outline.partners.get(index + 1) ?? -2) + 1) === '=';
  };
  return readers.some(isLookUp) && readers.every((reader) => (isLookUp(reader) && !isWrite(reader)) || isTest(reader));
}

/** Whether the code has a text only as a key, or to compare with. A request must then have it for either to match. */
function comesFromRequest(codebase: Codebase, text: string): boolean {
  return codebase.mentionsOf(`"${text}"`).every(({ file, index }) => {
    const outline = codebase.outlineOf(file);
    return isCompared(outline, index) || outline.entries.some(({ from }) => from === index);
  });
}
