import { diagnoseSettlement } from '../../diagnostics/diagnose-settlement.ts';
import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { FIRST_RECONCILE } from '../../diagnostics/rules/fails-on-first-reconcile.ts';
import type { EndpointCaller } from '../../engine/function-settings.ts';
import { type GivenXr, withLiveIdentity } from '../../engine/given-xr.ts';
import { Recall } from '../../engine/settle/recall.ts';
import type { Settlement, Start } from '../../engine/settle/settle.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import type { Revision } from '../../repository/revision.ts';
import type { Case } from '../cases.ts';
import type { Plan } from '../plan.ts';
import { type Attempt, attempt, type Obstacle } from './attempt.ts';
import { CaseInputs } from './inputs.ts';
import { CaseWorld } from './world.ts';

/** An attempt, with all that there is to say of it. */
export interface Evaluation extends Attempt {
  readonly diagnostics: readonly Diagnostic[];
}

export interface CaseContext {
  readonly plan: Plan;
  readonly id: string;
  readonly callEndpoint: EndpointCaller;
  /** To share with the other side. */
  readonly recall?: Recall;
}

/** One case in one revision, and the ways to run it. */
export class Side {
  readonly inputs: CaseInputs;
  /** Every run so far. Their secrets are the ones to mask. */
  readonly settlements: Settlement[] = [];
  readonly #plan: Plan;
  readonly #world: CaseWorld;
  readonly #known: Obstacle | undefined;

  /** A side that is `known` to have an obstacle is not run. */
  constructor(context: CaseContext, revision: Revision, ofCase: Case, known?: Obstacle) {
    const { plan, id, callEndpoint, recall = new Recall() } = context;
    this.inputs = new CaseInputs(revision, ofCase);
    this.#plan = plan;
    this.#known = known;
    // Both sides get the head's mocks, so that a changed mock does not show as a changed resource.
    this.#world = new CaseWorld(this.inputs, {
      caseId: id,
      recall,
      settings: plan.settings,
      callEndpoint,
      mocks: plan.head.config.mocks,
    });
  }

  /** The case as its revision describes it. One that was observed must also work as a new XR. */
  async alone(): Promise<Evaluation> {
    const { xr, scenario } = this.inputs.case;
    if (scenario === undefined && xr.object.status === undefined)
      return this.#run({ kind: 'nothing' }, xr, this.inputs.case);
    const existing = await this.#run({ kind: 'observed', seeds: scenario?.seeds ?? new Map() }, xr, this.inputs.case);
    if (existing.obstacle) return existing;
    const created = await this.#run({ kind: 'nothing' }, xr, this.inputs.case);
    return { ...existing, diagnostics: [...existing.diagnostics, ...asNewXr(created)] };
  }

  /** What this revision does to a cluster where `earlier` has settled. `xr` is the XR that the cluster then has. */
  after(earlier: Settlement, earlierCase: Case, xr: Manifest = this.inputs.case.xr): Promise<Evaluation> {
    return this.#run({ kind: 'settled', settlement: earlier }, xr, earlierCase);
  }

  async #run(start: Start, xr: Manifest, { scenario }: Case): Promise<Evaluation> {
    if (this.#known) return { obstacle: this.#known, diagnostics: this.#known.diagnostics };
    const { head, base, rules } = this.#plan;
    const live = [...(scenario?.seeds.values() ?? [])].map(({ object }) => object);
    const given = (): GivenXr => withLiveIdentity(this.#world.givenXrOf(xr), live);
    const { settlement, obstacle } = await attempt(this.#world, {
      start,
      given,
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

/** For a step that cannot be looked into, the two runs are the only evidence. */
function onFirstReconcile(failure: Diagnostic): Diagnostic {
  if (failure.code === FIRST_RECONCILE) return failure;
  return {
    ...failure,
    code: FIRST_RECONCILE,
    message: `A new XR fails before it has any resource, so it never gets one: ${failure.message}`,
    fix: 'Guard what reads observed resources, so that the first reconcile can create them.',
  };
}
