import type { LiveComposite, Seeds } from '../../engine/settle/live.ts';
import { MOCK_PREFIX } from '../../engine/settle/mock-provider.ts';
import { RUN } from '../../engine/trace.ts';
import { listed } from '../../support/text.ts';
import { causesOfFailure, STAND_IN } from '../absent.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { madeUpCauses } from '../made-up.ts';
import { describeRead, mockAdvice, mockedPaths } from '../mocks.ts';

/** A step fails on Crosscheck's mock of a provider, which says nothing of what it does with the real one. */
export function missingMock(live: LiveComposite, seeds: Seeds | undefined): Diagnostic | undefined {
  const { input, reconciliation } = live.lastPass;
  const { failure, observed } = reconciliation;
  const run = failure?.[RUN];
  if (failure?.code !== 'fatal-result' || run === undefined || observed?.resources === undefined) return undefined;
  const common = { code: 'missing-mock', severity: 'warning', ...failure.location } as const;
  const isMocked = mockedPaths(live, seeds);

  const absent = causesOfFailure(run, isMocked);
  if (absent.length > 0) {
    const reads = listed(absent.map(({ path }) => describeRead(path)));
    return {
      ...common,
      message: `Step "${run.step.name}" needs ${reads}, which a provider may report but Crosscheck's mock does not.`,
      fix: mockAdvice(absent, live),
    };
  }

  // Text of the user's own may look like a mock's.
  if (JSON.stringify([input.composite.metadata, input.composite.spec]).includes(MOCK_PREFIX)) return undefined;
  const madeUp = madeUpCauses(run);
  const isQuoted = failure.message.includes(MOCK_PREFIX) && !JSON.stringify(run.step.input ?? {}).includes(MOCK_PREFIX);
  if (madeUp.length === 0 && !isQuoted) return undefined;
  const supplies = madeUp.filter(isMocked).map((path) => ({ path, value: STAND_IN }));
  return {
    ...common,
    message: `Step "${run.step.name}" fails on ${listed(madeUp.map(describeRead)) || 'a value'}, which Crosscheck made up: ${failure.message}`,
    fix: supplies.length > 0 ? mockAdvice(supplies, live) : 'Give a realistic status under "mocks" in crosscheck.yaml.',
  };
}
