import type { Readable } from 'node:stream';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { isPartPath } from '../snapshots/layout.ts';
import { limitExport, MAX_EXPORT_CHARACTERS } from '../snapshots/limits.ts';
import type { Store } from '../store/store.ts';
import { type Sender, saveUploads } from '../store/uploads.ts';
import { InputError } from '../support/errors.ts';
import { formatLocation } from '../support/location.ts';
import { valueOf } from '../tasks/checks/plans.ts';
import { ExportReader, inBatches } from '../tasks/snapshots/export-reader.ts';
import type { Tasks } from '../tasks/tasks.ts';
import { readExportBody } from './export-bodies.ts';
import { bundleOfListing } from './listings.ts';
import { Problem } from './problems.ts';
import { requireUploads } from './uploaded-texts.ts';

/** A snapshot whose files are stored, and safe from retention for an hour. */
export interface ReceivedSnapshot {
  readonly objects: number;
  /** Each is the addresses of its pieces. */
  readonly files: ReadonlyMap<string, readonly string[]>;
}

export interface Receiver {
  readonly store: Store;
  readonly sandbox: Sandbox<Tasks>;
  readonly sender: Sender;
}

const CHARACTERS_PER_WRITE = 2_000_000;
const STATUSES: Readonly<Record<string, number>> = { 'export-too-large': 413, 'unreadable-export': 400 };

/** Packs an export as it arrives, and stores it a little at a time. */
export function receiveExport({ store, sandbox, sender }: Receiver, body: Readable): Promise<ReceivedSnapshot> {
  return withProblems(async () => {
    const reader = new ExportReader(sandbox);
    try {
      await readExportBody(reader, body.iterator({ destroyOnReturn: false }));
    } finally {
      // A client that is still sending reads no reply until it has finished.
      body.on('data', () => {}).resume();
    }
    const files = new Map<string, string[]>();
    for await (const batch of inBatches(reader.pack(), ([, text]) => text.length, CHARACTERS_PER_WRITE)) {
      const digests = await saveUploads(
        store,
        sender,
        batch.map(([, text]) => text),
      );
      const stored = digests.map(await requireUploads(store, sender, digests));
      for (const [index, [path]] of batch.entries()) files.set(path, [stored[index]?.address ?? '']);
    }
    return { objects: reader.counts.packed, files };
  });
}

/** For a snapshot that the client has packed and uploaded. Its parts are not read until a case needs them. */
export function receivePacked(
  { store, sandbox, sender }: Receiver,
  listing: readonly string[],
): Promise<ReceivedSnapshot> {
  return withProblems(async () => {
    const files = await bundleOfListing(store, sender, listing, MAX_EXPORT_CHARACTERS);
    const shared = new Map<string, string>();
    let characters = 0;
    for await (const some of inBatches(
      [...files].filter(([path]) => !isPartPath(path)),
      ([, pieces]) => pieces.length,
      50,
    )) {
      for (const [path, text] of await store.blobs.readFiles(some)) {
        limitExport('the XRs, Secrets and other objects that all cases share', (characters += text.length));
        shared.set(path, text);
      }
    }
    const { objects, parts } = valueOf(await sandbox.run('verifySnapshot', shared));
    if (!parts.every((path) => files.has(path))) throw new Problem(422, 'The snapshot lacks some of its parts.');
    return { objects, files };
  });
}

async function withProblems<Value>(work: () => Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const place = error.location ? `${formatLocation(error.location)}: ` : '';
    throw new Problem(STATUSES[error.code] ?? 422, place + error.message);
  }
}
