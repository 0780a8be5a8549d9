import { readSchema, type Schema } from '../../../apiserver/schema.ts';
import { composedTypeOf } from '../../../engine/composition.ts';
import { PAUSE_ANNOTATION } from '../../../engine/crossplane.ts';
import { scopeOf } from '../../../engine/definition.ts';
import { revisionPinOf } from '../../../engine/revision-pin.ts';
import {
  isList,
  isObject,
  type Json,
  type JsonObject,
  listAt,
  mapValues,
  objectAt,
  overlay,
  stringAt,
  without,
} from '../../../manifests/json.ts';
import { groupKindOf, nameOf, namespaceOf, versionOf } from '../../../manifests/kubernetes.ts';
import type { Manifest } from '../../../manifests/manifest.ts';
import type { Revision } from '../../../repository/revision.ts';
import type { Plan } from '../../plan.ts';
import type { Target } from '../targets.ts';
import { type Candidate, type Edit, SECRET_REF } from './candidate.ts';
import { FREE_TEXT, fullestOf, smallestOf } from './samples.ts';

/** What the XRs of one Composition can look like. */
export interface Shape {
  /** The XRD of each side that has one, the base's first. */
  readonly xrds: readonly JsonObject[];
  /** As written, without Crossplane's own fields. With no XRD, the types of the first example. */
  readonly before: Schema;
  readonly after: Schema;
  /** With no XRD there is none, because nothing tells which of an example's fields may be left out. */
  readonly smallest: Candidate | undefined;
  /** The smallest that the head's XRD admits. */
  readonly smallestAfter: Candidate;
  readonly examples: readonly Candidate[];
  /** The edits that make a claim of these XRs, or XRs of these claims, if the XRD has both. */
  readonly otherForm: readonly Edit[] | undefined;
}

/** Fields with which an XR picks a revision, or that only Crossplane writes. */
const MACHINERY = /^(composition(Revision.*|UpdatePolicy)|resourceRefs?)$/;

const READS_NAMESPACE = /(composite\.resource|xr)\??\.metadata\??\.namespace/;

export function shapeOf({ base, head }: Plan, target: Target): Shape {
  const type = composedTypeOf((target.base ?? target.head).object);
  const xrdIn = (revision: Revision | undefined, composition: Manifest | undefined): JsonObject | undefined =>
    composition &&
    revision?.xrdOf(groupKindOf(type), [target.examples[0]?.either.xr.file ?? composition.file, composition.file])
      ?.object;
  const xrds = [xrdIn(base, target.base), xrdIn(head, target.head)].filter((xrd) => xrd !== undefined);
  const real = target.examples.map(({ base: earlier, either }) => (earlier ?? either).xr.object);
  const envelope = envelopeOf(real[0]) ?? newEnvelope({ ...type }, xrds[0], target.head.object);
  // Where every example is pinned, so are the generated XRs, which an edit then reaches no sooner than the real ones.
  const isPinned = real.length > 0 && real.every((xr) => revisionPinOf(xr, undefined).kind !== 'newest');
  const pin = isPinned
    ? specWith(real[0] ?? {}, (field) => MACHINERY.test(field) && !field.startsWith('resourceRef'))
    : {};
  // All have one name, so that keys which are made from it are alike.
  const examples = real
    .filter(({ kind }) => kind === envelope.kind)
    .map((xr) => overlay(asCandidate(xr, envelope), pin));

  const schemaIn = (xrd: JsonObject | undefined): Schema => {
    const version = listAt(xrd, 'spec', 'versions').find(
      (entry) => stringAt(entry, 'name') === versionOf(type.apiVersion),
    );
    return readSchema(
      xrd ? objectAt(version, 'schema', 'openAPIV3Schema') : typesOf({ spec: examples[0]?.spec ?? {} }),
    );
  };
  const [before, after] = [schemaIn(xrds[0]), schemaIn(xrds.at(-1))];
  const smallestUnder = ({ properties }: Schema): Candidate => {
    const spec = properties.get('spec');
    const required = objectAt(spec && smallestOf({ ...spec, type: 'object' }, 'spec'));
    return overlay({ ...envelope, spec: { ...required, ...selectionOf(head, target.head, xrds[0]) } }, pin);
  };
  const claimKind = stringAt(xrds[0], 'spec', 'claimNames', 'kind');
  const isClaim = envelope.kind === claimKind;
  const otherForm = [
    { path: ['kind'], value: isClaim ? type.kind : claimKind },
    { path: ['metadata', 'namespace'], value: isClaim ? undefined : 'default' },
    // Only an XR can name the namespace of its Secret.
    ...(JSON.stringify(target.head.object).includes(`${SECRET_REF}.namespace`)
      ? [{ path: ['spec', SECRET_REF], value: { name: FREE_TEXT, ...(isClaim && { namespace: 'default' }) } }]
      : []),
  ];
  return {
    xrds,
    before,
    after,
    examples,
    otherForm: claimKind === '' ? undefined : otherForm,
    smallest: xrds.length > 0 || examples.length === 0 ? smallestUnder(before) : undefined,
    smallestAfter: smallestUnder(after),
  };
}

