import { isUsage } from '../diff/stakes.ts';
import { isList, isObject, type Json, type JsonObject, objectAt, stringAt, valueAt } from '../manifests/json.ts';
import { groupKindOf, kindOf } from '../manifests/kubernetes.ts';
import type { Path } from '../support/location.ts';

/** A place where a managed resource or a Usage points to another object. */
export interface Reference {
  readonly path: Path;
  /** Either a selector that only the XR's own resources can match, or the name of an object. */
  readonly target: { readonly labels: JsonObject } | { readonly name: string };
  /** Whether an object may be of the kind that is meant. */
  readonly isOfKind: (object: JsonObject) => boolean;
  /** That kind, where it is certain. */
  readonly kind: string | undefined;
}

const REFERENCE = /^(.+?)(Selector|Refs?)$/;
/** A field that is named after one of these points to a kind with that word in its name, in every provider. */
const PLAIN_KINDS = /^(vpc|subnet|subnetwork|network|securityGroup|routeTable|resourceGroup|role|bucket|cluster)$/;

/** The references that have to resolve. */
export function referencesOf(resource: JsonObject): Reference[] {
  const found: Reference[] = [];
  if (isUsage(resource)) return ['of', 'by'].flatMap((end) => ofUsage(objectAt(resource, 'spec', end) ?? {}, end));
  for (const section of ['forProvider', 'initProvider'])
    collect(valueAt(resource, 'spec', section), ['spec', section], found);
  return found;
}

function ofUsage(end: JsonObject, field: string): Reference[] {
  const about = { kind: kindOf(end), isOfKind: (object: JsonObject) => groupKindOf(object) === groupKindOf(end) };
  const name = stringAt(end, 'resourceRef', 'name');
  if (name !== '') return [{ ...about, path: ['spec', field, 'resourceRef'], target: { name } }];
  const labels = labelsAmongSiblings(end.resourceSelector);
  return labels ? [{ ...about, path: ['spec', field, 'resourceSelector'], target: { labels } }] : [];
}

/** Every reconcile pays for this, so it changes `path` in place. */
function collect(value: Json | undefined, path: (string | number)[], found: Reference[]): void {
  const visit = (member: Json | undefined, segment: string | number): void => {
    if (typeof member !== 'object') return;
    path.push(segment);
    collect(member, path, found);
    path.pop();
  };
  if (isList(value)) value.forEach(visit);
  if (!isObject(value)) return;
  for (const field in value) {
    // These hold objects of their own, which the provider passes on.
    if (typeof value[field] !== 'object' || field === 'manifest' || field === 'values') continue;
    if (REFERENCE.test(field)) found.push(...ofParameter(value, field, [...path, field]));
    else visit(value[field], field);
  }
}

function ofParameter(holder: JsonObject, field: string, path: Path): Reference[] {
  const [, parameter = '', form] = REFERENCE.exec(field) ?? [];
  const stem = parameter.replace(/(Id|Arn|Name|Identifier)s?$/, '');
  // A provider resolves nothing for a parameter that has a value, and prefers a reference to a selector.
  const rivals = [parameter, `${parameter}s`, ...(form === 'Selector' ? [`${parameter}Ref`, `${parameter}Refs`] : [])];
  if (/secret/i.test(stem) || rivals.some((rival) => holder[rival])) return [];
  const about = {
    kind: PLAIN_KINDS.test(stem) ? stem : undefined,
    isOfKind: (object: JsonObject) => isAkin(stem, kindOf(object)),
  };
  return [holder[field] ?? null].flat().flatMap((written): Reference[] => {
    if (stringAt(written, 'policy', 'resolution') === 'Optional') return [];
    const [labels, name] = [labelsAmongSiblings(written), stringAt(written, 'name')];
    if (labels) return [{ ...about, path, target: { labels } }];
    return form !== 'Selector' && name !== '' ? [{ ...about, path, target: { name } }] : [];
  });
}

function labelsAmongSiblings(selector: Json | undefined): JsonObject | undefined {
  return valueAt(selector, 'matchControllerRef') === true ? (objectAt(selector, 'matchLabels') ?? {}) : undefined;
}

/** As `sourceSecurityGroup` is to SecurityGroup, and `instance` to DatabaseInstance. */
function isAkin(stem: string, kind: string): boolean {
  const [field, name] = [stem.toLowerCase().replace(/s$/, ''), kind.toLowerCase().replace(/s$/, '')];
  return field.endsWith(name) || name.endsWith(field);
}
