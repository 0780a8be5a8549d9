// Where released versions of function-kcl differ from the one that is modelled, in ways that Compositions rely on.

/** False for a tag that is no version, which is taken for the newest. */
function isBetween(pinned: string | undefined, first: string, last: string): boolean {
  const sortable = (version = ''): string | undefined =>
    /^v(\d+)\.(\d+)\.(\d+)/
      .exec(version)
      ?.slice(1)
      .map((part) => part.padStart(6, '0'))
      .join('');
  const [version, from = '', to = ''] = [pinned, first, last].map((tag) => sortable(tag));
  return version !== undefined && from <= version && version <= to;
}

/** These releases run KCL 0.12.3 or an earlier one. */
export const hasLegacyKcl = (pinned: string | undefined): boolean => isBetween(pinned, 'v0.0.0', 'v0.12.2');

/** These turned the check off, because KCL's lazy evaluation can append an item twice. */
export const allowsRepeatedKeys = (pinned: string | undefined): boolean => isBetween(pinned, 'v0.9.4', 'v0.11.2');
