import { isList, isObject, type Json, own, sortedKeys } from '../../../manifests/json.ts';
import type { Path } from '../../../support/location.ts';
import { compareAmounts } from '../quantities.ts';

/** Maps in which an empty value is not the same as none. */
const TEXT_MAPS = new Set<unknown>([
  'annotations',
  'binaryData',
  'data',
  'labels',
  'matchLabels',
  'nodeSelector',
  'parameters',
]);
/** Fields that Go holds by pointer, so that their zero is a value too. OpenAPI does not tell which those are. */
const POINTERS = new Set<unknown>([
  'automountServiceAccountToken',
  'completions',
  'enableServiceLinks',
  'optional',
  'shareProcessNamespace',
  'storageClassName',
]);

/** Where two complete objects first differ to the server, for which `1Gi` is `1024Mi` and most zeros are absent. */
export function firstDifference(left: Json | undefined, right: Json | undefined, path: Path): Path | undefined {
  if (left === right) return undefined;
  const [parent, name] = [path.at(-2), path.at(-1)];
  if (isObject(left) && isObject(right)) {
    return firstOf(sortedKeys({ ...left, ...right }), (key) =>
      firstDifference(own(left, key), own(right, key), [...path, key]),
    );
  }
  if (isList(left) && isList(right) && left.length === right.length) {
    return firstOf(left.keys(), (index) => firstDifference(left[index], right[index], [...path, index]));
  }
  if (parent === 'requests' || parent === 'limits') return compareAmounts(left, right) === 0 ? undefined : path;
  if (name === 'sizeLimit' || name === 'divisor') return compareAmounts(left ?? 0, right ?? 0) === 0 ? undefined : path;
  const zeroIsAbsent = !TEXT_MAPS.has(parent) && !POINTERS.has(name) && parent !== 'securityContext';
  return zeroIsAbsent && !left && !right ? undefined : path;
}

function firstOf<Step>(steps: Iterable<Step>, find: (step: Step) => Path | undefined): Path | undefined {
  for (const step of steps) {
    const found = find(step);
    if (found) return found;
  }
  return undefined;
}
