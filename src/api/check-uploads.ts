import { type Static, Type } from 'typebox';
import type { Sides } from '../fetch/sides.ts';
import type { StorableBundle } from '../store/blobs.ts';
import { findFilesOfCommit, type OwnFiles } from '../store/checks/checks.ts';
import { columnText } from '../store/database/column-text.ts';
import type { Store } from '../store/store.ts';
import type { Sender } from '../store/uploads.ts';
import type { Bundle } from '../support/bundle.ts';
import { MAX_CHECK_FILES, MAX_PATH_LENGTH } from './limits.ts';
import { bundleOfListing } from './listings.ts';
import { Problem } from './problems.ts';
import { PullRequest } from './schemas/check.ts';
import { described, exactly, mapOf, nullable, oneOf, shaped } from './schemas/common.ts';
import { line } from './schemas/project.ts';
import { Digest } from './uploaded-texts.ts';
import { bundleOfUpload, bundlePath } from './uploads.ts';

const commitId = (description: string): Type.TString =>
  shaped('^[0-9a-f]{7,64}$', "a commit's id: 7 to 64 hexadecimal digits, in lower case", { description });
const Path = Type.String({ maxLength: MAX_PATH_LENGTH });

const Gap = exactly({
  path: Path,
  cause: oneOf('lfs', 'git-crypt', 'submodule', 'outside-link', 'dangling-link'),
  version: Type.String({ description: 'Anything that changes when the content does.' }),
});

const BundleNotes = exactly({
  gaps: Type.Optional(Type.Array(Gap, { maxItems: MAX_CHECK_FILES, description: 'What could not be read.' })),
  samePaths: Type.Optional(
    Type.Array(Type.Array(Path), { description: 'The paths of each file that links lead to, the real one first.' }),
  ),
});

const Notes = exactly({
  head: Type.Optional(BundleNotes),
  base: Type.Optional(BundleNotes),
  merged: Type.Optional(BundleNotes),
  unmerged: Type.Optional(
    described(
      'The target has moved on, and the base is the merge base.',
      exactly({
        conflicts: Type.Array(Path),
        rules: Type.String({ description: "The text of crosscheck.yaml at the target's tip." }),
      }),
    ),
  ),
  renamed: Type.Optional(described('The change renames the checked folder.', exactly({ from: Path, to: Path }))),
});

const Listing = Type.Array(Digest, {
  maxItems: MAX_CHECK_FILES,
  description: 'Uploaded pages, each a JSON list of `{path, pieces}`. A file is its uploaded pieces, joined.',
});

const Listings = exactly({ head: Listing, base: Type.Optional(Listing), merged: Type.Optional(Listing) });

export const Upload = exactly({
  listings: Type.Optional(described('The sides as uploads, in place of `files` and the other texts.', Listings)),
  files: Type.Optional(mapOf(Type.String(), 'The text of each file of the head, by its path.')),
  baseFiles: Type.Optional(mapOf(Type.String(), 'All files of the base.')),
  baseChanges: Type.Optional(
    mapOf(nullable(Type.String()), 'Or only those that differ, with null for one that the base lacks.'),
  ),
  baseCommit: Type.Optional(
    commitId('With no other base, the base is the files that were first stored for this commit.'),
  ),
  mergeChanges: Type.Optional(
    mapOf(nullable(Type.String()), 'How the result of merging into the base differs from `files`. That is checked.'),
  ),
  notes: Type.Optional(described('How the files were read.', Notes)),
  commit: Type.Optional(commitId('The commit that the files are.')),
  folder: Type.Optional(
    described('The folder of the repository that they are from, which is empty for its top.', Path),
  ),
  branch: Type.Optional(line('Its branch.')),
  pullRequest: Type.Optional(PullRequest),
  fromFork: Type.Optional(Type.Boolean({ description: "Keeps the snapshot and the operator's functions from it." })),
});

type Upload = Static<typeof Upload>;

export async function sidesOfUpload(store: Store, sender: Sender, upload: Upload): Promise<Sides<StorableBundle>> {
  const { listings, files, baseFiles, baseChanges, mergeChanges, baseCommit, notes } = upload;
  if (listings && (files ?? baseFiles ?? baseChanges ?? mergeChanges))
    throw new Problem(400, 'Send listings or the texts of files, not both.');
  const sides = listings ? await listedSides(store, sender, listings) : inlineSides(upload);
  if (sides.base || baseCommit === undefined) return { ...sides, notes };
  const base = await storedBase(store, sender.projectId, baseCommit, upload.folder);
  return { ...sides, base: base.files, notes: base.notes ? { ...notes, base: base.notes } : notes };
}

async function listedSides(
  store: Store,
  sender: Sender,
  { head, base, merged }: Static<typeof Listings>,
): Promise<Sides<StorableBundle>> {
  return {
    head: await bundleOfListing(store, sender, head),
    base: base && (await bundleOfListing(store, sender, base)),
    merged: merged && (await bundleOfListing(store, sender, merged)),
  };
}

function inlineSides({ files, baseFiles, baseChanges, mergeChanges }: Upload): Sides {
  if (files === undefined) throw new Problem(400, "body must have required property 'files', or 'listings'.");
  if (baseFiles && baseChanges) throw new Problem(400, 'Send baseFiles or baseChanges, not both.');
  const head = bundleOfUpload(files, MAX_CHECK_FILES);
  return {
    head,
    base: baseFiles ? bundleOfUpload(baseFiles, MAX_CHECK_FILES) : baseChanges && withChanges(head, baseChanges),
    merged: mergeChanges && withChanges(head, mergeChanges),
  };
}

async function storedBase(
  store: Store,
  projectId: string,
  commit: string,
  folder: string | undefined,
): Promise<OwnFiles> {
  const stored = await findFilesOfCommit(store, { projectId, commit, folder: folder && columnText(folder) });
  if (!stored)
    throw new Problem(422, `The project has no check of commit ${commit}. Give its full id, or upload the base.`);
  return stored;
}

function withChanges(head: Bundle, changes: Readonly<Record<string, string | null>>): Bundle {
  const files = new Map(head);
  for (const [path, text] of Object.entries(changes)) {
    if (text === null) files.delete(bundlePath(path));
    else files.set(bundlePath(path), text);
  }
  return bundleOfUpload(Object.fromEntries(files), MAX_CHECK_FILES);
}
