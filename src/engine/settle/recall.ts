import type { Stored } from '../../apiserver/endpoint.ts';
import type { Schema } from '../../apiserver/schema.ts';
import { type JsonObject, jsonEqual } from '../../manifests/json.ts';
import { remembered } from '../../support/remembered.ts';
import type { ObjectLookup } from '../object-store.ts';
import type { ReconcileInput, Reconciliation } from '../reconcile.ts';
import type { LiveResource, Pass } from './live.ts';

/**
 * The applies and the last reconcile of one case, kept for its other runs, which repeat most of them.
 * All the worlds that share it must have the same mocks.
 */
export class Recall {
  readonly #applied = new Map<string, { over: Stored | undefined; resource: LiveResource }[]>();
  /** By store, of which each world has its own. */
  readonly #settled = new Map<ObjectLookup, Pass>();

  /** What became of a resource that is no XR, when the same was applied over the same. `write` says where and how. */
  applied(
    write: string,
    over: Stored | undefined,
    desired: JsonObject,
    schema: Schema | undefined,
  ): LiveResource | undefined {
    return this.#applied
      .get(write)
      ?.find(
        (known) =>
          known.over === over && known.resource.schema === schema && jsonEqual(known.resource.desired, desired),
      )?.resource;
  }

  keepApplied(write: string, over: Stored | undefined, resource: LiveResource): LiveResource {
    remembered(this.#applied, write, () => []).push({ over, resource });
    return resource;
  }

  /** The reconcile that found an XR settled, if another run has reached the same state. */
  settled(input: ReconcileInput): Reconciliation | undefined {
    const known = this.#settled.get(input.store);
    const isSame =
      known?.input.composition === input.composition &&
      jsonEqual(known.input.composite, input.composite) &&
      jsonEqual(known.input.observed, input.observed);
    return isSame ? known.reconciliation : undefined;
  }

  keepSettled(pass: Pass): void {
    this.#settled.set(pass.input.store, pass);
  }
}
