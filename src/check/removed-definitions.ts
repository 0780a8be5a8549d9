import { nameOf } from '../manifests/kubernetes.ts';
import type { Manifest } from '../manifests/manifest.ts';
import type { Revision } from '../repository/revision.ts';

/**
 * The base's XRDs whose names the head lacks. Crossplane deletes every XR and claim of such a kind, even if another XRD
 * defines the kind again. One in a file that no longer parses was not removed on purpose.
 */
export function removedDefinitions(base: Revision, head: Revision): Manifest[] {
  const kept = new Set(head.documents.byRole.xrd.map(({ object }) => nameOf(object)));
  return base.documents.byRole.xrd.filter(
    ({ object, file }) => !kept.has(nameOf(object)) && !head.documents.unreadable.has(file),
  );
}
