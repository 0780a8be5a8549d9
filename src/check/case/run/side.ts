import { diagnoseSettlement } from '../../../diagnostics/diagnose-settlement.ts';
import type { Diagnostic } from '../../../diagnostics/diagnostic.ts';
import { onFirstReconcile } from '../../../diagnostics/rules/fails-on-first-reconcile.ts';
import { isPaused, PAUSE_ANNOTATION } from '../../../engine/crossplane.ts';
import { type GivenXr, withLiveIdentity } from '../../../engine/given-xr.ts';
import type { EndpointCaller } from '../../../engine/pipeline/function-settings.ts';
import { definedKinds } from '../../../engine/roles.ts';
import { Recall } from '../../../engine/settle/recall.ts';
import type { Settlement, Start } from '../../../engine/settle/settle.ts';
import { objectAt, without } from '../../../manifests/json.ts';
import type { Manifest } from '../../../manifests/manifest.ts';
import type { Revision } from '../../../repository/revision.ts';
import { XrInputs } from '../../../repository/xr-inputs.ts';
import { isPlaceholder } from '../../../snapshots/open.ts';
import { type Case, choiceOf, chosenComposition } from '../../cases.ts';
import { blamesStandIn, hasStandIns, STAND_IN_FIX } from '../../live/doubts.ts';
import type { CasePair } from '../../pairing.ts';
import { type Plan, revisionsOf } from '../../plan.ts';
import { type OpaqueKinds, PackagedXrs } from '../packages/packaged-xrs.ts';
import { type Attempt, type AttemptOptions, attempt, type Obstacle, quickAttempt, unchecked } from './attempt.ts';
import { CompositionPicker } from './composition-picker.ts';
import { connectionMocksFor } from './connection-mocks.ts';
import { KnownRevisions } from './known-revisions.ts';
import { isMissingInput, lacksOf, missingInput } from './missing-inputs.ts';
import { TestMocks } from './test-mocks.ts';
import { CaseWorld, type Surroundings } from './world.ts';

/** An attempt, and what can be said of it. */
export interface Evaluation extends Attempt {
  /** Whether it needed an object that is in no revision. */
  readonly lacksInputs: boolean;
  /** The rules run on the first call. Those of a base matter only when the head has a finding to compare. */
  diagnose(): Promise<readonly Diagnostic[]>;
}

/** For a run that cannot start. */
export function stoppedBy(obstacle: Obstacle | undefined): Evaluation {
  const diagnostics = obstacle?.diagnostics ?? [];
  return { obstacle, lacksInputs: diagnostics.some(isMissingInput), diagnose: async () => diagnostics };
}

/** What the two sides of a case are run with. Each pair of sides needs its own. */
export interface CaseContext extends Surroundings {
  readonly plan: Plan;
  /** Is given the record of each side that is made. */
  readonly onInputs?: ((inputs: XrInputs) => void) | undefined;
}

export function contextOf(
  plan: Plan,
  { names, base, head }: Pick<CasePair, 'names' | 'base' | 'head'>,
  callEndpoint: EndpointCaller,
  opaque?: OpaqueKinds,
): CaseContext {
  // Both sides get the head's mocks, so that a changed mock does not show as a changed resource.
  const { mocks } = plan.head.config;
  const compositions = [base, head].flatMap((found) => (found && chosenComposition(found)) ?? []);
  const removedKinds = new Set(plan.removedXrds.flatMap(({ object }) => definedKinds(object)));
  const connectionMocks = connectionMocksFor(compositions);
  return {
    plan,
    caseNames: names,
    connectionMocks,
    testMocks: new TestMocks(plan, [base ?? [], head ?? []].flat()),
    packagedXrs: new PackagedXrs(plan, opaque),
    removedKinds,
    callEndpoint,
    settings: plan.settings,
    mocks,
    recall: new Recall(),
  };
}

/** One case in one revision, and the ways to run it. */
export class Side {
  readonly context: CaseContext;
  readonly case: Case;
  readonly inputs: XrInputs;
  readonly picker: CompositionPicker;
  /** Every run so far. Their secrets are the ones to mask. */
  readonly settlements: Settlement[] = [];
  /** What stopped any of those runs. */
  readonly obstacles: Obstacle[] = [];
  readonly #revision: Revision;
  readonly #world: CaseWorld;
  readonly #known: Obstacle | undefined;

  /** A side that is `known` to have an obstacle is not run. */
  constructor(context: CaseContext, revision: Revision, found: Case, known?: Obstacle) {
    if (found.scenario?.resources.some(isPlaceholder)) throw new Error('the live resources of a case were not loaded');
    this.context = context;
    this.case = found;
    this.#revision = revision;
    this.inputs = new XrInputs(revision, choiceOf(found));
    context.onInputs?.(this.inputs);
    this.picker = new CompositionPicker(this.inputs, new KnownRevisions(this.inputs, revisionsOf(context.plan)));
    this.#world = new CaseWorld(this.inputs, this.picker, context);
    this.#known = known;
  }

  get isStopped(): boolean {
    return this.#known !== undefined;
  }

