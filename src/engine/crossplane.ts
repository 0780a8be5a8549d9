import { type JsonObject, objectAt } from '../manifests/json.ts';
import { annotationOf, groupKindOf } from '../manifests/kubernetes.ts';

export const KEY_ANNOTATION = 'crossplane.io/composition-resource-name';
export const EXTERNAL_NAME_ANNOTATION = 'crossplane.io/external-name';
export const PAUSE_ANNOTATION = 'crossplane.io/paused';
export const COMPOSITE_LABEL = 'crossplane.io/composite';
export const CLAIM_NAME_LABEL = 'crossplane.io/claim-name';
export const CLAIM_NAMESPACE_LABEL = 'crossplane.io/claim-namespace';

/** The instant that `crossplane render` prints for every condition, and Crosscheck's fixed clock. */
export const RENDER_TIME = '2024-01-01T00:00:00Z';

export const isComposition = (object: JsonObject): boolean =>
  groupKindOf(object) === 'Composition.apiextensions.crossplane.io';
export const isDefinition = (object: JsonObject): boolean =>
  groupKindOf(object) === 'CompositeResourceDefinition.apiextensions.crossplane.io';
export const isFunction = (object: JsonObject): boolean => groupKindOf(object) === 'Function.pkg.crossplane.io';

/** A composed resource's name in the pipeline, which is not its `metadata.name`. */
export const keyOf = (resource: JsonObject): string => annotationOf(resource, KEY_ANNOTATION);

export const isPaused = (xr: JsonObject): boolean => annotationOf(xr, PAUSE_ANNOTATION) === 'true';

/** Where an XR keeps Crossplane's own fields: in `spec`, as in v1, or in `spec.crossplane`. */
export type Layout = 'legacy' | 'modern';

export function machineryPath(layout: Layout, field: string): string[] {
  return layout === 'legacy' ? ['spec', field] : ['spec', 'crossplane', field];
}

/** One of Crossplane's own fields, from whichever layout the XR or claim was written in. */
export function machineryOf(composite: JsonObject, field: string): JsonObject | undefined {
  return objectAt(composite, 'spec', 'crossplane', field) ?? objectAt(composite, 'spec', field);
}
