import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { Document, isSeq, parse, visit } from 'yaml';
import { isMap } from './driver/objects.ts';
import type { Pair } from './pair.ts';

type Messages = Readonly<Record<string, string>>;

/** What a cluster did on going from a pair's base to its head. Whatever is empty is left out. */
export interface Recording {
  /** The major version of the cluster's Crossplane. */
  readonly crossplane: number;
  /** Of the pair's files, so that a recording of other files is noticed. */
  readonly digest: string;
  /** Manifests that the API server refused, by `Kind/name`. An XRD counts if the CRD derived from it was refused. */
  readonly refused?: Messages;
  readonly refusedInBase?: Messages;
  /** XRs that are accepted only because they exist already. */
  readonly refusedAsNew?: Messages;
  /** Definitions that the head deletes, and that never finish going. */
  readonly terminating?: readonly string[];
  readonly failedOperations?: Messages;
  /** By the id of the XR or claim. */
  readonly xrs?: Readonly<Record<string, XrRecording>>;
}

/** Resources go by key, as in a check. One that was replaced is both created and deleted. */
export interface XrRecording {
  /** `restless` never stopped changing, `stalled` was not reconciled any more, and `absent` was never accepted. */
  readonly outcome: 'synced' | 'paused' | 'failed' | 'restless' | 'stalled' | 'deleted' | 'absent';
  readonly created?: readonly string[];
  /** The paths of the changed fields. A list is one field. */
  readonly updated?: Readonly<Record<string, readonly string[]>>;
  readonly deleted?: readonly string[];
  /** Still there, but no longer among the XR's references. */
  readonly abandoned?: readonly string[];
  /** Why the XR (`.`) or a nested one is not Synced, and why each resource was refused. */
  readonly failures?: Messages;
  readonly failuresInBase?: Messages;
  /** The keys that the XR's connection Secret ends with, and those of them that the head added or changed. */
  readonly connection?: { readonly keys?: readonly string[]; readonly written?: readonly string[] };
}

export const digestOf = ({ base, head }: Pair) =>
  createHash('sha256')
    .update(JSON.stringify([base, head]))
    .digest('hex')
    .slice(0, 16);

export const readRecording = (file): Recording => parse(readFileSync(file, 'utf8'));

export function writeRecording(file, recording: Recording) {
  const document = new Document(stable(recording));
  visit(document, (_, node) => {
    if (isSeq(node)) node.flow = true;
  });
  writeFileSync(file, document.toString({ lineWidth: 0, flowCollectionPadding: false }));
}

/** Sorted, without what is empty, and without the generated parts of names. */
function stable(value) {
  if (typeof value === 'string') return value.replaceAll(/-([\da-f]{12}|[\db-df-hj-np-tv-xz]{5}(?=["\s:/,]))\b/g, '-*');
  if (!isMap(value)) return value;
  const isEmpty = (part) => typeof part === 'object' && Object.keys(part).length === 0;
  const entries = Object.keys(value)
    .sort()
    .map((key) => [key, stable(value[key])]);
  return Object.fromEntries(entries.filter(([, part]) => !isEmpty(part)));
}
