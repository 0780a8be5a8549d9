import { InputError } from '../support/errors.ts';
import type { Location, Path, Position } from '../support/location.ts';
import { isList, isObject, type Json, type JsonObject, stringAt } from './json.ts';
import { type DocumentSource, Outline, plainStartOf } from './yaml/outline.ts';
import type { Keep } from './yaml/stream.ts';
import { readUserFile } from './yaml/user-file.ts';

/** One object from a user's file. It is plain data, so it can be sent to another process. */
export interface Manifest {
  readonly object: JsonObject;
  readonly file: string;
  /** What `locate` needs. A manifest that was not read from text has none. */
  readonly source?: ManifestSource;
  /** An object of a snapshot has this instead. Its text is not kept, so nothing can quote it. */
  readonly exported?: Exported;
}

export interface Exported {
  readonly line: number;
  /** Where it has stand-ins for the values of Secrets. */
  readonly standIns?: readonly Path[] | undefined;
}

export interface ManifestSource {
  /** Shared by the items of a list. */
  readonly document: DocumentSource;
  /** The way from the document to the object. */
  readonly path: Path;
}

/** The objects in a YAML or JSON file, with lists unpacked. Throws an `InputError` that says what to mend. */
export function readManifests(file: string, text: string, keep?: Keep): Manifest[] {
  return readUserFile(file, text, keep).flatMap(({ value, document }) => unpack(value, file, { document, path: [] }));
}

function unpack(value: Json, file: string, source: ManifestSource): Manifest[] {
  const { document, path } = source;
  const unpackItems = (items: readonly Json[], ...field: Path): Manifest[] =>
    items.flatMap((item, index) =>
      item === null ? [] : unpack(item, file, { document, path: [...path, ...field, index] }),
    );

  if (isList(value) && path.length === 0) return unpackItems(value);
  if (!isObject(value)) {
    const found = isList(value) ? 'a list' : `a ${typeof value}`;
    const message = `Expected an object with "apiVersion" and "kind", but found ${found}. Write each field as "key: value", with a space after the colon.`;
    throw new InputError('invalid-yaml', message, locate({ object: {}, file, source }));
  }
  return isListKind(value)
    ? unpackItems(isList(value.items) ? value.items : [], 'items')
    : [{ object: value, file, source }];
}

/** `kind: List` as kubectl prints it, or a typed list such as `BucketList` as the API server returns it. */
function isListKind(object: JsonObject): boolean {
  const kind = stringAt(object, 'kind');
  if (isList(object.items))
    return kind === 'List' || (kind.endsWith('List') && stringAt(object, 'metadata', 'name') === '');
  return kind === 'List' && object.items == null && stringAt(object, 'apiVersion') === 'v1';
}

const outlines = new WeakMap<DocumentSource, Outline>();

/**
 * Where the key or item at a path is written, or its nearest ancestor that exists. `within` is a position inside
 * the string at that path, such as a line and column of a template, and gives that character's place in the file.
 */
export function locate({ file, source, exported }: Manifest, path: Path = [], within?: Position): Location {
  if (source === undefined) return { file, line: exported?.line ?? 1 };
  const start = path.length + source.path.length === 0 ? plainStartOf(source.document) : undefined;
  if (start) return { file, ...start };
  const outline = outlines.get(source.document) ?? new Outline(source.document);
  outlines.set(source.document, outline);
  return { file, ...outline.positionOf([...source.path, ...path], within) };
}
