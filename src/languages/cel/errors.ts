import type { Position } from '../../support/location.ts';

export type CelStage = 'parse' | 'check' | 'evaluation';

/** A mistake at an offset of an expression, counted in UTF-16 code units. */
export interface Issue {
  readonly offset: number;
  readonly message: string;
}

/** An expression does not parse, is ill-typed, or fails on its data. The message has the form that cel-go gives it. */
export class CelFailure extends Error {
  override readonly name: string = 'CelFailure';
  readonly stage: CelStage;
  /** Within the expression. */
  readonly position: Position | undefined;

  constructor(stage: CelStage, message: string, position?: Position) {
    super(message);
    this.stage = stage;
    this.position = position;
  }
}

export function positionAt(source: string, offset: number): Required<Position> {
  const before = source.slice(0, offset);
  return { line: before.split('\n').length, column: offset - before.lastIndexOf('\n') };
}

const maxReportedIssues = 100;

/** One failure for all the issues, each followed by its line and a pointer. */
export function failureFrom(stage: CelStage, source: string, issues: readonly Issue[]): CelFailure {
  const ordered = issues.toSorted((left, right) => left.offset - right.offset).slice(0, maxReportedIssues);
  const message = ordered.map((issue) => describeIssue(source, issue)).join('\n');
  return new CelFailure(stage, message, positionAt(source, ordered[0]?.offset ?? 0));
}

function describeIssue(source: string, { offset, message }: Issue): string {
  const { line, column } = positionAt(source, offset);
  const text = (source.split('\n')[line - 1] ?? '').replaceAll('\t', ' ');
  const before = Array.from(text.slice(0, column - 1));
  const heading = `ERROR: <input>:${line}:${before.length + 1}: ${message}`;
  if (source === '') return heading;
  // cel-go takes every character beyond ASCII to be wide, and pads it with a wide one.
  const dots = before.map((character) => (character < '\x80' ? '.' : '．')).join('');
  return `${heading}\n | ${text}\n | ${dots}${text.charAt(column - 1) < '\x80' ? '^' : '＾'}`;
}
