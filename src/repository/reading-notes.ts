/** A file or folder that is part of a revision, but whose content is not at hand. */
export interface Gap {
  readonly path: string;
  readonly cause: 'lfs' | 'git-crypt' | 'submodule' | 'outside-link' | 'dangling-link';
  /** Changes when the content may have: the hash of a file, the commit of a submodule, or the target of a link. */
  readonly version: string;
}

/** What a bundle's paths and texts do not say about the files that it was read from. */
export interface BundleNotes {
  readonly gaps?: readonly Gap[];
  /** For each file that symbolic links give several paths, those paths, with the one to prefer first. */
  readonly samePaths?: readonly (readonly string[])[];
}

/** The target has moved on, but the change was compared with the merge base instead of being merged into it. */
export interface Unmerged {
  /** The files that conflict. With none, the merge was not tried. */
  readonly conflicts: readonly string[];
  /** The text of crosscheck.yaml at the target's tip, which is empty if it has none. */
  readonly rules: string;
}

/** How the two sides of a check were read. Plain data. */
export interface ReadingNotes {
  readonly head?: BundleNotes;
  readonly base?: BundleNotes;
  readonly unmerged?: Unmerged;
  /** Both sides are points of a history, so what is live today says nothing about what the base had. */
  readonly isPast?: boolean;
  /** The paths of the checked folder from the top of the repository, if the change renames it. */
  readonly renamed?: { readonly from: string; readonly to: string };
}