function envelopeOf(xr: JsonObject | undefined): JsonObject | undefined {
  if (xr === undefined) return undefined;
  const usable = (name: string): string => (/^[a-z\d][a-z\d.-]*$/.test(name) ? name : FREE_TEXT);
  const metadata = { name: usable(nameOf(xr)), ...(namespaceOf(xr) && { namespace: usable(namespaceOf(xr)) }) };
  return { apiVersion: xr.apiVersion ?? '', kind: xr.kind ?? '', metadata };
}

/** A claim, if the XRD offers one and the Composition speaks of it. */
function newEnvelope(type: JsonObject, xrd: JsonObject | undefined, composition: JsonObject): JsonObject {
  const code = JSON.stringify(composition.spec ?? {});
  const claimKind = /claim/i.test(code) ? stringAt(xrd, 'spec', 'claimNames', 'kind') : '';
  const isNamespaced = claimKind !== '' || (xrd ? scopeOf(xrd) === 'Namespaced' : READS_NAMESPACE.test(code));
  return {
    ...type,
    ...(claimKind && { kind: claimKind }),
    metadata: { name: FREE_TEXT, ...(isNamespaced && { namespace: 'default' }) },
  };
}

function asCandidate(xr: JsonObject, envelope: JsonObject): Candidate {
  const labels = objectAt(xr, 'metadata', 'labels');
  const annotations = objectAt(xr, 'metadata', 'annotations');
  return {
    ...envelope,
    metadata: {
      ...objectAt(envelope, 'metadata'),
      ...(labels && { labels }),
      ...(annotations && { annotations: without(annotations, PAUSE_ANNOTATION) }),
    },
    ...specWith(xr, (field) => !MACHINERY.test(field)),
  };
}

/** An XR's spec with only the fields that `keeps` allows, at the top and under `crossplane`. */
function specWith(xr: JsonObject, keeps: (field: string) => boolean): JsonObject {
  const kept = (fields: JsonObject = {}): JsonObject =>
    Object.fromEntries(Object.entries(fields).filter(([field]) => keeps(field)));
  const crossplane = objectAt(xr, 'spec', 'crossplane');
  return { spec: { ...kept(objectAt(xr, 'spec')), ...(crossplane && { crossplane: kept(crossplane) }) } };
}

/** How an XR chooses this Composition, where there are others or where the code reads that. */
function selectionOf({ documents }: Revision, { object }: Manifest, xrd: JsonObject | undefined): JsonObject {
  const type = composedTypeOf(object);
  const hasRivals = documents.byRole.composition.some(
    (other) =>
      nameOf(other.object) !== nameOf(object) && groupKindOf(composedTypeOf(other.object)) === groupKindOf(type),
  );
  if (!hasRivals && !JSON.stringify(object.spec ?? {}).includes('compositionSelector')) return {};
  const matchLabels = objectAt(object, 'metadata', 'labels');
  const selection: JsonObject = matchLabels
    ? { compositionSelector: { matchLabels } }
    : { compositionRef: { name: nameOf(object) } };
  return xrd && scopeOf(xrd) !== 'LegacyCluster' ? { crossplane: selection } : selection;
}

function typesOf(value: Json): JsonObject {
  if (isList(value)) return { type: 'array', ...(value[0] !== undefined && { items: typesOf(value[0]) }) };
  if (isObject(value)) return { type: 'object', properties: mapValues(value, typesOf), required: Object.keys(value) };
  return { type: typeof value };
}

/** A candidate with every field that the base's XRD declares. */
export function filledIn(candidate: Candidate, { before, xrds }: Shape): Candidate {
  const spec = xrds.length > 0 ? objectAt(fullestOf(before.properties.get('spec'), 'spec')) : undefined;
  return spec ? overlay({ spec }, candidate) : candidate;
}
