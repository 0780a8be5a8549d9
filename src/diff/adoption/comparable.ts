// An old object and its successor, without the differences that every migration brings.
import { EXTERNAL_NAME_ANNOTATION } from '../../engine/crossplane.ts';
import {
  isList,
  isObject,
  type Json,
  type JsonObject,
  jsonEqual,
  listAt,
  mapValues,
  objectAt,
  valueAt,
  without,
} from '../../manifests/json.ts';
import { annotationOf, nameOf, namespaceOf } from '../../manifests/kubernetes.ts';
import { hasPolicy } from '../../providers/policies.ts';
import { MOCK_PREFIX } from '../../providers/values.ts';
import { releaseNamespaceOf } from '../../providers/wrapped.ts';
import { fateOf } from '../deletion.ts';
import { accountOf } from './pairs.ts';
import type { Pair } from './parties.ts';
import { isUnmanaged, unwrapped } from './unmanaged.ts';

export interface Comparable {
  readonly before: JsonObject;
  readonly after: JsonObject;
}

/** What the old objects and their made-up ids are called among the new ones. */
export type Renames = ReadonlyMap<string, string>;

const POLICIES = ['deletionPolicy', 'managementPolicies', 'managementPolicy'];
const ALL_ACTIONS = ['Observe', 'Create', 'Update', 'LateInitialize'];
const OF_CROSSPLANE = /^(crossplane\.io\/|upjet\.crossplane\.io\/|kubectl\.kubernetes\.io\/)/;

export function renamesIn(pairs: readonly Pair[]): Renames {
  const idOf = (object: JsonObject): string =>
    MOCK_PREFIX + (annotationOf(object, EXTERNAL_NAME_ANNOTATION) || nameOf(object));
  return new Map(
    pairs.flatMap(({ former, newcomer }) =>
      [nameOf, idOf].map((named) => [named(former.object), named(newcomer.object)] as const),
    ),
  );
}

export function comparable(pair: Pair, renames: Renames): Comparable {
  const { former, newcomer } = pair;
  const contentOf = isUnmanaged(newcomer.object) ? unmanagedContentOf : managedContent(pair);
  const after = contentOf(newcomer.object);
  const aligner = new Aligner(renames, namespaceOf(newcomer.object) !== '' && namespaceOf(former.object) === '');
  return { before: aligner.object('', contentOf(former.object), contentOf(former.written), after), after };
}

function unmanagedContentOf(resource: JsonObject): JsonObject {
  const object = unwrapped(resource);
  const metadata = { labels: ownMetadata(object, 'labels'), annotations: ownMetadata(object, 'annotations') };
  return { ...object, metadata };
}

function managedContent({ former, newcomer, adoption }: Pair): (resource: JsonObject) => JsonObject {
  const [was, now] = [former.object, newcomer.object];
  const isSame = (aspect: (resource: JsonObject) => Json): boolean => jsonEqual(aspect(was), aspect(now));
  const noise = [
    'providerConfigRef',
    ...(isSame(powersOf) ? POLICIES : []),
    // The Secret moves to the XR's namespace, and is commonly named after the XR's uid.
    ...(isSame((resource) => objectAt(resource, 'spec', 'writeConnectionSecretToRef') !== undefined)
      ? ['writeConnectionSecretToRef']
      : []),
  ];
  return (resource) => {
    const namespace = releaseNamespaceOf(resource);
    const name = adoption === 'none' ? annotationOf(resource, EXTERNAL_NAME_ANNOTATION) : '';
    const annotations = { ...ownMetadata(resource, 'annotations'), ...(name && { [EXTERNAL_NAME_ANNOTATION]: name }) };
    return {
      metadata: { labels: ownMetadata(resource, 'labels'), annotations },
      spec: {
        ...without(objectAt(resource, 'spec') ?? {}, ...noise),
        ...(namespace && { forProvider: { ...objectAt(resource, 'spec', 'forProvider'), namespace } }),
        providerConfigRef: { name: accountOf(resource) },
      },
    };
  };
}

/** What a resource's policies let its provider do, however they are spelt. */
function powersOf(resource: JsonObject): Json {
  return [fateOf(resource), ALL_ACTIONS.filter((action) => hasPolicy(resource, action))];
}

function ownMetadata(resource: JsonObject, section: string): JsonObject {
  return Object.fromEntries(
    Object.entries(objectAt(resource, 'metadata', section) ?? {}).filter(([key]) => !OF_CROSSPLANE.test(key)),
  );
}

/** Rewrites an old object in the form of the new one, wherever the two mean the same. */
class Aligner {
  readonly #renames: Renames;
  readonly #becomesNamespaced: boolean;

  constructor(renames: Renames, becomesNamespaced: boolean) {
    this.#renames = renames;
    this.#becomesNamespaced = becomesNamespaced;
  }

  /** A field that neither Composition writes was filled in by the provider, which will do so again. */
  object(field: string, was: JsonObject, written: Json | undefined, now: Json | undefined): JsonObject {
    const isLocal = this.#becomesNamespaced && field.endsWith('SecretRef');
    const dropped = Object.keys(was).filter(
      (key) =>
        valueAt(now, key) === undefined && (valueAt(written, key) === undefined || (isLocal && key === 'namespace')),
    );
    return mapValues(without(was, ...dropped), (value, key) => {
      const renamed =
        key === 'name' && /Refs?$/.test(field) && typeof value === 'string' ? this.#renames.get(value) : undefined;
      const next = valueAt(now, key);
      return renamed !== undefined && renamed === next ? renamed : this.#value(key, value, valueAt(written, key), next);
    });
  }

  #value(field: string, was: Json, written: Json | undefined, now: Json | undefined): Json {
    // Later versions of a kind have an object in place of a list of one.
    if (isList(was) && was.length === 1 && isObject(was[0]) && isObject(now))
      return this.object(field, was[0], listAt(written)[0], now);
    if (isList(was))
      return was.map((item, index) => this.#value(field, item, listAt(written)[index] ?? item, listAt(now)[index]));
    if (isObject(was)) return this.object(field, was, written, now);
    return typeof was === 'string' && was.includes(MOCK_PREFIX) ? this.#withNewIds(was) : was;
  }

  #withNewIds(text: string): string {
    const ids = [...this.#renames].filter(([id]) => id.startsWith(MOCK_PREFIX) && text.includes(id));
    const [id, next] = ids.sort(([left], [right]) => right.length - left.length)[0] ?? [];
    return id === undefined || next === undefined ? text : text.split(id).join(next);
  }
}
