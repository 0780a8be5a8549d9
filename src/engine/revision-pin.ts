import { hash } from 'node:crypto';
import { type Json, type JsonObject, objectAt, stringAt, valueAt, without } from '../manifests/json.ts';
import { labelOf, nameOf } from '../manifests/kubernetes.ts';
import type { Manifest } from '../manifests/manifest.ts';
import { writeYaml } from '../manifests/yaml/write.ts';
import { remembered } from '../support/remembered.ts';
import { machineryOf } from './crossplane.ts';
import type { Definition } from './definition.ts';

export const REVISION_TYPE = { apiVersion: 'apiextensions.crossplane.io/v1', kind: 'CompositionRevision' };
export const COMPOSITION_NAME_LABEL = 'crossplane.io/composition-name';

/** Which revision of its Composition an XR asks for. */
export type RevisionPin =
  | { readonly kind: 'newest' }
  /** The newest of those with some labels. */
  | { readonly kind: 'channel'; readonly labels: JsonObject }
  /** The one that it names. With no name, it is whichever the XR already has. */
  | { readonly kind: 'manual'; readonly name: string };

export function revisionPinOf(xr: JsonObject, definition: Definition | undefined): RevisionPin {
  const defaults = objectAt(definition?.manifest.object, 'spec');
  const policy =
    stringAt(xr, 'spec', 'crossplane', 'compositionUpdatePolicy') ||
    stringAt(xr, 'spec', 'compositionUpdatePolicy') ||
    stringAt(defaults, 'defaultCompositionUpdatePolicy');
  if (policy === 'Manual') return { kind: 'manual', name: stringAt(machineryOf(xr, 'compositionRevisionRef'), 'name') };
  const selector =
    machineryOf(xr, 'compositionRevisionSelector') ?? objectAt(defaults, 'defaultCompositionRevisionSelector');
  const labels = objectAt(selector, 'matchLabels') ?? {};
  return Object.keys(labels).length > 0 ? { kind: 'channel', labels } : { kind: 'newest' };
}

const compositions = new WeakMap<Manifest, Manifest>();

/** The Composition that a CompositionRevision is a copy of. */
export function compositionIn(revision: Manifest): Manifest {
  return remembered(compositions, revision, ({ object }) => ({
    ...revision,
    object: {
      apiVersion: REVISION_TYPE.apiVersion,
      kind: 'Composition',
      metadata: {
        name: labelOf(object, COMPOSITION_NAME_LABEL) || nameOf(object).replace(/-[^-]*$/, ''),
        labels: objectAt(object, 'metadata', 'labels') ?? {},
      },
      spec: without(objectAt(object, 'spec') ?? {}, 'revision'),
    },
  }));
}

const revisionNames = new WeakMap<JsonObject, string>();

/**
 * The name of the revision that Crossplane makes of a Composition that is applied just as it is written. Tools that add
 * labels or annotations change it, so a match is proof, and a mismatch says nothing.
 */
export function revisionNameOf(composition: JsonObject): string {
  return remembered(revisionNames, composition, () => {
    const spec = { mode: 'Pipeline', ...objectAt(composition, 'spec') };
    const parts: Json[] = ['labels', 'annotations'].map((field) => valueAt(composition, 'metadata', field) ?? null);
    return `${nameOf(composition)}-${hash('sha256', [...parts, spec].map((part) => writeYaml(part)).join('')).slice(0, 7)}`;
  });
}
