import type { Stored } from '../../apiserver/endpoint.ts';
import type { FieldError, Undecided } from '../../apiserver/field-error.ts';
import type { Refusal } from '../../apiserver/refusal.ts';
import type { Schema } from '../../apiserver/schema.ts';
import type { Keyed } from '../../functions/protocol.ts';
import type { JsonObject } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import type { ReconcileInput, Reconciliation } from '../reconcile/reconcile.ts';
import type { ProviderModel } from './provider.ts';
import type { World } from './world.ts';

/** Observed resources that a user supplied, by key. They may be partial. */
export type Seeds = ReadonlyMap<string, Seed>;

export interface Seed {
  readonly object: JsonObject;
  /** The resources of a nested XR. */
  readonly nested: Seeds;
  /** Where a snapshot has stand-ins for the values of Secrets, so that the live values are not known. */
  readonly standIns?: readonly Path[] | undefined;
}

/** An XR in the simulated cluster. Like all state here it is never changed: a pass makes a new one. */
export interface LiveComposite {
  /** With its status, and what Crossplane added. */
  readonly object: JsonObject;
  readonly resources: ReadonlyMap<string, LiveResource>;
  readonly connectionDetails: Keyed<string> | undefined;
  readonly lastPass: Pass;
  /** False when it was still changing at the last pass allowed. */
  readonly settled: boolean;
  /** What it was then stopped after. */
  readonly limit?: string | undefined;
  /** Why its XRD refuses the status. `object` has that status all the same, since a mock may be to blame. */
  readonly statusErrors?: readonly FieldError[];
  readonly world: World;
}

export interface LiveResource {
  /** Stays the same object until the resource is deleted, so that one that came back can be told from one that stayed. */
  readonly incarnation: object;
  /** What Crossplane last applied. */
  readonly desired: JsonObject;
  readonly stored: Stored;
  readonly schema: Schema | undefined;
  /** Constraints of that schema that could not be evaluated. */
  readonly undecided: readonly Undecided[];
  /** What a function observes: the stored object with its status. */
  readonly observed: JsonObject;
  /** A nested XR as it is while a change makes it unready. The next reconcile of its owner observes this instead. */
  readonly interim?: JsonObject | undefined;
  readonly connectionDetails: Keyed<string> | undefined;
  readonly provider?: ProviderModel | undefined;
  readonly seed: Seed | undefined;
  readonly nested: LiveComposite | undefined;
}

/** One reconcile of the XR, or of one nested in it. */
export interface Pass {
  /** What comes before this XR's keys: nothing, or `outer/`. */
  readonly prefix: string;
  readonly input: ReconcileInput;
  readonly reconciliation: Reconciliation;
  /** The resources that the API server refused, by key. */
  readonly refusals: ReadonlyMap<string, Refusal>;
  /** Fields of the XR's status that its XRD does not declare. */
  readonly undeclaredStatus: readonly Path[];
}

/** An XR and those nested in it, outermost first. */
export function compositesIn(live: LiveComposite): LiveComposite[] {
  const all = [live];
  for (const { nested } of live.resources.values()) if (nested) all.push(...compositesIn(nested));
  return all;
}
