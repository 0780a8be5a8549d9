import { InputError } from '../../support/errors.ts';
import { NOT_UTF8 } from '../../support/file-text.ts';
import type { Position } from '../../support/location.ts';
import { isList, isObject, type Json } from '../json.ts';
import { YamlError, YamlLimitError } from './error.ts';
import { explain, FALSE_INDENTATION } from './explain.ts';
import { Lines } from './lines.ts';
import { type DocumentSource, sourceOf } from './outline.ts';
import { type Keep, type Piece, readJsonPieces, readPieces } from './stream.ts';

interface Mistake {
  readonly message: string;
  readonly position: Position;
}

/**
 * The documents of a file that a person wrote. They mean what they mean to Kubernetes, but how the file was saved
 * makes no difference, and nothing in it is dropped in silence.
 */
export function readUserFile(file: string, saved: string, keep?: Keep): { value: Json; document: DocumentSource }[] {
  // Files that were joined with `cat` have a byte-order mark at the start of each part.
  const text = saved.replace(/\r\r?\n|\r/g, '\n').replace(/^\ufeff/gm, '');
  const lines = new Lines(text);
  const refuse = ({ message, position }: Mistake): never => {
    throw new InputError('invalid-yaml', message, { file, ...position });
  };

  const misencoding = text.includes(NOT_UTF8) ? findDamage(text, lines) : undefined;
  if (misencoding) refuse(misencoding);

  let pieces: Piece[];
  try {
    pieces = readJsonArrays(text, keep) ?? readPieces(text, { keep });
  } catch (error) {
    if (error instanceof YamlLimitError) return refuse({ message: `${error.message}.`, position: error.position });
    if (!(error instanceof YamlError)) throw error;
    return refuse(findDamage(text, lines) ?? explainError(error, text, lines));
  }
  for (const piece of pieces) {
    const loss =
      findUnread(piece, text, lines) ??
      findMissingSeparator(piece, text, lines) ??
      findFalseIndentation(piece, text, lines);
    if (loss !== undefined) refuse(findDamage(text, lines) ?? loss);
  }
  return pieces
    .filter(({ value }) => value !== null)
    .map((piece) => ({ value: piece.value, document: sourceOf(piece, text, lines) }));
}

/** Kubernetes reads a JSON array as YAML, which would refuse some of JSON's escapes. */
function readJsonArrays(text: string, keep: Keep | undefined): Piece[] | undefined {
  const pieces: Piece[] = [];
  return /^\s*\[/.test(text) && readJsonPieces(text, pieces, { keep }) === undefined ? pieces : undefined;
}

function explainError(error: YamlError, text: string, lines: Lines): Mistake {
  const { position } = error;
  const line = text.slice(lines.startOf(position.line), lines.startOf(position.line + 1));
  // The patterns backtrack, and a minified file is one long line.
  return { message: explain(error, line.slice(0, 500)), position };
}

const DAMAGE: readonly (readonly [RegExp, string])[] = [
  [new RegExp(NOT_UTF8), 'This character is in another encoding, such as Latin-1. Save the file as UTF-8.'],
  [/^(?:<{7}|>{7})(?: |$)/m, 'The file holds the markers of a merge conflict. Resolve the conflict and remove them.'],
  [/^```/m, 'This line is the fence of a Markdown code block, which is not YAML. Remove it.'],
  [/^[ -]*[\w./-]+:\xa0/m, 'The colon on this line is followed by a no-break space. Type an ordinary space instead.'],
];

/** Causes that a parser would report as something else, and often somewhere else. */
function findDamage(text: string, lines: Lines): Mistake | undefined {
  if (/^[\ufffd-\uffff\xfe\xff]{0,2}(?:[^\0]\0[^\0]\0|\0[^\0]\0[^\0])/.test(text)) {
    return {
      message: 'The file is encoded as UTF-16, as Windows PowerShell writes it. Save it as UTF-8.',
      position: { line: 1, column: 1 },
    };
  }
  for (const [pattern, message] of DAMAGE) {
    const offset = text.search(pattern);
    if (offset >= 0) return { message, position: lines.positionOf(offset) };
  }
  return undefined;
}

function findUnread({ rest, end }: Piece, text: string, lines: Lines): Mistake | undefined {
  if (rest === undefined) return undefined;
  let offset = rest;
  for (const line of text.slice(rest, end).split('\n')) {
    if (!/^(?:\.\.\.(?!\S))?\s*(?:#|$)/.test(line)) {
      const advice = text.startsWith('...', rest)
        ? 'The "..." above ends it. Write "---" there instead.'
        : 'Indent this line like the first line of the document, or put "---" above it to start another.';
      const message = `The document has ended before this point, so Kubernetes would ignore the rest of it. ${advice}`;
      return { message, position: lines.positionOf(offset) };
    }
    offset += line.length + 1;
  }
  return undefined;
}

/** Two objects with no `---` between them are one mapping, in which the second overwrites the first. */
function findMissingSeparator({ start, end }: Piece, text: string, lines: Lines): Mistake | undefined {
  const source = text.slice(start, end);
  const [, secondKind] = source.matchAll(/^kind:\s/gm);
  if (secondKind === undefined) return undefined;
  const [, secondVersion] = source.matchAll(/^apiVersion:\s/gm);
  if (secondVersion === undefined) return undefined;
  return {
    message: 'A second object starts here, and would overwrite the one above it. Put a line with "---" between them.',
    position: lines.positionOf(start + Math.min(secondKind.index, secondVersion.index)),
  };
}

/** Text pasted from a web page may be indented with no-break spaces, which YAML takes for the start of a key. */
function findFalseIndentation({ start, end, value }: Piece, text: string, lines: Lines): Mistake | undefined {
  const source = text.slice(start, end);
  // The first test is far quicker on text that is indented deeply.
  const key =
    /[^\0-\x7f]/.test(source) && FALSE_INDENTATION.line.test(source)
      ? findKey(value, FALSE_INDENTATION.line)
      : undefined;
  const offset = key === undefined ? -1 : source.indexOf(`${key}:`);
  return offset < 0 ? undefined : { message: FALSE_INDENTATION.advice, position: lines.positionOf(start + offset) };
}

function findKey(value: Json, pattern: RegExp): string | undefined {
  if (!isObject(value) && !isList(value)) return undefined;
  for (const [key, member] of Object.entries(value)) {
    const found = pattern.test(key) ? key : findKey(member, pattern);
    if (found !== undefined) return found;
  }
  return undefined;
}
