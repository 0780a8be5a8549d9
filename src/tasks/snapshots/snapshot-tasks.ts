import { type WantedKinds, wantedKinds } from '../../check/live/wanted-kinds.ts';
import { failureOf } from '../../diagnostics/failure.ts';
import type { TypeRef } from '../../manifests/kubernetes.ts';
import { type Entry, entriesOf, type FilePiece } from '../../snapshots/export/entries.ts';
import { INDEX } from '../../snapshots/layout.ts';
import { indexOf, isPlaceholder, sharedManifestsOf } from '../../snapshots/open.ts';
import { type PackedPage, packPage } from '../../snapshots/pack.ts';
import { copyReplacer } from '../../snapshots/secrets/replace-copies.ts';
import { type Credentials, replaceSecrets } from '../../snapshots/secrets/replace-secrets.ts';
import type { Bundle } from '../../support/bundle.ts';
import { InputError } from '../../support/errors.ts';
import type { Answer } from '../checks/plans.ts';
import { entriesIn, type SpooledPage } from './spool.ts';

export function readPiecesTask(pieces: readonly FilePiece[]): Answer<Entry[]> {
  return answered(() => pieces.flatMap(entriesOf));
}

export function replaceSecretsTask(entries: readonly Entry[]): ReturnType<typeof replaceSecrets> {
  return replaceSecrets(entries);
}

export function packPagesTask(input: {
  readonly pages: readonly SpooledPage[];
  /** The numbers of the files to take. */
  readonly files: ReadonlySet<number>;
  readonly owners: ReadonlySet<string>;
  readonly credentials: Credentials;
}): Answer<PackedPage[]> {
  const withoutCopies = copyReplacer(input.credentials);
  return answered(() =>
    input.pages.flatMap((page) => {
      const entries = entriesIn(page).filter(({ file }) => input.files.has(file));
      return entries.length > 0 ? packPage(page.page, entries.map(withoutCopies), input.owners) : [];
    }),
  );
}

/** For a snapshot that a client has packed. `files` are all but its parts. */
export function verifySnapshotTask(files: Bundle): Answer<{ objects: number; parts: string[] }> {
  return answered(() => ({
    objects: indexOf(files.get(INDEX) ?? '').objects,
    parts: sharedManifestsOf({ cluster: '', files })
      .filter(isPlaceholder)
      .flatMap(({ part }) => part?.path ?? []),
  }));
}

export function wantedKindsTask({ files, served }: { files: Bundle; served: readonly TypeRef[] }): WantedKinds {
  return wantedKinds(files, served);
}

function answered<Value>(work: () => Value): Answer<Value> {
  try {
    return { value: work() };
  } catch (error) {
    if (error instanceof InputError) return { failure: failureOf(error) };
    throw error;
  }
}