  /** The same side in other surroundings, not yet run. */
  in(context: CaseContext): Side {
    return new Side(context, this.#revision, this.case, this.#known);
  }

  /** The case as its revision describes it. An XR that `exists` and is paused has what it composed before the pause. */
  async alone(exists = false): Promise<Evaluation> {
    const { xr } = this.case;
    if (!exists || !isPaused(xr.object)) return this.#settle(xr);
    const running = await this.#settle(unpaused(xr));
    if (running.obstacle || running.settlement === undefined) return running;
    return { ...running, ...attemptOf(await this.after(running.settlement, this.case)) };
  }

  /** One with observed state must also work as a new XR. */
  async #settle(xr: Manifest): Promise<Evaluation> {
    const { scenario } = this.case;
    if (scenario === undefined && xr.object.status === undefined) return this.#run({ kind: 'nothing' }, xr, this.case);
    const existing = await this.#run({ kind: 'observed', seeds: scenario?.seeds ?? new Map() }, xr, this.case);
    if (existing.obstacle) return existing;
    const created = await this.#run({ kind: 'nothing' }, xr, this.case);
    return {
      ...existing,
      lacksInputs: existing.lacksInputs || created.lacksInputs,
      diagnose: async () => [...(await existing.diagnose()), ...(await asNewXr(created))],
    };
  }

  /** What this revision does to a cluster where `earlier` has settled. `xr` is the XR that the cluster then has. */
  after(earlier: Settlement, earlierCase: Case, xr: Manifest = this.case.xr): Promise<Evaluation> {
    return this.#run({ kind: 'settled', settlement: earlier }, xr, earlierCase);
  }

  /** As a new XR, or from where `earlier` has settled, with no diagnosis. Throws an `InputError` if it cannot start. */
  async probe(earlier?: Settlement): Promise<Settlement> {
    const start: Start = earlier ? { kind: 'settled', settlement: earlier } : { kind: 'nothing' };
    const settlement = await quickAttempt(this.#world, this.#optionsFor(start, this.case.xr, this.case));
    this.settlements.push(settlement);
    return settlement;
  }

  #optionsFor(start: Start, xr: Manifest, { scenario }: Case): AttemptOptions {
    const { plan } = this.context;
    const live = [...(scenario?.seeds.values() ?? [])].map(({ object }) => object);
    const given = (): GivenXr => withLiveIdentity(this.inputs.givenXrOf(xr), live);
    return { start, given, composition: this.case.composition, plan };
  }

  async #run(start: Start, xr: Manifest, found: Case): Promise<Evaluation> {
    if (this.#known) return stoppedBy(this.#known);
    const { settlement, obstacle: met } = await attempt(this.#world, this.#optionsFor(start, xr, found));
    let advice: Promise<Diagnostic[]> | undefined;
    const advise = async (): Promise<Diagnostic[]> => (settlement ? (advice ??= diagnoseSettlement(settlement)) : []);
    const isInDoubt = (diagnostic: Diagnostic): boolean => blamesStandIn(diagnostic, this.inputs);
    const doubted = hasStandIns(this.inputs) ? (met?.diagnostics ?? (await advise())).find(isInDoubt) : undefined;
    const obstacle = doubted ? unchecked({ ...doubted, fix: STAND_IN_FIX }) : met;
    if (settlement === undefined) return stoppedBy(obstacle);
    this.settlements.push(settlement);
    if (obstacle) this.obstacles.push(obstacle);
    if (obstacle?.status === 'unchecked') this.context.packagedXrs.noteUnchecked(settlement, obstacle.diagnostics);
    const { plan } = this.context;
    const madeUp = lacksOf(settlement, plan).filter(({ hasStandIn }) => hasStandIn);
    const known = [...(obstacle?.diagnostics ?? []), ...madeUp.map((lack) => missingInput(lack, plan))];
    return {
      settlement,
      obstacle,
      lacksInputs: known.some(isMissingInput),
      diagnose: async () => [...known, ...(await advise()).filter((diagnostic) => !isInDoubt(diagnostic))],
    };
  }
}

const attemptOf = ({ settlement, obstacle }: Attempt): Attempt => ({ settlement, obstacle });

export function unpaused(xr: Manifest): Manifest {
  const metadata = objectAt(xr.object, 'metadata') ?? {};
  const annotations = without(objectAt(metadata, 'annotations') ?? {}, PAUSE_ANNOTATION);
  return { ...xr, object: { ...xr.object, metadata: { ...metadata, annotations } } };
}

/** The diagnostics of a run from nothing, where the same XR is known to work once its resources exist. */
export async function asNewXr(evaluation: Evaluation): Promise<readonly Diagnostic[]> {
  const { settlement, obstacle } = evaluation;
  const diagnostics = await evaluation.diagnose();
  const failedAtOnce = obstacle?.status === 'failed' && settlement?.passes.length === 1;
  return failedAtOnce
    ? diagnostics.map((diagnostic) => (isOf(obstacle, diagnostic) ? onFirstReconcile(diagnostic) : diagnostic))
    : diagnostics;
}

const isOf = (obstacle: Obstacle, diagnostic: Diagnostic): boolean => obstacle.diagnostics.includes(diagnostic);
