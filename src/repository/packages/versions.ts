import { parsePackage } from '../../engine/packages.ts';
import { GoError } from '../../languages/go/errors.ts';
import { compareVersions, parseVersion } from '../../languages/go/semver.ts';
import { fitsConstraint } from '../../languages/go/semver-constraint.ts';

export const isRelease = (tag: string): boolean => /^v?\d+\.\d+\.\d+([-+][\w.-]+)?$/.test(tag);

/** Whether a reference leaves its version open: by a range, or by a tag such as `v2` or `latest`. */
export function isOpen(reference: string): boolean {
  return !reference.includes('@') && !parsePackage(reference).versions.some(isRelease);
}

/**
 * For a range that the head replaces: the oldest version that a cluster may have by it, if the head rules that out.
 * With the newest, a raised minimum would compare a version with itself.
 */
export function oldestLeftBehind(reference: string, replacements: readonly string[]): string | undefined {
  const { name, versions } = parsePackage(reference);
  const [, major, minor = '0', patch = '0'] =
    /^(?:>=|[~^])\s*(v?\d+)(?:\.(\d+))?(?:\.(\d+))?(?![\w.-])/.exec(versions[0] ?? '') ?? [];
  const oldest = `${major}.${minor}.${patch}`;
  const admits = (other: string): boolean =>
    newestThatFits(parsePackage(other).versions[0] ?? '*', [oldest]) !== undefined;
  return major === undefined || replacements.length === 0 || replacements.some(admits)
    ? undefined
    : `${name}:${oldest}`;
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
