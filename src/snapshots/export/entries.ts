import {
  CLAIM_NAME_LABEL,
  CLAIM_NAMESPACE_LABEL,
  COMPOSITE_LABEL,
  KEY_ANNOTATION,
  keyOf,
} from '../../engine/crossplane.ts';
import {
  canonicalJson,
  isObject,
  type JsonObject,
  listAt,
  objectAt,
  stringAt,
  without,
  withValueAt,
} from '../../manifests/json.ts';
import {
  apiVersionOf,
  controllerOf,
  identityOf,
  kindOf,
  labelOf,
  nameOf,
  namespaceOf,
  uidOf,
} from '../../manifests/kubernetes.ts';
import { locate, type Manifest, readManifests } from '../../manifests/manifest.ts';
import { readUserFile } from '../../manifests/yaml/user-file.ts';
import { InputError } from '../../support/errors.ts';
import type { Path } from '../../support/location.ts';
import type { Piece } from './piece.ts';

/** One object of an export. Only the sandbox parses its `json`. */
export interface Entry {
  /** The number of its file. */
  readonly file: number;
  readonly line: number;
  readonly identity: string;
  readonly uid: string;
  /** For a composed resource: its `ownershipOf`, as JSON. */
  readonly ownership?: string;
  /** Its controller's. */
  readonly owner?: { readonly kindAndName: string; readonly uid: string };
  /** Where it has stand-ins for the values of Secrets. */
  readonly standIns?: readonly Path[];
  readonly json: string;
}

export interface FilePiece extends Piece {
  readonly file: number;
  readonly name: string;
}

export const kindAndNameOf = (kind: string, name: string): string => `${kind}/${name}`;

/** Throws an `InputError`, which says where the fault is and quotes nothing. */
export function entriesOf(piece: FilePiece): Entry[] {
  if (piece.role === 'envelope') return checkEnvelope(piece);
  return manifestsOf(piece).flatMap((manifest): Entry[] => {
    const { object: exported } = manifest;
    if (kindOf(exported) === '' || apiVersionOf(exported) === '') return [];
    const object = trimmed(exported);
    const controller = controllerOf(object);
    const owner = controller && {
      kindAndName: kindAndNameOf(kindOf(controller), stringAt(controller, 'name')),
      uid: stringAt(controller, 'uid'),
    };
    return [
      {
        file: piece.file,
        line: lineOf(manifest, piece),
        identity: identityOf(object),
        uid: uidOf(object),
        ...(keyOf(object) !== '' && { ownership: canonicalJson(ownershipOf(object)), ...(owner && { owner }) }),
        json: JSON.stringify(object),
      },
    ];
  });
}

/** Locating an object parses its document again, which the cutter's count of lines mostly spares. */
function lineOf(manifest: Manifest, { line, itemLines }: Piece): number {
  const [index] = manifest.source?.path ?? [];
  if (index === undefined) return line + (manifest.source?.document.origin.line ?? 1) - 1;
  return itemLines?.[Number(index)] ?? line + locate(manifest).line - 1;
}

function manifestsOf(piece: FilePiece): Manifest[] {
  return withoutQuotes(piece, () => readManifests(piece.name, piece.text));
}

/** A parser's message may quote the text at fault, which may be a secret. */
function withoutQuotes<Value>({ name, line, role }: FilePiece, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const problem = /refers to an anchor/.test(error.message)
      ? 'This alias has no anchor near it. An export is read in pieces, so expand its aliases.'
      : 'The export is not valid YAML or JSON here. Was it cut short, or did a message of kubectl get into it?';
    const at = role === 'envelope' ? line : line + (error.location?.line ?? 1) - 1;
    throw new InputError('invalid-export', problem, { file: name, line: at });
  }
}

/** kubectl prints a List's kind after its items, so an export that was cut short lacks it. */
function checkEnvelope(piece: FilePiece): [] {
  const [envelope] = withoutQuotes(piece, () => readUserFile(piece.name, piece.text));
  if (stringAt(envelope?.value, 'kind').endsWith('List')) return [];
  const message = 'These items are not followed by "kind: List". Was the export cut short?';
  throw new InputError('invalid-export', message, { file: piece.name, line: piece.line });
}

/**
 * An object with all that decides which XR a composed resource belongs to, and nothing else. So a plan can find the
 * XR of all resources with one ownership, and load none of them.
 */
function ownershipOf(resource: JsonObject): JsonObject {
  const controller = controllerOf(resource);
  const labels = Object.fromEntries(
    [COMPOSITE_LABEL, CLAIM_NAME_LABEL, CLAIM_NAMESPACE_LABEL]
      .map((label) => [label, labelOf(resource, label)])
      .filter(([, value]) => value !== ''),
  ) as JsonObject;
  const names = { name: nameOf(resource), generateName: stringAt(resource, 'metadata', 'generateName') };
  const reference = controller && { controller: true, kind: kindOf(controller), name: stringAt(controller, 'name') };
  return {
    apiVersion: 'crosscheck/v1',
    kind: 'ComposedResources',
    metadata: {
      annotations: { [KEY_ANNOTATION]: '*' },
      labels,
      namespace: namespaceOf(resource),
      ...(reference ? { ownerReferences: [reference] } : Object.keys(labels).length === 0 && names),
    },
  };
}

/** A check applies only composed resources over their live selves, and never their status. */
function trimmed(object: JsonObject): JsonObject {
  const metadata = objectAt(object, 'metadata');
  if (metadata?.managedFields === undefined) return object;
  if (keyOf(object) === '') return { ...object, metadata: without(metadata, 'managedFields') };
  const managers = listAt(metadata, 'managedFields').map((entry) => (isObject(entry) ? without(entry, 'time') : entry));
  const used = managers.filter((entry) => Object.keys(objectAt(entry, 'fieldsV1') ?? {}).join() !== 'f:status');
  return withValueAt(object, ['metadata', 'managedFields'], used.length > 0 ? used : managers);
}
