import { formatFieldPath } from '../../manifests/fieldpath.ts';
import { isList, isObject, type Json, type JsonObject, objectAt, own } from '../../manifests/json.ts';
import { apiVersionOf, kindOf } from '../../manifests/kubernetes.ts';
import type { Path } from '../../support/location.ts';
import { didYouMean } from '../../support/near-miss.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { allAsked, locateResource } from '../resources.ts';
import type { RenderEvidence } from '../rule.ts';

const OF_ANY_OBJECT = ['apiVersion', 'kind', 'metadata', 'spec', 'status'];
const OF_METADATA = ['name', 'namespace', 'generateName', 'labels', 'annotations'];
const BESIDE_PARAMETERS = [
  'forProvider',
  'initProvider',
  'deletionPolicy',
  'managementPolicies',
  'managementPolicy',
  'providerConfigRef',
  'providerRef',
  'publishConnectionDetailsTo',
  'writeConnectionSecretToRef',
];
/** Some kinds have a `deletionPolicy` of their own, at the top or among their parameters. */
const NO_PARAMETERS = [
  'forProvider',
  'initProvider',
  'managementPolicies',
  'providerConfigRef',
  'writeConnectionSecretToRef',
];
/** Around an object in a request, as KCL and templates see it. */
const WRAPPER = /^([Rr]esource|Ready|ConnectionDetails)$/;
/** The lists beside a `base`, each with what tells its items from those of an object's own list of that name. */
const BESIDE_BASE: Readonly<Record<string, readonly string[]>> = {
  patches: ['fromFieldPath', 'combine', 'patchSetName'],
  connectionDetails: ['fromConnectionSecretKey', 'fromFieldPath'],
  readinessChecks: ['type'],
};
/** Where a list ends up when it is indented too far. */
const HOLDERS = [[], ['metadata'], ['spec'], ['spec', 'forProvider'], ['spec', 'forProvider', 'manifest']];

interface Misplaced {
  readonly path: Path;
  readonly why: string;
  readonly fix: string;
}

/** A resource has a field that no object of its sort has, which shows without a CRD. */
export function* misplacedField(evidence: RenderEvidence): Iterable<Diagnostic> {
  for (const [key, resource] of allAsked(evidence)) {
    if (isPlain(resource)) continue;
    const found = [...underBase(resource), ...atTop(resource), ...inManagedSpec(resource)];
    // KCL spreads all the parts of a wrapper at once, and that is one mistake.
    for (const { path, why, fix } of found.filter(
      (one, index) => !found.slice(0, index).some((earlier) => isSame(earlier, one)),
    )) {
      yield {
        code: 'misplaced-field',
        severity: 'warning',
        message: `${formatFieldPath(path)} of "${key}" ${why}. A cluster drops the field or refuses the resource.`,
        fix,
        ...locateResource(evidence, key, path),
      };
    }
  }
}

/** Passes the usual resource quickly. It must pass none in which a closer look would find something. */
function isPlain(resource: JsonObject): boolean {
  for (const field in resource) if (!OF_ANY_OBJECT.includes(field)) return false;
  const { metadata, spec } = resource;
  if (hasListOfTemplate(metadata) || hasListOfTemplate(spec)) return false;
  if (!isObject(spec) || !isObject(spec.forProvider)) return true;
  for (const field in spec) if (!BESIDE_PARAMETERS.includes(field)) return false;
  for (const field in spec.forProvider) if (NO_PARAMETERS.includes(field)) return false;
  if (hasListOfTemplate(spec.forProvider) || hasListOfTemplate(spec.forProvider.manifest)) return false;
  return spec.deletionPolicy === undefined || !apiVersionOf(resource).includes('.m.');
}

function hasListOfTemplate(value: Json | undefined): boolean {
  return isObject(value) && (value.patches ?? value.connectionDetails ?? value.readinessChecks) !== undefined;
}

function isSame(left: Misplaced, right: Misplaced): boolean {
  return left.path.join() === right.path.join() || (left.why === right.why && left.why === IS_WRAPPER);
}

function* underBase(resource: JsonObject): Iterable<Misplaced> {
  for (const holder of HOLDERS) {
    const object = objectAt(resource, ...holder);
    for (const field in object && BESIDE_BASE) {
      const items = own(object, field);
      const isOfTemplate = (item: Json): boolean =>
        isObject(item) && BESIDE_BASE[field]?.some((name) => name in item) === true;
      // A nested XR may well have readiness checks or patches in its own spec.
      const mayBeOwn = holder.length > 0 && !isManaged(resource) && field !== 'patches';
      if (!isList(items) || mayBeOwn || !items.some(isOfTemplate)) continue;
      const fix = `Indent ${field} as far as base.`;
      yield { path: [...holder, field], why: 'is part of the resource itself, so these never run', fix };
    }
  }
}

const IS_WRAPPER = 'is part of what a request has around an object, and not of the object';

function* atTop(resource: JsonObject): Iterable<Misplaced> {
  for (const field in resource) {
    if (OF_ANY_OBJECT.includes(field) || resource[field] === null) continue;
    const holder = OF_METADATA.includes(field) ? 'metadata' : NO_PARAMETERS.includes(field) ? 'spec' : undefined;
    if (WRAPPER.test(field) && isWrapped(resource)) {
      const fix = 'Take the object out first: dcds["key"].Resource in KCL, or .resource in a template.';
      yield { path: [field], why: IS_WRAPPER, fix };
    } else if (holder || isManaged(resource) || Object.hasOwn(BESIDE_BASE, field)) {
      const fix = holder ? `Move it under ${holder}.` : `Check its indentation.${didYouMean(field, OF_ANY_OBJECT)}`;
      yield {
        path: [field],
        why: `is at the top level, where a ${kindOf(resource) || 'resource'} has no such field`,
        fix,
      };
    }
  }
}

const isWrapped = ({ resource, Resource }: JsonObject): boolean => isObject(resource) || isObject(Resource);

/** Providers of Upbound's groups have only Crossplane's fields beside `forProvider`, and others may have more. */
function* inManagedSpec(resource: JsonObject): Iterable<Misplaced> {
  if (!isManaged(resource)) return;
  const spec = objectAt(resource, 'spec') ?? {};
  const apiVersion = apiVersionOf(resource);
  for (const field in spec) {
    if (spec[field] === null) continue;
    if (field === 'deletionPolicy' && apiVersion.includes('.m.')) {
      const fix = 'To keep the real resource, set managementPolicies without Delete.';
      yield { path: ['spec', field], why: 'does not exist in a namespaced managed resource', fix };
    } else if (apiVersion.includes('.upbound.io/') && !BESIDE_PARAMETERS.includes(field)) {
      const fix = didYouMean(field, BESIDE_PARAMETERS).trim() || 'Move it under forProvider.';
      yield { path: ['spec', field], why: 'is no field of a managed resource', fix };
    }
  }
  for (const field of NO_PARAMETERS) {
    if (own(objectAt(spec, 'forProvider'), field) == null) continue;
    yield { path: ['spec', 'forProvider', field], why: 'is no parameter', fix: 'Indent it as far as forProvider.' };
  }
}

const isManaged = (resource: JsonObject): boolean => objectAt(resource, 'spec', 'forProvider') !== undefined;
