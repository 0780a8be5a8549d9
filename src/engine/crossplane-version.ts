import { type JsonObject, stringAt } from '../manifests/json.ts';
import { apiVersionOf, nameOf } from '../manifests/kubernetes.ts';

/** The releases of Crossplane that a cluster may run. A release counts as its major version times 100, plus its minor. */
export interface CrossplaneRange {
  readonly from: number;
  /** The first that it cannot be. */
  readonly below: number;
  /** Follows "according to". */
  readonly shownBy: string;
}

/** The first release without `spec.environment`. */
export const CROSSPLANE_1_18 = 118;
export const CROSSPLANE_2 = 200;

/** From the setting, such as `v1.17` or `v2`. */
export function rangeOfSetting(version: string): CrossplaneRange | undefined {
  return rangeOf(version, `"crossplane: ${version}" in crosscheck.yaml`);
}

/** From the constraint in a Configuration's or a project's metadata, such as `>=v1.18.0-0`. */
export function rangeOfPackage(metadata: JsonObject): CrossplaneRange | undefined {
  const constraint = stringAt(metadata, 'spec', 'crossplane', 'version');
  return rangeOf(constraint, `the constraint "${constraint}" of "${nameOf(metadata)}"`);
}

export function rangeOfDefinition(xrd: JsonObject): CrossplaneRange | undefined {
  return apiVersionOf(xrd).endsWith('/v2') ? rangeOf('v2', `the v2 XRD "${nameOf(xrd)}"`) : undefined;
}

/** Nothing for an empty constraint, or one with alternatives or of the form `A - B`. */
function rangeOf(constraint: string, shownBy: string): CrossplaneRange | undefined {
  const terms = [...constraint.matchAll(/(?:^|[\s,])([<>=!^~]*)\s*v?(\d+)(?:\.(\d+))?(?:\.(\d+))?/g)];
  if (terms.length === 0 || /\|\|| - /.test(constraint)) return undefined;
  let [from, below] = [0, Infinity];
  for (const [, operator = '', major, minor, patch] of terms) {
    const release = Number(major) * 100 + Number(minor ?? 0);
    const next = minor === undefined || operator === '^' ? (Number(major) + 1) * 100 : release + 1;
    if (operator === '!=') continue;
    if (!operator.includes('<')) from = Math.max(from, release);
    if (!operator.includes('>')) below = Math.min(below, operator === '<' && !Number(patch) ? release : next);
  }
  return { from, below, shownBy };
}
