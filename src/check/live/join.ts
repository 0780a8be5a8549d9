import type { Config } from '../../config/schema.ts';
import { keyOf } from '../../engine/crossplane.ts';
import { type JsonObject, objectAt, overlay, stringAt } from '../../manifests/json.ts';
import { identityOf, namespaceOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import { manifestsIn, type ParsedFiles } from '../../repository/documents/documents.ts';
import { isRenderOutput, nonInputs } from '../../repository/documents/non-inputs.ts';
import type { Bundle } from '../../support/bundle.ts';
import { groupBy } from '../../support/group-by.ts';

export interface Files {
  readonly bundle: Bundle;
  readonly config: Config;
  readonly parsed: ParsedFiles;
}

export interface Sides {
  readonly head: Files;
  readonly base: Files | undefined;
}

/**
 * Adds the live objects to both sides, except those that git has a version of: that is the one which a change edits.
 * What only the base has is left out of the head too, so that removing an XR from git still counts as removing it.
 * If the base `isPast`, what only the head has is left out of it likewise: that went live later.
 */
export function withSnapshot(exported: readonly Manifest[], { head, base }: Sides, isPast = false): Sides {
  const live = withoutClaims(exported.map(asLive));
  const extended = ({ bundle, config, parsed }: Files, inGit: ReadonlySet<string>): Files => {
    const kept = live.filter(({ object }) => keyOf(object) !== '' || !identitiesOf(object).some((id) => inGit.has(id)));
    return { bundle, config, parsed: new Map([...parsed, ...groupBy(kept, ({ file }) => file)]) };
  };
  const inBase = base ? identitiesIn(base) : [];
  const inEither = new Set([...inBase, ...identitiesIn(head)]);
  return {
    head: extended(head, inEither),
    base: base && extended(base, isPast ? inEither : new Set(inBase)),
  };
}

/** Tools that tidy an export drop `resourceVersion`, without which an XR is taken for the output of a render. */
function asLive(manifest: Manifest): Manifest {
  if (!isRenderOutput(manifest)) return manifest;
  return { ...manifest, object: overlay(manifest.object, { metadata: { resourceVersion: '1' } }) };
}

/** A claim and its XR are one case, and the XR is the one that is reconciled. */
function withoutClaims(live: readonly Manifest[]): Manifest[] {
  const claimed = new Set(live.flatMap(({ object }) => claimOf(object) ?? []));
  return live.filter(({ object }) => keyOf(object) !== '' || !claimed.has(identityOf(object)));
}

/** What the repository may call a live object: its own identity, and that of its claim. */
export function identitiesOf(object: JsonObject): string[] {
  return [identityOf(object), claimOf(object)].filter((identity) => identity !== undefined);
}

function claimOf(composite: JsonObject): string | undefined {
  const claim = objectAt(composite, 'spec', 'claimRef');
  const metadata = { name: stringAt(claim, 'name'), namespace: stringAt(claim, 'namespace') };
  return claim && identityOf({ ...claim, metadata });
}

function identitiesIn({ bundle, config, parsed }: Files): string[] {
  const manifests = manifestsIn(parsed);
  const whyNoInput = nonInputs(manifests, bundle, config);
  return manifests
    .filter((manifest) => keyOf(manifest.object) === '' && !isRenderOutput(manifest) && !whyNoInput(manifest.file))
    .flatMap(({ object }) => identitiesOnceApplied(object));
}

/** A manifest that names no namespace is applied to the default one, unless its kind is cluster-scoped. */
export function identitiesOnceApplied(object: JsonObject): string[] {
  const applied = namespaceOf(object) === '' ? [overlay(object, { metadata: { namespace: 'default' } })] : [];
  return [object, ...applied].map(identityOf);
}
