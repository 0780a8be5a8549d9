import { isList, isObject, type Json, overlay } from '../manifests/json.ts';
import { locate, type Manifest } from '../manifests/manifest.ts';
import type { Bundle } from '../support/bundle.ts';
import { InputError } from '../support/errors.ts';
import { INDEX, type Index, type Row } from './layout.ts';

/**
 * All files of one cluster go in one folder, because an XR has a separate case for each folder of observed resources.
 */
const FOLDER = '@snapshot/';

/** What a plan needs of one cluster's snapshot. Plain data. */
export interface Snapshot {
  /** Empty if it was given no name. */
  readonly cluster: string;
  /** Its files, without the parts. */
  readonly files: Bundle;
}

/** A part, in the snapshot of a cluster. */
export interface PartRef {
  readonly cluster: string;
  readonly path: string;
}

/** Gives the text of each part. */
export type PartReader = (parts: readonly PartRef[]) => Promise<readonly string[]>;

/** Takes the place of composed resources in a plan. One with no `part` is there only for others to name as their owner. */
interface Placeholder extends Manifest {
  readonly part: PartRef | undefined;
}

export const isInSnapshot = ({ file }: { readonly file: string }): boolean => file.startsWith(FOLDER);
export const isPlaceholder = (manifest: Manifest): manifest is Placeholder => 'part' in manifest;

/** The objects that all cases share, and placeholders for the rest, in the order of the export. */
export function sharedManifestsOf({ cluster, files }: Snapshot): Manifest[] {
  const index = indexOf(files.get(INDEX) ?? '');
  const folder = cluster === '' ? FOLDER : `${FOLDER}${encodeURIComponent(cluster)}/`;
  const paths = index.files.map((name) => folder + encodeURIComponent(name.toWellFormed()));
  const placed = Object.entries(index.places).flatMap(([page, places]) =>
    rowsOf(files.get(page) ?? '').map((row, number) => ({ row, place: places[number] ?? [0, 1] })),
  );
  return placed
    .sort(({ place: left }, { place: right }) => left[0] - right[0] || left[1] - right[1])
    .flatMap(({ row: { object, standIns, part, owners = [] }, place: [number, line] }): Manifest[] => {
      const file = paths[number] ?? `${folder}unknown`;
      if (part === undefined) return [{ object, file, exported: { line, standIns } }];
      const placeholders: Placeholder[] = [
        { object, file, exported: { line }, part: { cluster, path: part } },
        ...owners.map(([kind, name]) => ({
          object: overlay(object, { kind, metadata: { name } }),
          file,
          exported: { line },
          part: undefined,
        })),
      ];
      return placeholders;
    });
}

/** The resources that a placeholder stands for. `text` is that of its part. */
export function manifestsOfPart(placeholder: Manifest, text: string): Manifest[] {
  const { file, line } = locate(placeholder);
  return rowsOf(text).map(({ object, standIns }) => ({ object, file, exported: { line, standIns } }));
}

/** Throws an `InputError` unless the text is an index. */
export function indexOf(text: string): Index {
  const index = parsed(text);
  const isSound =
    isObject(index) &&
    Number.isSafeInteger(index.objects) &&
    isList(index.files) &&
    index.files.every((name) => typeof name === 'string') &&
    isObject(index.places) &&
    Object.values(index.places).every((places) => isList(places) && places.every(isPlace));
  return isSound ? (index as unknown as Index) : damaged();
}

const isPlace = (place: Json): boolean => isList(place) && place.length === 2 && place.every(Number.isSafeInteger);

/** Throws an `InputError` unless the text is a page or a part. */
export function rowsOf(text: string): Row[] {
  const rows = parsed(text);
  const areLists = (value: Json | undefined): boolean => value === undefined || (isList(value) && value.every(isList));
  const isRow = (row: Json): boolean =>
    isObject(row) && isObject(row.object) && areLists(row.standIns) && areLists(row.owners);
  return isList(rows) && rows.every(isRow) ? (rows as unknown as Row[]) : damaged();
}

function parsed(text: string): Json {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return damaged();
  }
}

function damaged(): never {
  throw new InputError('invalid-snapshot', 'The snapshot is damaged. Send it again with "crosscheck snapshot".');
}
