import { Buffer } from 'node:buffer';
import type { Position } from '../../support/location.ts';
import { type Dialect, type Fault, Refusal } from './dialect.ts';
import { YamlError } from './error.ts';
import { Lines } from './lines.ts';
import { NO_KEY, Parser } from './parser.ts';
import { Scanner, SyntaxFault } from './scanner.ts';
import { checkTokens } from './token-check.ts';

export interface Document<Value> {
  readonly value: Value;
  /** The offset of the first token after the document, if there is one. Like Go's libraries, we read no further. */
  readonly rest: number | undefined;
}

const UNUSUAL = /[^\t\n -~]/;
const FORBIDDEN = /[^\t\n -~\xa0-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;

/** Reads the first document of a text by a dialect's rules. An empty text is an empty plain scalar. */
export function readDocument<Value>(source: string, dialect: Dialect<Value>): Document<Value> {
  if (!UNUSUAL.test(source)) return read(source, dialect);
  const text = normalize(source);
  const forbidden = text.search(FORBIDDEN);
  return forbidden < 0 ? read(text, dialect) : readUpToForbidden(text, forbidden, dialect);
}

/** The text that offsets refer to: it has no byte-order mark, and LF for CRLF, CR and NEL. */
export function normalize(source: string): string {
  return source.replace(/^\ufeff/, '').replace(/\r\n?|\x85/g, '\n');
}

function read<Value>(text: string, dialect: Dialect<Value>): Document<Value> {
  try {
    return parse(text, dialect);
  } catch (error) {
    throw toYamlError(error instanceof Refusal ? (syntaxFaultOf(text, dialect) ?? error) : error, text, dialect);
  }
}

function parse<Value>(text: string, dialect: Dialect<Value>): Document<Value> {
  const scanner = new Scanner(text);
  const checkUpTo = (offset: number): void => {
    const key = checkTokens(text, offset, dialect.lookahead ?? 0);
    if (key !== undefined) throw new SyntaxFault('parser', NO_KEY, offset, key);
  };
  let value: Value;
  try {
    value = new Parser(scanner, dialect).document();
  } catch (error) {
    if (error instanceof SyntaxFault) checkUpTo(error.noticed);
    throw error;
  }
  if (scanner.offset === text.length) return { value, rest: undefined };
  checkUpTo(scanner.offset);
  return { value, rest: scanner.offset };
}

function syntaxFaultOf(text: string, dialect: Dialect<unknown>): SyntaxFault | undefined {
  const ignore = (): null => null;
  const valueless = { scalar: ignore, list: ignore, key: ignore, collectionKey: ignore, copy: ignore };
  try {
    parse(text, { ...dialect, ...valueless, startMapping: ignore, set: ignore, endMapping: ignore });
  } catch (error) {
    if (error instanceof SyntaxFault) return error;
  }
  return undefined;
}

/** Go checks characters 512 bytes at a time, so a fault in an earlier block is found first. */
function readUpToForbidden(text: string, forbidden: number, dialect: Dialect<unknown>): never {
  const before = text.slice(0, forbidden);
  const blockOf = (offset: number): number => Buffer.byteLength(before.slice(0, offset)) >> 9;
  const fault = syntaxFaultOf(before, dialect);
  const comesFirst = fault !== undefined && blockOf(fault.noticed + 3) < blockOf(forbidden);
  throw toYamlError(comesFirst ? fault : new Refusal('control characters are not allowed', forbidden), text, dialect);
}

/** These are noticed long after the place that needs mending. */
const UNFINISHED = /expected ':'|expected ',' or|end of stream|document indicator/;

function toYamlError(error: unknown, text: string, dialect: Dialect<unknown>): unknown {
  if (!(error instanceof SyntaxFault || error instanceof Refusal)) return error;
  const { stage, noticed, context } =
    error instanceof Refusal ? { stage: 'value' as const, noticed: error.offset, context: error.offset } : error;
  const problem = error.message;
  // For libyaml's line numbers, every kind of break counts, and the token that ends the text has a line of its own.
  const libyamlLines = new Lines(text.replace(/[\u2028\u2029]/g, '\n').replace(/(?<=[^\n])$/, '\n'));
  const mark = (offset: number): Position =>
    libyamlLines.positionOf(stage === 'parser' && offset === text.length ? offset + 1 : offset);
  const fault: Fault = { stage, problem, noticed: mark(noticed), context: mark(context) };
  const culprit = UNFINISHED.test(problem) ? context : Math.min(noticed, text.length - 1);
  return new YamlError(dialect.word(fault), problem, new Lines(text).positionOf(culprit));
}
