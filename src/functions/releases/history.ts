/** What has been read of one upstream function's past. */
export interface History {
  /** The last release of each minor version. Every release up to these has been read. */
  readonly releases: readonly string[];
  /** All that behaves differently in any of them. */
  readonly changes: Readonly<Record<string, Change>>;
}

/** Something that the built-in does, and that older releases do not. */
export interface Change {
  /** The first release that has it. `>v1.2.3` stands for whichever release comes after that one. */
  readonly since: string;
  /** Follows "which brought". */
  readonly what: string;
  /** The input fields that came with it, each as its Go type and its name. */
  readonly fields?: readonly string[];
  /** The template functions or meta kinds that came with it. */
  readonly names?: readonly string[];
  /**
   * Set if the built-in cannot do as older releases did. It then either tells when a run is `affected`, or has to take
   * it that `any` run may be.
   */
  readonly unfollowed?: 'affected' | 'any';
}

interface Version {
  readonly line: string;
  /** Grows with the version. */
  readonly rank: number;
}

/** Nothing for a digest, a range, a branch or a build between releases (`v0.0.0-DATE-COMMIT`). */
function versionOf(tag: string): Version | undefined {
  const [, major, minor, patch] = /^v(\d{1,4})\.(\d{1,4})\.(\d{1,4})(?:$|[-+_])/.exec(tag) ?? [];
  const rank = Number(major) * 1e8 + Number(minor) * 1e4 + Number(patch);
  return rank > 0 ? { line: `${major}.${minor}`, rank } : undefined;
}

/** Whether a pinned release is from before a change. A tag that is no version is taken for the newest. */
export function lacks(pinned: string | undefined, { since }: Pick<Change, 'since'>): boolean {
  const version = pinned === undefined ? undefined : versionOf(pinned);
  if (version === undefined) return false;
  const named = versionOf(since.replace('>', ''))?.rank ?? 0;
  return since.startsWith('>') ? version.rank <= named : version.rank < named;
}

/** Whether a tag is exactly one of the releases that have been read. */
export function isKnownRelease(history: History | undefined, tag: string | undefined): boolean {
  const version = tag !== undefined && /^v[\d.]+$/.test(tag) ? versionOf(tag) : undefined;
  if (version === undefined || history === undefined) return false;
  return history.releases.map(versionOf).some((last) => last?.line === version.line && version.rank <= last.rank);
}

/** The change that brought a template function or a meta kind, if the first release did not have it. */
export function changeNaming({ changes }: History, name: string): Change | undefined {
  return Object.values(changes).find(({ names }) => names?.includes(name));
}

export function arrivalOf({ since }: Change): string {
  return since.replace('>', 'the release after ');
}
