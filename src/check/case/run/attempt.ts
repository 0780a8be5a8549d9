import type { Diagnostic } from '../../../diagnostics/diagnostic.ts';
import { diagnosticOfError } from '../../../diagnostics/failure.ts';
import { heldBackByMock } from '../../../diagnostics/rules/function-warning-with-mocks.ts';
import { diagnoseFailedSettlement } from '../../../diagnostics/rules/missing-mock.ts';
import type { GivenXr } from '../../../engine/given-xr.ts';
import { compositesIn, type LiveComposite } from '../../../engine/settle/live.ts';
import { failedPass, type Settlement, type Start, settle } from '../../../engine/settle/settle.ts';
import { TooDeepError } from '../../../engine/settle/settler.ts';
import { locate, type Manifest } from '../../../manifests/manifest.ts';
import { InputError, UnsupportedError } from '../../../support/errors.ts';
import type { Plan } from '../../plan.ts';
import { lacksOf, missingInput } from './missing-inputs.ts';
import type { CaseWorld } from './world.ts';

export const DOES_NOT_SETTLE = 'does-not-settle';

/** Why a run predicts nothing: a cluster would fail, or Crosscheck cannot tell what it would do. */
export interface Obstacle {
  readonly status: 'failed' | 'unchecked';
  readonly diagnostics: readonly Diagnostic[];
}

/** One run. It has no settlement if it could not start. If it has an obstacle, its settlement is no prediction. */
export interface Attempt {
  readonly settlement?: Settlement;
  readonly obstacle?: Obstacle;
}

export interface AttemptOptions {
  readonly start: Start;
  readonly given: () => GivenXr;
  /** The one that a new XR chooses, or the error when none fits. */
  readonly composition: Manifest | InputError;
  /** A resource that only one of its revisions has is not missing: the change adds or removes it. */
  readonly plan: Plan;
}

export async function attempt(world: CaseWorld, options: AttemptOptions): Promise<Attempt> {
  const first = await attemptOnce(world, options);
  if (first.obstacle?.status !== 'failed' || !world.hadFarMatches) return first;
  // A selector that wants one match may have found the fixtures of other examples too.
  const second = await attemptOnce(world.narrowed(), options);
  return second.obstacle ? first : second;
}

/** The same with no diagnosis, which is much quicker where it fails. Throws an `InputError` if it cannot start. */
export async function quickAttempt(world: CaseWorld, options: AttemptOptions): Promise<Settlement> {
  const first = await settleOnly(world, options);
  if (!world.hadFarMatches || !failedPass(first)) return first;
  const second = await settleOnly(world.narrowed(), options);
  return failedPass(second) ? first : second;
}

function settleOnly(world: CaseWorld, { start, composition, given: xrOf }: AttemptOptions): Promise<Settlement> {
  const choose = (): Manifest => {
    if (composition instanceof InputError) throw composition;
    return composition;
  };
  const earlier = start.kind === 'settled' ? start.settlement : undefined;
  const past = earlier && {
    xr: earlier.given.submitted,
    definition: earlier.given.definition,
    composition: earlier.live.lastPass.input.composition,
  };
  const given = xrOf();
  return settle(given, world.picker.recipeOf(given, past, choose), world, start, world.recall);
}

async function attemptOnce(world: CaseWorld, options: AttemptOptions): Promise<Attempt> {
  try {
    const settlement = await settleOnly(world, options);
    return { settlement, obstacle: await obstacleOf(settlement, options) };
  } catch (error) {
    if (error instanceof TooDeepError || error instanceof UnsupportedError) {
      const code = error instanceof TooDeepError ? error.code : 'unsupported';
      return { obstacle: unchecked({ code, message: error.message, ...locate(world.inputs.choice.xr) }) };
    }
    if (!(error instanceof InputError)) throw error;
    return { obstacle: { status: 'failed', diagnostics: [diagnosticOfStart(error, options.plan)] } };
  }
}

/** A Composition that seems to be missing may be in a file that cannot be read, and then adding one is no fix. */
function diagnosticOfStart(error: InputError, { head }: Plan): Diagnostic {
  const diagnostic = diagnosticOfError(error);
  if (error.code !== 'no-composition') return diagnostic;
  const file = [...head.documents.unreadable.keys()].find((path) =>
    /^kind: Composition\s*$/m.test(head.bundle.get(path) ?? ''),
  );
  return file === undefined
    ? diagnostic
    : { ...diagnostic, fix: `Mend ${file} first. It has a Composition, and cannot be read.` };
}

async function obstacleOf(settlement: Settlement, { plan }: AttemptOptions): Promise<Obstacle | undefined> {
  const missing = lacksOf(settlement, plan).filter(({ hasStandIn }) => !hasStandIn);
  if (missing.length > 0) return { status: 'unchecked', diagnostics: missing.map((lack) => missingInput(lack, plan)) };

  const failure = (await diagnoseFailedSettlement(settlement)) ?? (await heldBackByMock(settlement));
  if (failure) return { status: failure.severity === 'error' ? 'failed' : 'unchecked', diagnostics: [failure] };
  const restless = compositesIn(settlement.live).find(({ settled }) => !settled);
  return restless && unchecked(neverSettles(restless));
}

export function unchecked(diagnostic: Omit<Diagnostic, 'severity'>): Obstacle {
  return { status: 'unchecked', diagnostics: [{ ...diagnostic, severity: 'warning' }] };
}

function neverSettles({ limit, lastPass: { prefix, input } }: LiveComposite): Omit<Diagnostic, 'severity'> {
  return {
    code: DOES_NOT_SETTLE,
    message: `${prefix === '' ? 'The XR' : `The nested XR "${prefix.slice(0, -1)}"`} is still changing after ${limit}.`,
    fix: 'Look for a value that is computed from its own last value, or a resource that is left out once it exists.',
    ...locate(input.composition.manifest),
  };
}
