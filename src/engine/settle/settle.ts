import { withoutManagedFields } from '../../apiserver/apply/managed-fields.ts';
import { openEndpoint, type Stored } from '../../apiserver/endpoint.ts';
import type { Undecided } from '../../apiserver/field-error.ts';
import { prune } from '../../apiserver/prune.ts';
import { type JsonObject, without, withValueAt } from '../../manifests/json.ts';
import { annotationOf } from '../../manifests/kubernetes.ts';
import type { Path } from '../../support/location.ts';
import { EXTERNAL_NAME_ANNOTATION } from '../crossplane.ts';
import type { GivenXr } from '../given-xr.ts';
import { unservable } from './apply-resource.ts';
import { compositesIn, type LiveComposite, type LiveResource, type Pass, type Seeds } from './live.ts';
import { asReconciled } from './observed-state.ts';
import type { Recall } from './recall.ts';
import { RefusedXrError } from './refused-xr.ts';
import { Settler } from './settler.ts';
import type { Recipe, World } from './world.ts';

/** The state that settling starts from. */
export type Start =
  /** A new XR, in a cluster that has nothing of it. */
  | { readonly kind: 'nothing' }
  /** An XR that exists, with the status and the resources that its user observed. */
  | { readonly kind: 'observed'; readonly seeds: Seeds }
  /** An XR that has settled under another revision. */
  | { readonly kind: 'settled'; readonly settlement: Settlement };

export interface Settlement {
  readonly given: GivenXr;
  /** What it takes to run it again. */
  readonly setup: {
    readonly recipe: Recipe;
    readonly world: World;
    readonly start: Start;
    /** See `asObserved`. */
    readonly restored?: Seeds;
  };
  readonly xr: Stored;
  /** Fields of the XR that its XRD does not declare. */
  readonly pruned: readonly Path[];
  /** Constraints of its XRD that could not be evaluated. */
  readonly undecided: readonly Undecided[];
  readonly live: LiveComposite;
  readonly passes: readonly Pass[];
  readonly deleted: ReadonlyMap<object, LiveResource>;
}

/** Sends an XR to a simulated cluster, and runs that until nothing changes. Throws an `InputError` if it is refused. */
export async function settle(
  given: GivenXr,
  recipe: Recipe,
  world: World,
  start: Start,
  recall: Recall,
): Promise<Settlement> {
  const earlier = start.kind === 'settled' ? start.settlement : undefined;
  const admitted = await admit(given, world, earlier?.xr);
  const status = start.kind === 'observed' ? given.composite.status : undefined;
  const seeds: Seeds = start.kind === 'observed' ? start.seeds : new Map();
  const composite = { ...asReconciled(admitted.xr.object, recipe, earlier?.live), ...(status ? { status } : {}) };

  const run = async (seedsExist: boolean): Promise<Settlement> => {
    const settler = new Settler(world, recall, seedsExist);
    const live = await settler.settle({ ...recipe, composite, prefix: '', depth: 0, seeds }, earlier?.live);
    return {
      given,
      setup: { recipe, world, start },
      ...admitted,
      live,
      passes: settler.passes,
      deleted: settler.deleted,
    };
  };
  const settlement = await run(true);
  if (seeds.size === 0 || !failedPass(settlement)) return settlement;
  // A partial seed may lack a field that the pipeline reads, and that its resource has once it is applied.
  const retried = await run(false);
  return failedPass(retried) ? settlement : retried;
}

/** The failure that the XR, or one nested in it, is left with. */
export function failedPass({ live }: Settlement): Pass | undefined {
  return compositesIn(live).find(({ lastPass }) => lastPass.reconciliation.failure)?.lastPass;
}

/** Throws an `InputError` if a cluster refuses the XR. */
export async function admit(
  given: GivenXr,
  world: Pick<World, 'typeOf'>,
  live: Stored | undefined,
): Promise<Pick<Settlement, 'xr' | 'pruned' | 'undecided'>> {
  const type = world.typeOf(given.submitted);
  const { object, unknown } = prune(withoutManagedFields(without(sentXr(given, live), 'status')), type.schema);
  const refusal = unservable(object, type);
  const outcome = refusal
    ? { refusal }
    : (await openEndpoint(type)).apply(live, { manager: 'kubectl', object, force: true });
  if (!outcome.refusal) return { xr: outcome.stored, pruned: unknown, undecided: outcome.unsupported };
  throw new RefusedXrError(given.manifest, outcome.refusal, type.schema);
}

/** The XR of a claim keeps the first external name that it gets. */
function sentXr({ isClaim, submitted }: GivenXr, live: Stored | undefined): JsonObject {
  const kept = isClaim && live ? annotationOf(live.object, EXTERNAL_NAME_ANNOTATION) : '';
  return kept === '' ? submitted : withValueAt(submitted, ['metadata', 'annotations', EXTERNAL_NAME_ANNOTATION], kept);
}
