import { compositesIn } from '../../engine/settle/live.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { isNativeInput } from '../../functions/native-input.ts';
import { lacks } from '../../functions/releases/history.ts';
import { patchAndTransform } from '../../functions/releases/patch-and-transform.ts';
import { listed } from '../../support/text.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { describeField, mockAdvice } from '../mocks/advice.ts';
import { type Effect, MockExperiment } from '../mocks/experiment.ts';
import { hintsInStep } from '../mocks/hints.ts';
import { type MadeUp, NEEDED_OUTPUTS } from '../mocks/made-up.ts';
import { diagnosticOf, type Warning, warningsOf } from './function-warning.ts';

/** The functions' warnings in a check, without those that go away once the mock provider reports other values. */
export async function functionWarningWhileSettling(settlement: Settlement): Promise<Diagnostic[]> {
  const { left } = await withOtherMocks(settlement, warningsIn(settlement));
  return left.map(diagnosticOf);
}

/** Where a failing patch only holds its resource back, a made-up value must not hide that resource in silence. */
export async function heldBackByMock(settlement: Settlement): Promise<Diagnostic | undefined> {
  const warnings = warningsIn(settlement).filter(holdsBack);
  const { left, substitutes } = await withOtherMocks(settlement, warnings);
  const cured = warnings.find((warning) => !left.includes(warning));
  if (cured === undefined) return undefined;
  return {
    ...diagnosticOf(cured),
    code: 'missing-mock',
    message: `A patch fails on ${listed(substitutes.map(describeField))}, which Crosscheck made up: ${cured.message}`,
    fix: mockAdvice(substitutes, settlement.live),
    [NEEDED_OUTPUTS]: substitutes,
  };
}

function holdsBack({ run: { step, pinned }, origin }: Warning): boolean {
  const isOfPatch = 'path' in origin && origin.path.includes('patches');
  return isOfPatch && (isNativeInput(step.input) || lacks(pinned, patchAndTransform.changes.patchesInOrder));
}

/** The warnings that no other made-up values remove, and the values that removed the rest. */
async function withOtherMocks(
  settlement: Settlement,
  warnings: readonly Warning[],
): Promise<{ readonly left: readonly Warning[]; readonly substitutes: readonly MadeUp[] }> {
  const experiment = new MockExperiment(settlement);
  let left = warnings;
  const judge = (trial: Settlement): Effect => {
    if (failuresIn(trial) > failuresIn(settlement)) return 'worse';
    return stillIn(trial, left).length < left.length ? 'gone' : 'same';
  };
  const hints = (): string[] => left.flatMap(({ run, origin }) => hintsInStep(run, origin));
  while (left.length > 0 && (await experiment.vary(hints(), judge))) left = stillIn(experiment.current, left);
  return { left, substitutes: experiment.substitutes };
}

function stillIn(trial: Settlement, warnings: readonly Warning[]): Warning[] {
  const sites = new Set(warningsIn(trial).map(({ site }) => site));
  return warnings.filter(({ site }) => sites.has(site));
}

function failuresIn({ live }: Settlement): number {
  return compositesIn(live).filter(({ lastPass }) => lastPass.reconciliation.failure).length;
}

function warningsIn({ live }: Settlement): Warning[] {
  return compositesIn(live).flatMap(({ lastPass }) => warningsOf(lastPass, lastPass.prefix));
}
