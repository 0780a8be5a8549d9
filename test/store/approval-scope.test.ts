import { expect, it } from 'vitest';
import { afterUse, holdsFor } from '../../src/store/approvals/scope.ts';

const day = (number) => new Date(Date.UTC(2027, 0, number));
const at = (commit, branch, more = {}) => ({
  commit,
  branch,
  baseCommit: 'base',
  onDefaultBranch: branch === 'main',
  pullRequest: null,
  ...more,
});
const pullRequest = (commit, number) => at(commit, 'fix', { pullRequest: number });

// An approval is given on day 1 on the first check. Each later one is `[day, check, whether it holds]`.
it.each([
  ['a rebase of its pull request, however late', pullRequest('a', 1), [[400, pullRequest('b', 1), true]]],
  ['no other pull request, even of its commit', pullRequest('a', 1), [[1, pullRequest('a', 2), false]]],
  [
    'the push of its commit or branch',
    pullRequest('a', 1),
    [
      [1, at('a', 'copy'), true],
      [1, at('b', 'fix'), true],
      [1, at('c', 'other'), false],
    ],
  ],
  [
    'only the first pull request of its branch',
    at('a', 'fix'),
    [
      [2, pullRequest('b', 1), true],
      [3, pullRequest('c', 2), false],
    ],
  ],
  [
    'one merge',
    pullRequest('a', 1),
    [
      [2, at('m', 'main'), true],
      [90, at('m', 'main'), true],
      [3, at('n', 'main', { baseCommit: 'later' }), false],
      [3, at('o', 'fix'), false],
    ],
  ],
  ['no push long after its pull request was last seen', pullRequest('a', 1), [[40, at('m', 'main'), false]]],
  [
    'the merge of a pull request that was kept alive',
    pullRequest('a', 1),
    [
      [60, pullRequest('b', 1), true],
      [70, at('m', 'main'), true],
    ],
  ],
  ['no pull request once it was given on the default branch', at('a', 'main'), [[2, pullRequest('b', 1), false]]],
])('an approval holds for %s', (_, first, later) => {
  let approval = { ...first, ...afterUse({ pullRequest: null, landedCommit: null, landedOn: null }, first, day(1)) };
  for (const [date, check, holds] of later) {
    expect(holdsFor(approval, check, day(date)), check.commit).toBe(holds);
    if (holds) approval = { ...approval, ...afterUse(approval, check, day(date)) };
  }
});
