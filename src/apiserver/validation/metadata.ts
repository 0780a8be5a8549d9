import {
  asPrefix,
  checkDns1035Label,
  checkDnsLabel,
  checkDnsSubdomain,
  checkLabelValue,
  checkQualifiedName,
  type NameCheck,
} from '../../languages/formats/names.ts';
import {
  type Json,
  type JsonList,
  type JsonObject,
  listAt,
  objectAt,
  stringAt,
  valueAt,
} from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import { findMisfits } from '../apply/misfits.ts';
import { metadataShape } from '../apply/schema-shapes.ts';
import { type Complaint, type FieldError, fieldError, fieldText, invalid } from '../field-error.ts';

/** A complaint about what is at a path below the value in hand. */
export type Fault = readonly [Path, Complaint];

const maxAnnotationBytes = 256 * 1024;

/** Parts that are the very same in `accepted`, an earlier state that passed, are not checked again. */
export function validateMetadata(object: JsonObject, isCustom: boolean, accepted?: JsonObject): FieldError[] {
  const metadata = objectAt(object, 'metadata') ?? {};
  const before = objectAt(accepted, 'metadata');
  if (metadata === before) return [];
  // Each built-in kind has its own rule for names, and this one holds for all.
  const faults = [
    ...checkNames(metadata, isCustom ? checkDnsSubdomain : checkPathSegment),
    ...checkParts(metadata, before),
  ];
  if (!metadata.name && !metadata.generateName) {
    faults.unshift([['name'], { type: 'FieldValueRequired', detail: 'name or generateName is required' }]);
  }
  return faults.map(([path, complaint]) => fieldError(['metadata', ...path], complaint, fieldText(namedPath(path))));
}

/** The server names the map or list in `metadata`, and not the entry at fault. */
function namedPath(path: Path): Path {
  const named = path[0] === 'ownerReferences' ? path.filter((step) => typeof step === 'string') : path.slice(0, 1);
  return ['metadata', ...named];
}

export function checkEmbeddedResource(resource: JsonObject): Fault[] {
  const [misfit] = findMisfits(resource.metadata ?? null, metadataShape, 'stored');
  const metadata = objectAt(resource, 'metadata') ?? {};
  const faults: Fault[] = misfit
    ? [[[], invalid(resource.metadata ?? null, `metadata${misfit.field}: ${misfit.message}`)]]
    : [...checkNames(metadata, checkPathSegment), ...checkParts(metadata, undefined)];
  return [
    ...checkTypeField(resource, 'apiVersion', (text) =>
      text.split('/').length > 2 ? [`unexpected GroupVersion string: ${text}`] : [],
    ),
    ...checkTypeField(resource, 'kind', (text) => {
      const complaints = checkDns1035Label(text.toLowerCase());
      return complaints.length === 0
        ? []
        : [`may have mixed case, but should otherwise match: ${complaints.join(',')}`];
    }),
    ...faults.map(([path, complaint]): Fault => [namedPath(path), complaint]),
  ];
}

function checkTypeField(resource: JsonObject, name: 'apiVersion' | 'kind', check: NameCheck): Fault[] {
  const value = resource[name];
  if (value === undefined) return [[[name], { type: 'FieldValueRequired' }]];
  if (typeof value !== 'string') return faultsAt([name], value, ['must be a string']);
  return faultsAt([name], value, value === '' ? ['must not be empty'] : check(value));
}

function checkNames(metadata: JsonObject, checkName: NameCheck): Fault[] {
  const faultsIn = (field: string, check: NameCheck): Fault[] => {
    const text = stringAt(metadata, field);
    return text === '' ? [] : faultsAt([field], text, check(text));
  };
  return [
    ...faultsIn('generateName', asPrefix(checkName)),
    ...faultsIn('name', checkName),
    ...faultsIn('namespace', checkDnsLabel),
  ];
}

function checkPathSegment(name: string): string[] {
  if (name === '.' || name === '..') return [`may not be '${name}'`];
  return ['/', '%'].filter((mark) => name.includes(mark)).map((mark) => `may not contain '${mark}'`);
}

function checkParts(metadata: JsonObject, before: JsonObject | undefined): Fault[] {
  const isNew = (name: string): boolean => metadata[name] !== before?.[name];
  return [
    ...(isNew('labels') ? checkLabels(objectAt(metadata, 'labels') ?? {}) : []),
    ...(isNew('annotations') ? checkAnnotations(objectAt(metadata, 'annotations') ?? {}) : []),
    ...(isNew('ownerReferences') ? checkOwners(listAt(metadata, 'ownerReferences')) : []),
    ...(isNew('finalizers') ? checkFinalizers(listAt(metadata, 'finalizers')) : []),
  ];
}

function checkLabels(labels: JsonObject): Fault[] {
  return Object.keys(labels).flatMap((key) => {
    const value = stringAt(labels, key);
    const path = ['labels', key];
    return [...faultsAt(path, key, checkQualifiedName(key)), ...faultsAt(path, value, checkLabelValue(value))];
  });
}

function checkAnnotations(annotations: JsonObject): Fault[] {
  const keys = Object.keys(annotations);
  const faults = keys.flatMap((key) => faultsAt(['annotations', key], key, checkQualifiedName(key.toLowerCase())));
  const size = keys.reduce(
    (sum, key) => sum + Buffer.byteLength(key) + Buffer.byteLength(stringAt(annotations, key)),
    0,
  );
  if (size <= maxAnnotationBytes) return faults;
  const detail = `may not be more than ${maxAnnotationBytes} bytes`;
  return [...faults, [['annotations'], { type: 'FieldValueTooLong', detail }]];
}

function checkOwners(references: JsonList): Fault[] {
  const [first, ...rivals] = references
    .filter((reference) => valueAt(reference, 'controller') === true)
    .map((reference) => `${stringAt(reference, 'kind')}/${stringAt(reference, 'name')}`);
  const rivalries = rivals.map(
    (rival) =>
      `Only one reference can have Controller set to true. Found "true" in references for ${first} and ${rival}`,
  );
  return [...references.flatMap(checkOwner), ...faultsAt(['ownerReferences'], references, rivalries)];
}

function checkOwner(reference: Json, index: number): Fault[] {
  const path = ['ownerReferences', index];
  const apiVersion = stringAt(reference, 'apiVersion');
  const isEvent = apiVersion === 'v1' && stringAt(reference, 'kind') === 'Event';
  const hasVersion = /^(?:[^/]*\/)?[^/]+$/.test(apiVersion);
  return [
    ...faultsAt([...path, 'apiVersion'], apiVersion, hasVersion ? [] : ['version must not be empty']),
    ...['kind', 'name', 'uid']
      .filter((name) => stringAt(reference, name) === '')
      .flatMap((name) => faultsAt([...path, name], '', ['must not be empty'])),
    ...faultsAt(path, reference, isEvent ? ['/v1, Kind=Event is disallowed from being an owner'] : []),
  ];
}

function checkFinalizers(finalizers: JsonList): Fault[] {
  const faults = finalizers.flatMap((name, index) =>
    faultsAt(['finalizers', index], name, checkQualifiedName(stringAt(name))),
  );
  if (!finalizers.includes('orphan') || !finalizers.includes('foregroundDeletion')) return faults;
  return [
    ...faults,
    [['finalizers'], invalid(finalizers, 'finalizer orphan and foregroundDeletion cannot be both set')],
  ];
}

function faultsAt(path: Path, value: Json, details: readonly string[]): Fault[] {
  return details.map((detail) => [path, invalid(value, detail)]);
}
