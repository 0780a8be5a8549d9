import type { LiveComposite, LiveResource, Seed, Seeds } from '../engine/settle/live.ts';
import { presumedObject } from '../engine/settle/seeds.ts';
import {
  canonicalJson,
  compareBytewise,
  isList,
  isObject,
  type Json,
  type JsonList,
  type JsonObject,
  jsonEqual,
  listAt,
  objectAt,
  own,
  setOwn,
  stringAt,
  without,
} from '../manifests/json.ts';
import { apiVersionOf, groupKindOf, kindOf } from '../manifests/kubernetes.ts';

/** A live resource that is not as a Composition has it. */
export interface DriftedResource {
  readonly key: string;
  readonly live: JsonObject;
  /** The live object with only the drifted fields put right. Absent if it is not composed at all. */
  readonly rendered: JsonObject | undefined;
}

/** Tells a rendered value that a cluster would render too from one that may come from something made up. */
export type IsReal = (value: string | number) => boolean;

const CROSSPLANE_MANAGER = 'apiextensions.crossplane.io/composed';
/** Crossplane sets these by itself, and differently from one release to the next. */
const MACHINERY = /^crossplane\.io\/(?!external-name$|paused$)/;

/** `settled` is what a Composition has made of the `seeds`. Nested XRs are followed. */
export function driftedResources(settled: LiveComposite, seeds: Seeds, isReal: IsReal, prefix = ''): DriftedResource[] {
  const { observed, result } = settled.lastPass.reconciliation;
  // No function ran, as for a nested XR that is paused.
  if (observed === undefined || result === undefined) return [];
  return [...seeds]
    .sort(([left], [right]) => compareBytewise(left, right))
    .flatMap(([name, seed]): DriftedResource[] => {
      const [key, resource] = [prefix + name, settled.resources.get(name)];
      if (resource === undefined || groupKindOf(resource.desired) !== groupKindOf(seed.object))
        return [{ key, live: seed.object, rendered: undefined }];
      const nested = resource.nested ? driftedResources(resource.nested, seed.nested, isReal, `${key}/`) : [];
      const { live, rendered } = compared(seed, resource, isReal);
      return rendered === live ? nested : [{ key, live, rendered }, ...nested];
    });
}

function compared(
  seed: Seed,
  { desired, stored }: LiveResource,
  isReal: IsReal,
): { live: JsonObject; rendered: JsonObject } {
  const live = presumedObject(seed, desired);
  const { labels = {}, annotations = {} } = objectAt(desired, 'metadata') ?? {};
  const wanted = { ...without(desired, 'apiVersion', 'status'), metadata: { labels, annotations } };
  const managers = listAt(live, 'metadata', 'managedFields');
  const manager = managers.find((entry) => stringAt(entry, 'manager').startsWith(CROSSPLANE_MANAGER));
  const isSameVersion = apiVersionOf(live) === apiVersionOf(desired);
  const owned = isSameVersion ? objectAt(manager, 'fieldsV1') : undefined;
  const corrector = new Corrector(isReal, isSameVersion);
  const applied = (stored.complete ?? stored).object;
  return { live, rendered: corrector.object(live, { wanted, applied, owned }) };
}

/** What is known of one field beside its live value. */
interface Expectation<Value extends Json | undefined = Json | undefined> {
  /** What the Composition writes. Fields that it leaves to defaults, or to the provider, are not here. */
  readonly wanted: Value;
  /** What the API server makes of that: pruned, with quantities in their usual form, and merged with what is live. */
  readonly applied: Value;
  /** The fields below it that Crossplane has applied in the cluster, as `managedFields` lists them. */
  readonly owned?: JsonObject | undefined;
}

/** Each method gives the live value itself unless it has drifted. */
class Corrector {
  readonly #isReal: IsReal;
  readonly #isSameVersion: boolean;

  constructor(isReal: IsReal, isSameVersion: boolean) {
    this.#isReal = isReal;
    this.#isSameVersion = isSameVersion;
  }

  object(live: JsonObject, { wanted, applied, owned }: Expectation<JsonObject>): JsonObject {
    const corrected: Record<string, Json> = { ...live };
    let hasDrifted = false;
    for (const field of new Set([...Object.keys(wanted), ...Object.keys(live)])) {
      const isSecret = kindOf(wanted) === 'Secret' && (field === 'data' || field === 'stringData');
      if (isSecret || MACHINERY.test(field)) continue;
      const was = own(live, field);
      const expected = {
        wanted: own(wanted, field),
        applied: own(applied, field),
        owned: objectAt(owned, `f:${field}`),
      };
      const value = this.#value(was, expected);
      if (value === was) continue;
      hasDrifted = true;
      if (value === undefined) delete corrected[field];
      else setOwn(corrected, field, value);
    }
    return hasDrifted ? corrected : live;
  }

  #value(live: Json | undefined, { wanted, applied, owned }: Expectation): Json | undefined {
    if (jsonEqual(live, applied)) return live;
    // Crossplane once wrote it, and would now take it away.
    if (wanted === undefined) return owned && applied === undefined ? undefined : live;
    if (applied === undefined || wanted === null) return live;
    // Only the provider knows how one version converts to another.
    if (!this.#isSameVersion && (typeof live !== typeof wanted || isList(live) !== isList(wanted))) return live;
    if (isObject(wanted) && isObject(applied) && (live === undefined || isObject(live))) {
      const none = {};
      const corrected = this.object(live ?? none, { wanted, applied, owned });
      return corrected === none ? live : corrected;
    }
    if (isList(wanted) && isList(applied) && isList(live)) return this.#list(live, { wanted, applied });
    // Go's clients drop empty values whenever they write an object back.
    const isEmpty = !wanted || (isList(wanted) && wanted.length === 0);
    return (live === undefined && isEmpty) || !this.#isAllReal(wanted) ? live : applied;
  }

  /** Providers and servers add fields to the items of a list, and other writers may add items. */
  #list(live: JsonList, { wanted, applied }: Expectation<JsonList>): JsonList {
    if (live.length !== applied.length) return this.#isAllReal(wanted) ? applied : live;
    const isAligned = wanted.length === applied.length;
    const corrected = live.map((item, index) => {
      const expected = { wanted: (isAligned ? wanted : applied)[index], applied: applied[index] };
      return this.#value(item, expected) ?? item;
    });
    return corrected.every((item, index) => item === live[index]) || isReordered(live, applied) ? live : corrected;
  }

  #isAllReal(value: Json): boolean {
    if (typeof value === 'string' || typeof value === 'number') return this.#isReal(value);
    return typeof value !== 'object' || Object.values(value ?? {}).every((member) => this.#isAllReal(member));
  }
}

/** A provider that writes a list back gives its items in the cloud's order. */
function isReordered(live: JsonList, applied: JsonList): boolean {
  const sorted = (list: JsonList): string[] => list.map(canonicalJson).sort();
  return jsonEqual(sorted(live), sorted(applied));
}
