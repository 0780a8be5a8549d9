import type { Config } from '../../config/schema.ts';
import { isComposition, keyOf, machineryOf } from '../../engine/crossplane.ts';
import { type JsonObject, objectAt, overlay, stringAt } from '../../manifests/json.ts';
import { identityOf, nameOf, namespaceOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import { manifestsIn, type ParsedFiles } from '../../repository/documents/documents.ts';
import { isRenderOutput, nonInputs } from '../../repository/documents/non-inputs.ts';
import type { Bundle } from '../../support/bundle.ts';
import { groupBy } from '../../support/group-by.ts';
import { remembered } from '../../support/remembered.ts';
import { asBaseOf, withLiveChoices } from './git-versions.ts';

export interface Files {
  readonly bundle: Bundle;
  readonly config: Config;
  readonly parsed: ParsedFiles;
}

export interface Sides {
  readonly head: Files;
  readonly base: Files | undefined;
}

/** Git's objects, by each identity that they may have in a cluster. */
type GitObjects = ReadonlyMap<string, readonly Manifest[]>;

/**
 * Adds the live objects to both sides, except those that git has a version of: that is the one which a change edits.
 * What only the base has is left out of the head too, so that removing an XR from git still counts as removing it.
 * If the base `isPast`, what only the head has is left out of it likewise: that went live later.
 */
export function withSnapshot(exported: readonly Manifest[], { head, base }: Sides, isPast = false): Sides {
  const live = withoutClaims(exported.map(asLive));
  const [inHead, inBase] = [objectsIn(head), base && objectsIn(base)];
  const compositions = new Set(
    [...(inBase ?? inHead).values()].flat().flatMap(({ object }) => (isComposition(object) ? nameOf(object) : [])),
  );

  const extended = ({ bundle, config, parsed }: Files, inGit: GitObjects): Files => {
    const completed = new Map<Manifest, Manifest>();
    const kept = live.flatMap((manifest): Manifest[] => {
      const { object } = manifest;
      const [written, ...copies] = versionsIn(inGit, object);
      const earlier = versionsIn(inBase, object)[0]?.object;
      // Of several copies, it is not known which one is live.
      if (written && copies.length === 0) {
        const versions = { live: object, earlier, isAdopted: base !== undefined && !isPast && earlier === undefined };
        const chosen = withLiveChoices(written.object, versions, compositions);
        if (chosen !== written.object) completed.set(written, { ...written, object: chosen });
      }
      if (written || earlier) return [];
      const [added] = versionsIn(inHead, object);
      if (added && isPast) return [];
      const isXr = machineryOf(object, 'compositionRef') !== undefined || claimOf(object) !== undefined;
      return [added && isXr ? { ...manifest, object: asBaseOf(added.object, object) } : manifest];
    });
    return { bundle, config, parsed: new Map([...replaced(parsed, completed), ...groupBy(kept, ({ file }) => file)]) };
  };
  return { head: extended(head, inHead), base: base && inBase && extended(base, inBase) };
}

function versionsIn(inGit: GitObjects | undefined, live: JsonObject): Manifest[] {
  return keyOf(live) === '' ? identitiesOf(live).flatMap((identity) => inGit?.get(identity) ?? []) : [];
}

function replaced(parsed: ParsedFiles, replacements: ReadonlyMap<Manifest, Manifest>): ParsedFiles {
  const files = new Map(parsed);
  for (const file of new Set([...replacements.keys()].map((manifest) => manifest.file))) {
    const manifests = parsed.get(file);
    if (Array.isArray(manifests))
      files.set(
        file,
        manifests.map((manifest: Manifest) => replacements.get(manifest) ?? manifest),
      );
  }
  return files;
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

function objectsIn({ bundle, config, parsed }: Files): GitObjects {
  const manifests = manifestsIn(parsed);
  const whyNoInput = nonInputs(manifests, bundle, config);
  const objects = new Map<string, Manifest[]>();
  for (const manifest of manifests) {
    if (keyOf(manifest.object) !== '' || isRenderOutput(manifest) || whyNoInput(manifest.file)) continue;
    for (const identity of identitiesOnceApplied(manifest.object))
      remembered(objects, identity, () => []).push(manifest);
  }
  return objects;
}

/** A manifest that names no namespace is applied to the default one, unless its kind is cluster-scoped. */
export function identitiesOnceApplied(object: JsonObject): string[] {
  const applied = namespaceOf(object) === '' ? [overlay(object, { metadata: { namespace: 'default' } })] : [];
  return [object, ...applied].map(identityOf);
}
