import { toBytes, toText } from '../../languages/go/bytes.ts';
import { sprintf } from '../../languages/go/format.ts';
import { marshalJson } from '../../languages/go/json.ts';
import { fromJson } from '../../languages/go/value.ts';
import { isObject, type Json, type JsonObject, objectAt, sortedKeys, stringAt, valueAt } from '../../manifests/json.ts';
import { YamlError } from '../../manifests/yaml/error.ts';
import { type Content, type KnownPieces, type Piece, readPieces } from '../../manifests/yaml/stream.ts';
import { sessionTable } from '../../support/session-table.ts';
import { Fatal } from '../fatal.ts';
import type { Origin } from '../origin.ts';
import { JsonTypeError, objectFrom } from '../typed-json.ts';
import { NAME_ANNOTATION } from './annotations.ts';
import { OutputFault } from './output-fault.ts';
import { encodingProblemOf, withContext } from './yaml-errors.ts';

// From one reconcile of an XR to the next, most documents stay as they were.
const knownPieces = sessionTable<string, Content>();

/** The objects in a template's output. Throws a `Fatal` about the first document that is not one. */
export function readDocuments(bytes: string, origin: Origin, session?: object): JsonObject[] {
  const text = toText(bytes);
  const encodingProblem = text === bytes ? undefined : encodingProblemOf(bytes);
  if (encodingProblem) throw new Fatal(`cannot decode manifest: ${encodingProblem}`, origin);
  try {
    return readObjects(text, origin, knownPieces(session));
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    // Upstream decodes one document at a time: a fault in an earlier one comes first, and its message counts them.
    const earlier = readDocuments(toBytes(textBeforeDocumentAt(text, error.position.line)), origin);
    const { message, place } = withContext(error.message, text, earlier.length);
    const code = text.split('\n', error.position.line).at(-1)?.trim();
    throw new OutputFault(`cannot decode manifest: ${message}`, origin, error.position, [{ text: place, code }]);
  }
}

/** Finds each top-level `kind` that another follows within one document. YAML keeps only the last of two equal keys. */
export function overwrittenDocuments(text: string): { readonly kind: string; readonly line: number }[] {
  const found = [];
  let start = 0;
  let previous: RegExpExecArray | undefined;
  for (const match of text.matchAll(/^(?:---.*|( *)kind: *["']?(\w*))/gm)) {
    const [written, indent] = match;
    if (indent === undefined) {
      [start, previous] = [match.index + written.length, undefined];
    } else if (indent === /^( *)[^\s#]/m.exec(text.slice(start))?.[1]) {
      if (previous) found.push({ kind: previous[2] ?? '', line: text.slice(0, previous.index).split('\n').length });
      previous = match;
    }
  }
  return found;
}

function textBeforeDocumentAt(text: string, line: number): string {
  const lines = text.split('\n').slice(0, line - 1);
  const separator = lines.findLastIndex((candidate) => candidate.startsWith('---'));
  return lines.slice(0, Math.max(separator, 0)).join('\n');
}

function readObjects(text: string, origin: Origin, known: KnownPieces | undefined): JsonObject[] {
  const objects: JsonObject[] = [];
  for (const piece of readPieces(text, { known })) {
    if (piece.value === null) continue;
    const document = objects.length;
    if (!isObject(piece.value) || !hasKind(piece.value)) {
      throw new OutputFault(`cannot decode manifest: ${whyNoObject(piece, text)}`, origin, { document, path: [] });
    }
    const problem = annotationsProblemOf(piece.value);
    if (problem) {
      const path = ['metadata', 'annotations', firstNonString(objectAt(piece.value, 'metadata', 'annotations') ?? {})];
      const message = `invalid annotations in resource '${describe(piece.value)}': ${problem}`;
      throw new OutputFault(message, origin, { document, path });
    }
    objects.push(piece.value);
  }
  return objects;
}

/** Kubernetes sees no kind in an object whose `apiVersion` has more than one slash. */
function hasKind({ apiVersion, kind }: JsonObject): boolean {
  if (typeof kind !== 'string' || kind === '') return false;
  return typeof apiVersion !== 'string' || apiVersion.indexOf('/') === apiVersion.lastIndexOf('/');
}

function whyNoObject({ syntax, value, start, end }: Piece, text: string): string {
  const prefix = syntax === 'yaml' ? 'error unmarshaling JSON: while decoding JSON: ' : '';
  try {
    const json = syntax === 'yaml' ? toText(marshalJson(fromJson(value))) : text.slice(start, end);
    objectFrom(value);
    return `${prefix}Object 'Kind' is missing in '${json}'`;
  } catch (error) {
    if (error instanceof JsonTypeError) return prefix + error.message;
    throw error;
  }
}

function annotationsProblemOf({ metadata }: JsonObject): string | undefined {
  if (metadata == null) return undefined;
  const annotations = isObject(metadata) ? metadata.annotations : metadata;
  if (annotations === undefined) return undefined;
  const prefix = '.metadata.annotations accessor error:';
  if (!isObject(annotations)) {
    return format(`${prefix} %v is of the type %[1]T, expected map[string]interface{}`, annotations);
  }
  if (Object.values(annotations).every((value) => typeof value === 'string')) return undefined;
  const key = firstNonString(annotations);
  const complaint = 'contains non-string value in the map under key %q: %v is of the type %[2]T, expected string';
  return format(`${prefix} ${complaint}`, key, annotations[key] ?? null);
}

function firstNonString(annotations: JsonObject): string {
  return sortedKeys(annotations).find((key) => typeof annotations[key] !== 'string') ?? '';
}

function describe(object: JsonObject): string {
  const apiVersion = stringAt(object, 'apiVersion');
  const name = valueAt(object, 'metadata', 'annotations', NAME_ANNOTATION) ?? null;
  const groupVersion = apiVersion.includes('/') ? apiVersion : `/${apiVersion}`;
  return format('%s, Kind=%s resource-name=%v', groupVersion, stringAt(object, 'kind'), name);
}

function format(pattern: string, ...values: readonly Json[]): string {
  return toText(sprintf(pattern, values.map(fromJson)));
}
