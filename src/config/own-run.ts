import type { Config } from './schema.ts';

export type Test = NonNullable<Config['tests']>[number];

/** Whether a test needs a run of its own, rather than looking at a case as the check has settled it. */
export function hasOwnRun({ xr, overrides, mocks, fails }: Test): boolean {
  return [xr, overrides, mocks, fails].some((setting) => setting !== undefined);
}

/** A setting of a test that cannot go with its others, and why. */
export function conflictIn(test: Test): { readonly setting: string; readonly problem: string } | undefined {
  if (test.xr && test.cases !== undefined)
    return { setting: 'cases', problem: 'cannot go with "xr". Give one of them.' };
  if (test.fails !== undefined && test.assert) return { setting: 'assert', problem: 'cannot go with "fails".' };
  if (test.expected === undefined || !hasOwnRun(test)) return undefined;
  return {
    setting: 'expected',
    problem: 'is for a case as it is, so it cannot go with "xr", "overrides", "mocks" or "fails".',
  };
}
