/* An XR or claim that is both in git and live. Git's version counts, but a cluster knows more about it than git says. */

import { machineryPath } from '../../engine/crossplane.ts';
import {
  type Json,
  type JsonObject,
  jsonEqual,
  objectAt,
  stringAt,
  valueAt,
  without,
  withValueAt,
} from '../../manifests/json.ts';
import { kindOf } from '../../manifests/kubernetes.ts';
import { LAST_APPLIED } from '../../secrets/fields.ts';

export interface Versions {
  readonly live: JsonObject;
  /** What the base has in git. */
  readonly earlier: JsonObject | undefined;
  /** The change adds it to git, so its base is the live one. */
  readonly isAdopted: boolean;
}

/**
 * Crossplane writes its choice of Composition and revision into an XR, and applying a manifest that never had these
 * fields leaves them there. A Composition that is not among `compositions` cannot be run, so git's choice stands.
 */
export function withLiveChoices(
  written: JsonObject,
  { live, earlier, isAdopted }: Versions,
  compositions: ReadonlySet<string>,
): JsonObject {
  const layout = objectAt(live, 'spec', 'crossplane') ? 'modern' : 'legacy';
  const field = (object: JsonObject | undefined, name: string): Json | undefined =>
    valueAt(object, ...machineryPath(layout, name));
  const inheriting = (object: JsonObject, name: string): JsonObject => {
    const chosen = field(live, name);
    const isInGit = field(written, name) !== undefined || field(earlier, name) !== undefined;
    return chosen === undefined || isInGit ? object : withValueAt(object, machineryPath(layout, name), chosen);
  };
  // A new selector is left to choose, which shows whether it fits any Composition.
  const isReselected =
    earlier && !jsonEqual(field(earlier, 'compositionSelector'), field(written, 'compositionSelector'));
  if (isReselected || !compositions.has(stringAt(field(live, 'compositionRef'), 'name'))) return written;
  const isPinned =
    field(live, 'compositionUpdatePolicy') === 'Manual' && field(written, 'compositionUpdatePolicy') !== 'Automatic';
  const chosen = inheriting(written, 'compositionRef');
  // Where both sides name no revision, the XR stays at its own anyway.
  return isPinned && isAdopted ? inheriting(chosen, 'compositionRevisionRef') : chosen;
}

/** The base of an XR or claim that the change adds to git: the live XR, under the identity that git gives it. */
export function asBaseOf(written: JsonObject, live: JsonObject): JsonObject {
  const { name = '', namespace } = objectAt(written, 'metadata') ?? {};
  const metadata = objectAt(live, 'metadata') ?? {};
  const annotations = without(objectAt(metadata, 'annotations') ?? {}, LAST_APPLIED);
  const own = {
    name,
    ...(namespace !== undefined && { namespace }),
    ...(Object.keys(annotations).length > 0 && { annotations }),
  };
  if (kindOf(written) === kindOf(live))
    return { ...live, metadata: { ...without(metadata, 'namespace', 'annotations'), ...own } };
  const spec = without(objectAt(live, 'spec') ?? {}, 'claimRef', 'resourceRefs', 'writeConnectionSecretToRef');
  return {
    apiVersion: stringAt(live, 'spec', 'claimRef', 'apiVersion'),
    kind: stringAt(live, 'spec', 'claimRef', 'kind'),
    metadata: { labels: metadata.labels ?? {}, ...own },
    spec,
  };
}
