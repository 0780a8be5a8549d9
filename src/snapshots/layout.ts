/*
 * A snapshot is a bundle of JSON files. Their paths come from hashes of names, so a file stays the same from one export
 * to the next unless one of its objects changes.
 *
 *   index        What is not worth keeping twice: the export's files, and the file and line of each row.
 *   shared/PAGE  Rows, which every plan loads: the objects that are not composed, and a placeholder for each part.
 *   parts/HASH   The composed resources with one ownership, which is all of an XR's. Only its cases load them.
 */

import { hash } from 'node:crypto';
import type { JsonObject } from '../manifests/json.ts';
import type { Path } from '../support/location.ts';
import type { Entry } from './export/entries.ts';

/** Format 1 was the files of the export, as they were sent. */
export const SNAPSHOT_FORMAT = 2;

export const INDEX = 'index';
export const PAGES = 1024;

export const pagePath = (page: number): string => `shared/${page}`;
export const partPath = (key: string): string => `parts/${hash('sha256', key, 'hex').slice(0, 24)}`;
export const isPartPath = (path: string): boolean => path.startsWith('parts/');

export function pageOf({ ownership, identity }: Entry): number {
  return hash('sha256', ownership ?? identity, 'buffer').readUInt16BE() % PAGES;
}

export type Place = readonly [file: number, line: number];

export interface Index {
  readonly objects: number;
  readonly files: readonly string[];
  /** By the path of a page, one for each of its rows. */
  readonly places: Readonly<Record<string, readonly Place[]>>;
}

export interface Row {
  readonly object: JsonObject;
  readonly standIns?: readonly Path[];
  /** For a placeholder, whose `object` is an ownership: the path of its part. */
  readonly part?: string;
  /** The resources in that part which own others in turn. */
  readonly owners?: readonly (readonly [kind: string, name: string])[];
}
