import { Buffer } from 'node:buffer';
import type { Position } from '../../support/location.ts';
import { remembered } from '../../support/remembered.ts';
import type { Json } from '../json.ts';
import { YamlError, YamlLimitError } from './error.ts';
import { JsonFault, JsonReader } from './json-reader.ts';
import { kubernetesDialect } from './kubernetes-dialect.ts';
import { Lines, shift } from './lines.ts';
import { readDocument } from './read.ts';

/** One piece of a stream, as Kubernetes cuts it. Offsets are into the stream's text. */
export interface Piece {
  readonly syntax: 'yaml' | 'json';
  readonly start: number;
  readonly end: number;
  /** Null for a piece that holds nothing. */
  readonly value: Json;
  /** Where the part starts that Kubernetes leaves unread, if there is one. */
  readonly rest: number | undefined;
}

/** YAML pieces that were read before, by their text. They are given again as the very same values. */
export type KnownPieces = Map<string, Content>;

/** Chooses what is kept of a piece, before the next is read. `reread` gives an equal value, from the text alone. */
export type Keep = (value: Json, reread: () => Json) => Json;

export interface StreamOptions {
  readonly known?: KnownPieces | undefined;
  readonly keep?: Keep | undefined;
}

export type Content = Pick<Piece, 'value' | 'rest'>;

/**
 * Reads a stream as Kubernetes' YAML-or-JSON decoder does. A text that opens with a brace is a run of JSON values.
 * If its first or second value is not JSON after all, it is YAML from there on.
 */
export function readPieces(text: string, options: StreamOptions = {}): Piece[] {
  const pieces: Piece[] = [];
  if (/^[^\S\ufeff]{0,1023}\{/.test(text)) {
    const fault = readJsonPieces(text, pieces, options);
    if (fault !== undefined) fallBackToYaml(text, pieces, fault, options);
  } else {
    readYamlPieces(text, 0, pieces, options);
  }
  return pieces;
}

/** Adds JSON values until the text ends, or until a fault, which it returns. */
export function readJsonPieces(text: string, pieces: Piece[], { keep }: StreamOptions = {}): JsonFault | undefined {
  const reader = new JsonReader(text, kubernetesDialect);
  try {
    while (reader.peek() !== '') {
      const start = reader.offset;
      const value = reader.value();
      const end = reader.offset;
      const kept = keep ? keep(value, rereader(readJson, text.slice(start, end))) : value;
      pieces.push({ syntax: 'json', start, value: kept, end, rest: undefined });
    }
    return undefined;
  } catch (error) {
    if (error instanceof JsonFault) return error;
    throw error;
  }
}

function fallBackToYaml(text: string, pieces: Piece[], { message, offset }: JsonFault, options: StreamOptions): void {
  const count = pieces.length;
  const hasOffset = count < 2 && offset < text.length;
  const prefix = hasOffset ? `json: offset ${Buffer.byteLength(text.slice(0, offset)) + 1}: ` : '';
  const jsonError = (): YamlError => new YamlError(prefix + message, message, new Lines(text).positionOf(offset));
  const tail = text.slice(pieces.at(-1)?.end ?? 0).replace(/^[^\S\n]+/, '');
  // Kubernetes gives up on a tail of under four bytes.
  if (count > 1 || Buffer.byteLength(tail) < 4) throw jsonError();
  try {
    readYamlPieces(text, text.length - tail.length + (tail.startsWith('\n') ? 1 : 0), pieces, options);
  } catch (error) {
    throw error instanceof YamlError && pieces.length === count ? jsonError() : error;
  }
}

/** The stream is cut at lines that start with `---` before anything is parsed, even inside a quoted string. */
function readYamlPieces(text: string, from: number, pieces: Piece[], options: StreamOptions): void {
  let start = from;
  let separator = text.startsWith('---', from) ? from : nextSeparator(text, from);
  while (separator >= 0) {
    const lineEnd = text.indexOf('\n', separator) + 1 || text.length;
    const after = text.slice(separator + 3, lineEnd).trim();
    if (after !== '' && !after.startsWith('#')) {
      const problem = `invalid Yaml document separator: ${after}`;
      throw new YamlError(problem, problem, new Lines(text).positionOf(separator));
    }
    // A separator with nothing before it stays in its piece, where Go's line numbers count it.
    if (separator > start) {
      pieces.push(readYamlPiece(text, start, separator, options));
      start = lineEnd;
    }
    separator = nextSeparator(text, separator);
  }
  if (start < text.length) pieces.push(readYamlPiece(text, start, text.length, options));
}

function nextSeparator(text: string, from: number): number {
  // Dashes are far rarer than line feeds, so this is quicker than a search for both.
  let found = text.indexOf('---', from + 1);
  while (found >= 0 && text[found - 1] !== '\n') found = text.indexOf('---', found + 3);
  return found;
}

function readYamlPiece(text: string, start: number, end: number, { known, keep }: StreamOptions): Piece {
  const source = text.slice(start, end);
  try {
    const { value, rest } = known ? remembered(known, source, readContent) : readContent(source);
    const kept = keep ? keep(value, rereader(readYaml, source)) : value;
    return { syntax: 'yaml', start, end, value: kept, rest: rest === undefined ? undefined : start + rest };
  } catch (error) {
    const inStream = (position: Position): Position => shift(position, new Lines(text).positionOf(start));
    if (error instanceof YamlError) throw new YamlError(error.message, error.problem, inStream(error.position));
    throw error instanceof YamlLimitError ? new YamlLimitError(error.message, inStream(error.position)) : error;
  }
}

function readContent(source: string): Content {
  return readDocument(source.endsWith('\n') ? source : `${source}\n`, kubernetesDialect);
}

const readYaml = (source: string): Json => readContent(source).value;
const readJson = (source: string): Json => new JsonReader(source, kubernetesDialect).value();

/** A closure that is made here holds the text alone, and nothing else of its caller's scope. */
function rereader(read: (source: string) => Json, source: string): () => Json {
  return () => read(source);
}
