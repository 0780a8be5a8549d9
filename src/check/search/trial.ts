import { externalNameOverwritten } from '../../diagnostics/rules/external-name-overwritten.ts';
import type { FieldChange, ResourceChange } from '../../diff/change.ts';
import { diffComposites } from '../../diff/composite.ts';
import { diffConnectionDetails } from '../../diff/connection-details.ts';
import { changesOf, differingBetween } from '../../diff/settled.ts';
import { compositesIn } from '../../engine/settle/live.ts';
import { Recall } from '../../engine/settle/recall.ts';
import { RefusedXrError } from '../../engine/settle/refused-xr.ts';
import { failedPass, type Settlement } from '../../engine/settle/settle.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import { canonicalJson, jsonEqual } from '../../manifests/json.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import { kindDefinedBy } from '../../repository/packages/package-contents.ts';
import type { Revision } from '../../repository/revision.ts';
import { InputError, UnsupportedError } from '../../support/errors.ts';
import type { Path } from '../../support/location.ts';
import { publishedBy } from '../case/changes/changes.ts';
import { DOES_NOT_SETTLE } from '../case/run/attempt.ts';
import { lacksOf } from '../case/run/missing-inputs.ts';
import { type CaseContext, Side } from '../case/run/side.ts';
import { learnStandIns } from '../case/stand-ins/learn.ts';
import { unsyncedIn } from '../case/unsynced.ts';
import { effectsOf, effectsOnXr, FAILS, GARBLED, MOVES, PRUNES, UNSYNCED } from './effects.ts';
import type { Target } from './targets.ts';
import { type Candidate, isReserved, mocksOf, xrOf } from './xrs/candidate.ts';
import { standInsFor } from './xrs/stand-in-fields.ts';

export interface Sides {
  readonly base: Side | undefined;
  readonly head: Side;
}

export const listOfSides = ({ base, head }: Sides): Side[] => (base ? [base, head] : [head]);

/** What one candidate does on both sides, found quickly and with no diagnosis. */
export interface Trial extends Sides {
  readonly candidate: Candidate;
  /** `old` could exist before the change, and `new` only after it. `neither` is invalid, or fails whatever the change. */
  readonly standing: 'old' | 'new' | 'neither';
  /** See `effectsOf`. The failure of an XR that only the head admits is one too. */
  readonly effects: readonly string[];
}

export const failureIn = ({ effects }: Trial): string | undefined => effects.find((effect) => effect.startsWith(FAILS));

/** What a reconcile costs apart from its resources, counted in resources. */
const COST_OF_A_PASS = 4;
/** So many characters of code, or of the XR, cost as much as one resource. */
const CODE_PER_RESOURCE = 800;
const XR_PER_RESOURCE = 100;

/** Runs the candidates of one Composition, each once, and counts the work. */
export class Trials {
  /** In resources reconciled, which unlike time is the same on every machine. */
  work = 0;
  count = 0;
  context: CaseContext;
  /** Texts that were taken from the code though it compares nothing with them, and so are not made up. */
  readonly chosen = new Set<string>();
  readonly #target: Target;
  readonly #inlineCode: number;
  readonly #hasNewXrd: boolean;
  readonly #onTrial: () => Promise<void>;
  /** Whether the head must also cope with each XR as a new one. That is spared until some XR is seen to need it. */
  #triesAnew = false;
  readonly #done = new Map<string, Trial>();

  constructor(context: CaseContext, target: Target, hasNewXrd: boolean, onTrial: () => Promise<void>) {
    this.context = context;
    this.#target = target;
    this.#inlineCode = JSON.stringify(target.head.object).length;
    this.#hasNewXrd = hasNewXrd;
    this.#onTrial = onTrial;
  }

  /** Makes up the objects that these candidates lack, for all later trials. */
  async learnStandIns(candidates: readonly Candidate[]): Promise<void> {
    const context = await learnStandIns(this.context, (shared) =>
      candidates.flatMap((candidate) => listOfSides(this.sidesOf(candidate, shared))),
    );
    if (context !== this.context) this.#done.clear();
    this.context = context;
  }

