import { diagnoseSettlement } from '../../diagnostics/diagnose-settlement.ts';
import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { FIRST_RECONCILE } from '../../diagnostics/rules/fails-on-first-reconcile.ts';
import type { EndpointCaller } from '../../engine/function-settings.ts';
import { type GivenXr, withLiveIdentity } from '../../engine/given-xr.ts';
import { Recall } from '../../engine/settle/recall.ts';
import type { Settlement, Start } from '../../engine/settle/settle.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import type { Revision } from '../../repository/revision.ts';
import { XrInputs } from '../../repository/xr-inputs.ts';
import { type Case, choiceOf } from '../cases.ts';
import type { CasePair } from '../pairing.ts';
import type { Plan } from '../plan.ts';
import { type Attempt, attempt, type Obstacle } from './attempt.ts';
import { CaseWorld, type Surroundings } from './world.ts';

/** An attempt, with its diagnostics. */
export interface Evaluation extends Attempt {
  readonly diagnostics: readonly Diagnostic[];
}

/** What the two sides of a case are run with. Each pair of sides needs its own. */
export interface CaseContext extends Surroundings {
  readonly plan: Plan;
}

export function contextOf(plan: Plan, { names }: CasePair, callEndpoint: EndpointCaller): CaseContext {
  // Both sides get the head's mocks, so that a changed mock does not show as a changed resource.
  const { mocks } = plan.head.config;
  return { plan, caseNames: names, callEndpoint, settings: plan.settings, mocks, recall: new Recall() };
}

/** One case in one revision, and the ways to run it. */
export class Side {
  readonly context: CaseContext;
  readonly case: Case;
  readonly inputs: XrInputs;
  /** Every run so far. Their secrets are the ones to mask. */
  readonly settlements: Settlement[] = [];
  readonly #world: CaseWorld;
  readonly #known: Obstacle | undefined;

  /** A side that is `known` to have an obstacle is not run. */
  constructor(context: CaseContext, revision: Revision, found: Case, known?: Obstacle) {
    this.context = context;
    this.case = found;
    this.inputs = new XrInputs(revision, choiceOf(found));
    this.#world = new CaseWorld(this.inputs, context);
    this.#known = known;
  }

  /** The case as its revision describes it. One with observed state must also work as a new XR. */
  async alone(): Promise<Evaluation> {
    const { xr, scenario } = this.case;
    if (scenario === undefined && xr.object.status === undefined) return this.#run({ kind: 'nothing' }, xr, this.case);
    const existing = await this.#run({ kind: 'observed', seeds: scenario?.seeds ?? new Map() }, xr, this.case);
    if (existing.obstacle) return existing;
    const created = await this.#run({ kind: 'nothing' }, xr, this.case);
    return { ...existing, diagnostics: [...existing.diagnostics, ...asNewXr(created)] };
  }

  /** What this revision does to a cluster where `earlier` has settled. `xr` is the XR that the cluster then has. */
  after(earlier: Settlement, earlierCase: Case, xr: Manifest = this.case.xr): Promise<Evaluation> {
    return this.#run({ kind: 'settled', settlement: earlier }, xr, earlierCase);
  }

  async #run(start: Start, xr: Manifest, { scenario }: Case): Promise<Evaluation> {
    if (this.#known) return { obstacle: this.#known, diagnostics: this.#known.diagnostics };
    const { head, base, rules } = this.context.plan;
    const live = [...(scenario?.seeds.values() ?? [])].map(({ object }) => object);
    const given = (): GivenXr => withLiveIdentity(this.inputs.givenXrOf(xr), live);
    const { settlement, obstacle } = await attempt(this.#world, {
      start,
      given,
      composition: this.case.composition,
      revisions: base ? [head, base] : [head],
      absent: rules.absent,
    });
    if (settlement) this.settlements.push(settlement);
    return {
      settlement,
      obstacle,
      diagnostics: [...(obstacle?.diagnostics ?? []), ...(settlement ? await diagnoseSettlement(settlement) : [])],
    };
  }
}

/** The diagnostics of a run from nothing, where the same XR is known to work once its resources exist. */
export function asNewXr({ settlement, obstacle, diagnostics }: Evaluation): readonly Diagnostic[] {
  const failedAtOnce = obstacle?.status === 'failed' && settlement?.passes.length === 1;
  return failedAtOnce
    ? diagnostics.map((diagnostic) => (isOf(obstacle, diagnostic) ? onFirstReconcile(diagnostic) : diagnostic))
    : diagnostics;
}

const isOf = (obstacle: Obstacle, diagnostic: Diagnostic): boolean => obstacle.diagnostics.includes(diagnostic);

/** A remote function cannot be inspected. That it works with observed resources and fails without them tells the cause. */
function onFirstReconcile(failure: Diagnostic): Diagnostic {
  if (failure.code === FIRST_RECONCILE) return failure;
  return {
    ...failure,
    code: FIRST_RECONCILE,
    message: `A new XR fails before it has any resource, so it never gets one: ${failure.message}`,
    fix: 'Guard what reads observed resources, so that the first reconcile can create them.',
  };
}
