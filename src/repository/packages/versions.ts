import { parsePackage } from '../../engine/packages.ts';
import { GoError } from '../../languages/go/errors.ts';
import { compareVersions, parseVersion } from '../../languages/go/semver.ts';
import { fitsConstraint } from '../../languages/go/semver-constraint.ts';

export const isRelease = (tag: string): boolean => /^v?\d+\.\d+\.\d+([-+][\w.-]+)?$/.test(tag);

/** Whether a reference leaves its version open: by a range, or by a tag such as `v2` or `latest`. */
export function isOpen(reference: string): boolean {
  return !reference.includes('@') && !parsePackage(reference).versions.some(isRelease);
}

export function newestThatFits(range: string, tags: readonly string[]): string | undefined {
  const fits = (tag: string): boolean => {
    try {
      return fitsConstraint(range, tag);
    } catch (error) {
      if (error instanceof GoError) return false;
      throw error;
    }
  };
  return tags
    .filter(fits)
    .sort((left, right) => compareVersions(parseVersion(left), parseVersion(right)))
    .at(-1);
}
