import { type JsonObject, objectAt } from '../manifests/json.ts';
import type { Layout } from './crossplane.ts';

const text = { type: 'string' };
const open = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const reference = { ...open, required: ['name'] };
const selector = { ...open, required: ['matchLabels'] };
const openList = { type: 'array', items: open };

/** The keywords that Crossplane takes from each section, besides its properties. It drops a default, for one. */
const COPIED = {
  spec: ['description', 'required', 'oneOf', 'x-kubernetes-validations', 'x-kubernetes-preserve-unknown-fields'],
  status: ['description', 'required', 'oneOf', 'x-kubernetes-validations'],
};

/** The schema that Crossplane makes of one XRD version: what was written for `spec` and `status`, plus its own fields. */
export function compositeSchema(written: JsonObject, layout: Layout, defaultUpdatePolicy: string): JsonObject {
  const machinery = {
    compositionRef: reference,
    compositionSelector: selector,
    compositionRevisionRef: reference,
    compositionRevisionSelector: selector,
    compositionUpdatePolicy: {
      ...text,
      enum: ['Automatic', 'Manual'],
      ...(defaultUpdatePolicy !== '' && { default: defaultUpdatePolicy }),
    },
    resourceRefs: openList,
  };
  const spec: JsonObject =
    layout === 'legacy'
      ? { ...machinery, claimRef: open, writeConnectionSecretToRef: open, ...removedInV2 }
      : { crossplane: { type: 'object', properties: machinery } };
  const status: JsonObject = {
    conditions: openList,
    lastHandledReconcileAt: text,
    ...(layout === 'legacy' && { connectionDetails: open, claimConditionTypes: { type: 'array', items: text } }),
  };
  const extended = (field: keyof typeof COPIED, fields: JsonObject): JsonObject => {
    const section = objectAt(written, 'properties', field) ?? {};
    return {
      ...Object.fromEntries(Object.entries(section).filter(([keyword]) => COPIED[field].includes(keyword))),
      type: 'object',
      properties: { ...objectAt(section, 'properties'), ...fields },
    };
  };
  const rules = written['x-kubernetes-validations'];
  const maxNameLength = objectAt(written, 'properties', 'metadata', 'properties', 'name')?.maxLength;
  return {
    type: 'object',
    ...(rules !== undefined && { 'x-kubernetes-validations': rules }),
    properties: {
      apiVersion: text,
      kind: text,
      // An XR's name becomes a label value.
      metadata: {
        type: 'object',
        properties: { name: { ...text, maxLength: Math.min(Number(maxNameLength ?? 63), 63) } },
      },
      spec: extended('spec', spec),
      status: extended('status', status),
    },
  };
}

// A legacy XRD may be meant for a v1 cluster, which still has these.
const removedInV2 = { publishConnectionDetailsTo: open, environmentConfigRefs: openList };
