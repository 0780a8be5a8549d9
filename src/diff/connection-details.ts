import type { Keyed } from '../functions/protocol.ts';
import { own, sortedKeys } from '../manifests/json.ts';
import { MASK } from '../secrets/masker.ts';
import type { FieldChange } from './change.ts';
import { childPath } from './fields.ts';

/** The connection details that differ, as fields of the XR. The real values are compared, and none is shown. */
export function diffConnectionDetails(before: Keyed<string> = {}, after: Keyed<string> = {}): FieldChange[] {
  return sortedKeys({ ...before, ...after }).flatMap((key) => {
    const [was, now] = [own(before, key), own(after, key)];
    if (was === now) return [];
    return {
      path: childPath('connectionDetails', key),
      ...(was !== undefined && { before: MASK }),
      ...(now !== undefined && { after: MASK }),
    };
  });
}
