import type { Sandbox } from '../sandbox/sandbox.ts';
import { isPartPath, SNAPSHOT_FORMAT } from '../snapshots/layout.ts';
import type { Blobs } from '../store/blobs.ts';
import type { StoredCheck } from '../store/checks/checks.ts';
import { snapshotsOfCheck, type UsedSnapshot } from '../store/snapshots.ts';
import type { Store } from '../store/store.ts';
import type { Bundle } from '../support/bundle.ts';
import { InputError } from '../support/errors.ts';
import { ExportReader } from '../tasks/snapshots/export-reader.ts';
import { inChunks } from '../tasks/snapshots/export-text.ts';
import { inMemory, type OpenSnapshot } from '../tasks/snapshots/open-snapshot.ts';
import type { Tasks } from '../tasks/tasks.ts';

export async function openSnapshots(
  store: Store,
  sandbox: Sandbox<Tasks>,
  check: StoredCheck,
): Promise<OpenSnapshot[]> {
  const opened: OpenSnapshot[] = [];
  for (const used of await snapshotsOfCheck(store, check)) {
    if (used.format === SNAPSHOT_FORMAT) opened.push(await open(store.blobs, used));
    else
      opened.push(
        await inMemory(used.cluster, (await readExport(sandbox, await store.blobs.readBundle(used.filesBlob))).pack()),
      );
  }
  return opened;
}

async function open(blobs: Blobs, { cluster, filesBlob }: UsedSnapshot): Promise<OpenSnapshot> {
  const listing = await blobs.readListing(filesBlob);
  return {
    cluster,
    files: await blobs.readFiles([...listing].filter(([path]) => !isPartPath(path))),
    async readParts(paths) {
      const parts = await blobs.readFiles(paths.map((path) => [path, listing.get(path) ?? []]));
      return (path) => parts.get(path) ?? '';
    },
  };
}

/** A snapshot of the first format is an export as it was sent, so this is where its Secrets get their stand-ins. */
async function readExport(sandbox: Sandbox<Tasks>, files: Bundle): Promise<ExportReader> {
  try {
    const reader = new ExportReader(sandbox);
    for (const [name, text] of files) await reader.read(name, inChunks(text));
    return reader;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // It was accepted as a whole, which allows aliases between items that are far apart.
    const reader = new ExportReader(sandbox);
    for (const [name, text] of files) await reader.readPieces(name, [{ role: 'document', text, line: 1 }]);
    return reader;
  }
}
