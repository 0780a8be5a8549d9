import { compareBytewise, type JsonObject } from '../../manifests/json.ts';
import { apiVersionOf, kindOf, nameOf, namespaceOf, uidOf } from '../../manifests/kubernetes.ts';
import { sessionTable } from '../../support/session-table.ts';

/* An XR's `resourceRefs`. A namespaced XR's resources share its namespace, so that is left out. */

type Reference = Record<string, string>;

interface Listed {
  readonly resources: readonly JsonObject[];
  readonly references: readonly Reference[];
}

/** The last list of each sort. Most passes have the same resources as the one before. */
const lastListed = sessionTable<string, Listed>();

/** In the order of the resources, as the reconciler reads them. */
export function observedReferences(
  resources: readonly JsonObject[],
  composite: JsonObject,
  session: object | undefined,
): readonly Reference[] {
  return listed('observed', resources, composite, session, () => resources.map((each) => referenceTo(each, composite)));
}

/** Sorted, as it writes them. */
export function writtenReferences(
  resources: readonly JsonObject[],
  composite: JsonObject,
  session: object | undefined,
): readonly Reference[] {
  return listed('written', resources, composite, session, () =>
    resources
      .map((resource) => {
        const reference = referenceTo(resource, composite);
        if (uidOf(resource) !== '') reference.uid = uidOf(resource);
        const { apiVersion = '', kind = '', name = '', namespace = '' } = reference;
        return { reference, order: apiVersion + kind + name + namespace };
      })
      .sort((left, right) => compareBytewise(left.order, right.order))
      .map(({ reference }) => reference),
  );
}

function listed(
  sort: 'observed' | 'written',
  resources: readonly JsonObject[],
  composite: JsonObject,
  session: object | undefined,
  list: () => Reference[],
): readonly Reference[] {
  const table = lastListed(session);
  const key = `${sort} ${namespaceOf(composite) === ''} ${resources.length}`;
  const last = table?.get(key);
  if (last?.resources.every((earlier, index) => isSameObject(earlier, resources[index] ?? {}))) return last.references;
  const references = list();
  table?.set(key, { resources, references });
  return references;
}

const isSameObject = (left: JsonObject, right: JsonObject): boolean =>
  left === right || [nameOf, kindOf, apiVersionOf, namespaceOf, uidOf].every((of) => of(left) === of(right));

function referenceTo(resource: JsonObject, composite: JsonObject): Reference {
  const [apiVersion, kind, name] = [apiVersionOf(resource), kindOf(resource), nameOf(resource)];
  const namespace = namespaceOf(composite) === '' ? namespaceOf(resource) : '';
  const reference: Reference = {};
  if (apiVersion !== '') reference.apiVersion = apiVersion;
  if (kind !== '') reference.kind = kind;
  if (name !== '') reference.name = name;
  if (namespace !== '') reference.namespace = namespace;
  return reference;
}
