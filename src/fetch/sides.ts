import type { BundleNotes, ReadingNotes } from '../repository/reading-notes.ts';
import type { Bundle } from '../support/bundle.ts';

/** The files of a check, as they were read. */
export interface Sides<Files = Bundle> {
  /** The change's own files: those of its commit, or of the working tree. */
  readonly head: Files;
  /** Absent when nothing came before, as for a repository's first push. */
  readonly base?: Files | undefined;
  /** The base with the change merged in, if the target has moved on. It is checked in place of the head. */
  readonly merged?: Files | undefined;
  readonly notes?: (ReadingNotes & { readonly merged?: BundleNotes }) | undefined;
}

/** The sides as the check takes them, with the merged files as its head. */
export function checkedSides({ head, base, merged, notes = {} }: Sides): {
  head: Bundle;
  base: Bundle | undefined;
  notes: ReadingNotes;
} {
  const { merged: ofMerged, ...others } = notes;
  return merged ? { head: merged, base, notes: { ...others, head: ofMerged } } : { head, base, notes: others };
}
