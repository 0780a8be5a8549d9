import type { Stored } from '../../apiserver/endpoint.ts';
import { jsonEqual } from '../../manifests/json.ts';
import { remembered } from '../../support/remembered.ts';
import type { ObjectLookup } from '../reconcile/object-store.ts';
import type { ReconcileInput, Reconciliation } from '../reconcile/reconcile.ts';
import type { LiveResource, Pass } from './live.ts';

type Applied = Pick<LiveResource, 'desired' | 'schema' | 'seed'>;

/**
 * The applies and the last reconcile of one case, kept for its other runs, which repeat most of them.
 * All the worlds that share it must have the same mocks.
 */
export class Recall {
  readonly #applied = new Map<string, { over: Stored | undefined; resource: LiveResource }[]>();
  /** By store, of which each world has its own. */
  readonly #settled = new Map<ObjectLookup, Pass>();

  /** What became of a resource that is no XR, when the same was applied over the same. `write` says where and how. */
  applied(write: string, over: Stored | undefined, { desired, schema, seed }: Applied): LiveResource | undefined {
    const isSame = (known: Applied): boolean =>
      known.schema === schema &&
      known.seed?.object === seed?.object &&
      known.seed?.standIns === seed?.standIns &&
      jsonEqual(known.desired, desired);
    return this.#applied.get(write)?.find((known) => known.over === over && isSame(known.resource))?.resource;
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