  /** Trials whose stand-ins have been fitted to one candidate, which may read more of them than the first ones did. */
  async fittedTo(candidate: Candidate): Promise<Trials> {
    const fitted = new Trials(this.context, this.#target, this.#hasNewXrd, this.#onTrial);
    fitted.#triesAnew = this.#triesAnew;
    await fitted.learnStandIns([candidate]);
    return fitted;
  }

  get hasBase(): boolean {
    return this.#target.base !== undefined;
  }

  get all(): Trial[] {
    return [...this.#done.values()];
  }

  /** Sides that have not run yet. The user's own mocks come last, and so win. */
  sidesOf(candidate: Candidate, shared: CaseContext = this.context): Sides {
    const { plan, mocks = [] } = shared;
    const { base, head, examples } = this.#target;
    const context = {
      ...shared,
      recall: new Recall(),
      mocks: [...mocksOf(candidate), ...mocks],
      standIns: standInsFor(candidate, shared.standIns),
    };
    const sideOf = (revision: Revision, composition: Manifest, example: Manifest | undefined): Side =>
      new Side(context, revision, {
        xr: { ...(example ?? composition), object: xrOf(candidate) },
        composition,
        scenario: undefined,
      });
    return {
      base: plan.base && base && sideOf(plan.base, base, (examples[0]?.base ?? examples[0]?.head)?.xr),
      head: sideOf(plan.head, head, examples[0]?.either.xr),
    };
  }

  async run(candidate: Candidate): Promise<Trial> {
    const key = `${this.#triesAnew} ${canonicalJson(candidate)}`;
    const known = this.#done.get(key);
    if (known) return known;
    const sides = this.sidesOf(candidate);
    const trial = { candidate, ...sides, ...(await this.#compare(sides, candidate)) };
    this.#done.set(key, trial);
    this.count++;
    await this.#onTrial();
    return trial;
  }

  /** Whether an XR that the head takes over from the base could not be created on it. Later runs then show such failures. */
  async failsAnew(trial: Trial): Promise<boolean> {
    const before = trial.base?.settlements[0];
    if (trial.standing !== 'old' || failureIn(trial) !== undefined) return false;
    const fails = failureOf(await this.settle(trial.head), before) !== undefined;
    this.#triesAnew ||= fails;
    return fails;
  }

  /** What a trial would have shown with another head. Nothing if its XR then has another standing, or another failure. */
  async effectsWith(head: Side, { candidate, standing, effects }: Trial): Promise<Set<string> | undefined> {
    const other = await this.#compare({ base: this.sidesOf(candidate).base, head }, candidate);
    await this.#onTrial();
    const placeless = other.effects.map(withoutPlace);
    const isNewFailure = (effect: string): boolean =>
      effect.startsWith(FAILS) && !effects.map(withoutPlace).includes(effect);
    return other.standing === standing && !placeless.some(isNewFailure) ? new Set(placeless) : undefined;
  }

  /** Gives the error if the XR is refused, and nothing if Crosscheck cannot tell what it does. */
  async settle(side: Side, earlier?: Settlement): Promise<Settlement | InputError | undefined> {
    try {
      const settlement = await side.probe(earlier);
      const { revision, sourceFiles } = side.inputs;
      const code = sourceFiles.reduce((sum, file) => sum + (revision.bundle.get(file)?.length ?? 0), this.#inlineCode);
      const cost =
        COST_OF_A_PASS + code / CODE_PER_RESOURCE + JSON.stringify(side.case.xr.object).length / XR_PER_RESOURCE;
      for (const { input } of settlement.passes) this.work += input.observed.length + cost;
      return this.#isKnown(settlement) ? settlement : undefined;
    } catch (error) {
      if (error instanceof UnsupportedError) return undefined;
      if (error instanceof InputError) return error;
      throw error;
    }
  }

  async #compare({ base, head }: Sides, xr: Candidate): Promise<Pick<Trial, 'standing' | 'effects'>> {
    const before = base && (await this.settle(base));
    if (!isRendered(before) || prunedIn(before).length > 0) {
      const earlier = isRendered(before) ? before : undefined;
      const alone = base === undefined || before ? await this.settle(head, earlier) : undefined;
      const isValid = alone !== undefined && !(alone instanceof InputError) && prunedIn(alone).length === 0;
      const isNew = base === undefined || before instanceof RefusedXrError || earlier !== undefined;
      const failure = isValid && isNew ? failureOf(alone, earlier) : undefined;
      if (!isRendered(alone) || prunedIn(alone).length > 0)
        return { standing: 'neither', effects: failure === undefined ? [] : [FAILS + failure] };
      // It cannot exist yet, so it has nothing to lose.
      const changes = changesBetween(earlier, alone).filter(
        ({ action }) => action !== 'delete' && action !== 'abandon',
      );
      return {
        standing: 'new',
        effects: [...(failure === undefined ? [] : [FAILS + failure]), ...effectsOf(changes, xr)],
      };
    }

    const after = await this.settle(head, before);
    if (after === undefined) return { standing: 'neither', effects: [] };
    // A cluster lets an XR keep a value that its XRD now refuses, but not be created with it.
    // The same goes for what it composes, under a nested XRD or a provider's CRD.
    const triesAnew = this.#triesAnew || this.#hasNewXrd || (base !== undefined && readsNewSchema(base, head));
    const failure = failureOf(after, before) ?? (triesAnew ? failureOf(await this.settle(head), before) : undefined);
    const effects = [
      ...(failure === undefined ? [] : [FAILS + failure]),
      ...(failure === undefined && isRendered(after) && (await this.#overwritesName(head, before, after))
        ? [FAILS + MOVES]
        : []),
      ...(isRendered(after) ? effectsOf(changesBetween(before, after), xr) : []),
      ...(isRendered(after) ? effectsOnXr(changesToXr(before, after)) : []),
      ...(isRendered(after) ? prunedIn(after).map((path) => PRUNES + formatFieldPath(path)) : []),
    ];
    return { standing: 'old', effects };
  }

  /** Only a run from nothing tells for sure, which is spared where nothing looks like it. */
  async #overwritesName(head: Side, before: Settlement, after: Settlement): Promise<boolean> {
    const isSeenWith = (fresh: Settlement): boolean =>
      [...externalNameOverwritten({ base: before, head: after }, fresh)].length > 0;
    const fresh = isSeenWith(after) ? await this.settle(head) : undefined;
    return isRendered(fresh) && isSeenWith(fresh);
  }

  #isKnown(settlement: Settlement): boolean {
    return (
      lacksOf(settlement, this.context.plan).every(({ hasStandIn }) => hasStandIn) &&
      compositesIn(settlement.live).every(
        ({ lastPass }) => (lastPass.reconciliation.failure?.kind ?? 'failed') === 'failed',
      )
    );
  }
}

/** Whether a kind that both sides have used has another XRD or CRD on the head. */
function readsNewSchema(base: Side, head: Side): boolean {
  const before = new Map(base.inputs.manifests.map(({ object }) => [kindDefinedBy(object), object]));
  return head.inputs.manifests.some(({ object }) => {
    const kind = kindDefinedBy(object);
    return kind !== undefined && before.has(kind) && !jsonEqual(before.get(kind), object);
  });
}

/** A failure moves with the lines above it. */
export const withoutPlace = (effect: string): string =>
  effect.startsWith(FAILS) ? effect.replace(/:\d+$/, '') : effect;

/** The XR's fields that its XRD drops, but for Crossplane's own, which differ between its versions. */
const prunedIn = ({ pruned }: Settlement): Path[] => pruned.filter((path) => !isReserved(path[1] ?? ''));

function isRendered(result: Settlement | InputError | undefined): result is Settlement {
  return result !== undefined && !(result instanceof InputError) && !failedPass(result) && !isRestless(result);
}

/** Names the place of a failure that `before` does not have. The message is left out, as it may quote the XR's values. */
function failureOf(result: Settlement | InputError | undefined, before?: Settlement): string | undefined {
  if (result === undefined) return undefined;
  if (result instanceof InputError)
    return `${result.code} ${result instanceof RefusedXrError ? result.field.replace(/\[.*/, '') : ''}`;
  const refusedIn = ({ live }: Settlement): string[] =>
    compositesIn(live).flatMap(({ lastPass }) =>
      [...lastPass.refusals.values()].flatMap(({ errors }) => errors.map(({ field }) => field)),
    );
  const failure = failedPass(result)?.reconciliation.failure;
  if (failure) return `${failure.code} ${failure.location?.file}:${failure.location?.line}`;
  if (isRestless(result)) return DOES_NOT_SETTLE;
  const faultsIn = (settlement: Settlement): string[] => [
    ...refusedIn(settlement),
    ...unsyncedIn(settlement).map((key) => `${UNSYNCED} ${key}`),
  ];
  const known = before ? faultsIn(before) : [];
  return faultsIn(result).find((fault) => !known.includes(fault));
}

const isRestless = (settlement: Settlement): boolean =>
  !failedPass(settlement) && compositesIn(settlement.live).some(({ settled }) => !settled);

/** What the base's schema refuses for a generated XR was never created, and no real XR lives with a garbled key. */
function changesBetween(before: Settlement | undefined, after: Settlement): ResourceChange[] {
  return differingBetween(before, after)
    .filter(({ doubt }) => doubt === undefined)
    .flatMap((pair) => changesOf(pair))
    .filter(({ resource }) => !GARBLED.test(resource));
}

function changesToXr(before: Settlement, after: Settlement): FieldChange[] {
  return [
    ...diffComposites(before.live.object, after.live.object),
    ...diffConnectionDetails(publishedBy(before), publishedBy(after)),
  ];
}
