import type { ResourceSelector } from '../../functions/protocol.ts';
import { compareBytewise, type JsonObject } from '../../manifests/json.ts';
import { apiVersionOf, hasLabels, kindOf, nameOf, namespaceOf, type ObjectRef } from '../../manifests/kubernetes.ts';
import { groupBy } from '../../support/group-by.ts';
import type { Step } from '../composition.ts';

export interface ObjectLookup {
  select(selector: ResourceSelector): readonly JsonObject[];
  /** Made-up objects for a step whose selector finds nothing. */
  standInsFor?(selector: ResourceSelector, step: Step): readonly JsonObject[];
}

/** Finds items by the type and name of their objects, without a scan. */
export class ObjectIndex<Item> {
  readonly #objectOf: (item: Item) => JsonObject;
  readonly #byType: ReadonlyMap<string, readonly Item[]>;
  readonly #byName: ReadonlyMap<string, readonly Item[]>;

  constructor(items: readonly Item[], objectOf: (item: Item) => JsonObject) {
    const typeOf = (item: Item): string => `${apiVersionOf(objectOf(item))} ${kindOf(objectOf(item))}`;
    this.#objectOf = objectOf;
    this.#byType = groupBy(items, typeOf);
    this.#byName = groupBy(items, (item) => `${typeOf(item)} ${qualifiedName(objectOf(item))}`);
  }

  /** By name, a missing namespace finds only cluster-scoped objects. By labels, it finds all. */
  matching({ apiVersion = '', kind = '', namespace = '', matchName, matchLabels }: ResourceSelector): readonly Item[] {
    if (matchName !== undefined) return this.#byName.get(`${apiVersion} ${kind} ${namespace}/${matchName}`) ?? [];
    return (this.#byType.get(`${apiVersion} ${kind}`) ?? []).filter((item) => {
      const object = this.#objectOf(item);
      return (namespace === '' || namespaceOf(object) === namespace) && hasLabels(object, matchLabels?.labels);
    });
  }
}

/** The objects that a reconcile can look up. Of two with one type and name, the later counts. */
export class ObjectStore implements ObjectLookup {
  readonly #objects: readonly JsonObject[];
  readonly #later: ObjectLookup | undefined;
  #index: ObjectIndex<JsonObject> | undefined;

  constructor(objects: readonly JsonObject[], later?: ObjectLookup) {
    this.#objects = objects;
    this.#later = later;
  }

  get({ name, ...scope }: ObjectRef): JsonObject | undefined {
    return this.select({ ...scope, matchName: name })[0];
  }

  standInsFor(selector: ResourceSelector, step: Step): readonly JsonObject[] {
    return this.#later?.standInsFor?.(selector, step) ?? [];
  }

  select(selector: ResourceSelector): JsonObject[] {
    // Most reconciles look nothing up, so the index waits for the first that does.
    this.#index ??= new ObjectIndex(this.#objects, (object) => object);
    const found = [...this.#index.matching(selector), ...(this.#later?.select(selector) ?? [])];
    return [...new Map(found.map((object) => [qualifiedName(object), object]))]
      .sort(([left], [right]) => compareBytewise(left, right))
      .map(([, object]) => object);
  }
}

const qualifiedName = (object: JsonObject): string => `${namespaceOf(object)}/${nameOf(object)}`;
