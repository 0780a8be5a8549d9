import { rmSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { baseOfJob } from '../../src/cli/check/ci/base.ts';
import { changeOfJob, placeOfJob } from '../../src/cli/check/ci/job.ts';
import { workspace } from '../support/cli.ts';
import { withReplica } from '../support/projects.ts';
import { pullRequest, removesXr } from '../support/pull-request.ts';

function baseOf(dir, env) {
  const quiet = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => quiet.mockRestore());
  return baseOfJob(dir, changeOfJob(env));
}

describe('the base of a CI job', () => {
  it("is what the forge's merge, queue or train was built on", async () => {
    const { tip, ahead, merged, queued, rebased, checkOut, ofPullRequest, ofQueue, ofMergeRequest } = pullRequest();
    for (const [id, depth, base, variables] of [
      [merged, 0, tip, ofPullRequest],
      [merged, 2, tip, ofPullRequest],
      [queued, 2, ahead, ofQueue],
      [rebased, 3, ahead, ofQueue],
      [merged, 20, tip, (job) => ofMergeRequest(job, merged, tip)],
      [queued, 20, ahead, (job) => ofMergeRequest(job, queued, ahead)],
      [queued, 0, ahead, (job) => ofMergeRequest(job, queued, tip)],
      [rebased, 20, ahead, (job) => ofMergeRequest(job, rebased, ahead)],
    ]) {
      const job = checkOut(id, depth);
      expect(await baseOf(job.dir, variables === ofQueue ? ofQueue(job, id) : variables(job))).toBe(base);
    }
  });

  it("is the target's tip for the pull request's own commit, even if that is a merge", async () => {
    const { forge, tip, head, checkOut, ofPullRequest, ofMergeRequest } = pullRequest();
    const job = checkOut(head);
    for (const env of [
      ofPullRequest(job),
      ofMergeRequest(job, head),
      { GITHUB_BASE_REF: 'main' },
      { SYSTEM_PULLREQUEST_TARGETBRANCH: 'refs/heads/main', SYSTEM_PULLREQUEST_SOURCECOMMITID: head },
      { BITBUCKET_PR_DESTINATION_BRANCH: 'main', BITBUCKET_COMMIT: head.slice(0, 12) },
      { BUILDKITE_PULL_REQUEST_BASE_BRANCH: 'main', BUILDKITE_COMMIT: 'HEAD' },
      { CHANGE_TARGET: 'main', GIT_COMMIT: head },
    ])
      expect(await baseOf(job.dir, env)).toBe(tip);

    forge.git('switch', '--quiet', 'change');
    forge.git('merge', '--quiet', '--no-edit', 'main');
    const updated = forge.git('rev-parse', 'HEAD').trim();
    const later = checkOut(updated);
    const onGitea = ofPullRequest(later, { GITHUB_REF: 'refs/pull/7/head', GITHUB_SHA: updated });
    expect(await baseOf(later.dir, onGitea)).toBe(tip);
    expect(await baseOf(later.dir, ofMergeRequest(later, updated))).toBe(tip);
  });

  it("is the recorded one where the clone's branch is missing, stale or a fork's", async () => {
    const { start, tip, head, merged, checkOut, ofPullRequest, ofMergeRequest } = pullRequest();
    const shallow = checkOut(head, 3);
    expect(await baseOf(shallow.dir, ofMergeRequest(shallow, head))).toBe(start);

    const reused = checkOut(merged, 3);
    reused.git('update-ref', 'refs/remotes/origin/main', start);
    const env = { ...ofMergeRequest(reused, merged), CI_MERGE_REQUEST_DIFF_BASE_SHA: tip };
    expect(await baseOf(reused.dir, env)).toBe(tip);

    const fork = checkOut(head);
    expect(await baseOf(fork.dir, { ...ofMergeRequest(fork, head), CI_PROJECT_ID: '2' })).toBe(start);
    fork.git('update-ref', 'refs/remotes/origin/main', head);
    expect(await baseOf(fork.dir, ofPullRequest(fork))).toBe(start);
  });

  it('is an error, and never none, where the clone lacks it or the change', async () => {
    const { tip, head, merged, queued, checkOut, ofPullRequest, ofQueue, ofMergeRequest } = pullRequest();
    const [ofMerge, ofHead, ofTarget] = [checkOut(merged, 1), checkOut(head, 1), checkOut(tip)];
    const shallow = /lacks its base.*fetch-depth: 0/;
    await expect(baseOf(ofMerge.dir, ofPullRequest(ofMerge))).rejects.toThrow(shallow);
    await expect(baseOf(ofMerge.dir, ofMergeRequest(ofMerge, merged, tip))).rejects.toThrow(shallow);
    await expect(baseOf(ofHead.dir, ofPullRequest(ofHead))).rejects.toThrow(shallow);
    await expect(baseOf(ofHead.dir, ofMergeRequest(ofHead, head))).rejects.toThrow(shallow);

    const onTarget = { name: 'pull_request_target', GITHUB_REF: 'refs/heads/main', GITHUB_SHA: tip };
    await expect(baseOf(ofTarget.dir, ofPullRequest(ofTarget, onTarget))).rejects.toThrow(/HEAD does not hold/);
    await expect(baseOf(ofTarget.dir, ofQueue(ofTarget, queued))).rejects.toThrow(/HEAD does not hold/);
    for (const env of [
      { CHANGE_TARGET: 'main', GIT_COMMIT: tip },
      { BUILDKITE_PULL_REQUEST_BASE_BRANCH: 'main', BUILDKITE_COMMIT: 'HEAD' },
    ])
      await expect(baseOf(ofTarget.dir, env)).rejects.toThrow(/main holds HEAD already/);

    const env = ofMergeRequest(ofHead, head);
    rmSync(path.join(ofHead.dir, '.git'), { recursive: true });
    await expect(baseOf(ofHead.dir, env)).rejects.toThrow(/not in a git repository/);
  });

  it('is not taken by another repository, a folder outside git, or files that the job has built', async () => {
    const { merged, checkOut, ofPullRequest } = pullRequest();
    const job = checkOut(merged);
    const [plain, other] = [workspace(withReplica), workspace({ ...withReplica, 'other.txt': '' })];
    other.commit();
    job.git('clone', '--quiet', other.dir, 'below');
    job.write({ 'built/xr.yaml': withReplica['xr.yaml'] });
    for (const dir of [plain.dir, other.dir, path.join(job.dir, 'below'), path.join(job.dir, 'built')])
      expect(await baseOf(dir, ofPullRequest(job))).toBeUndefined();
    expect(changeOfJob({ GITHUB_EVENT_NAME: 'push', GITHUB_BASE_REF: '', CI_COMMIT_SHA: merged })).toBeUndefined();
  });
});

it('a job names its pull request, in a queue too, and whether that is from a fork', () => {
  const { queued, ofPullRequest, ofQueue } = pullRequest();
  const job = workspace();
  expect(placeOfJob(ofPullRequest(job))).toEqual({ branch: 'change', pullRequest: '7', fromFork: false });
  expect(placeOfJob(ofQueue(job, queued))).toMatchObject({ pullRequest: '7', fromFork: false });
  const ofFork = ofPullRequest(job, { from: 'guest/platform', GITHUB_REF: 'refs/heads/main' });
  expect(placeOfJob(ofFork)).toEqual({ branch: 'change', pullRequest: '7', fromFork: true });
});

describe('check in a CI job', () => {
  it("names the cause when --base is the zeros of a branch's first push", async () => {
    const job = workspace(withReplica);
    job.commit();
    const { code, stderr } = await job.run(['check', '--base', '0'.repeat(40)]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("a branch's first push")]);
  });

  it("does not blame a README for others' deletions, unless --base says so", async () => {
    const { ahead, queued, checkOut, ofMergeRequest } = pullRequest();
    const job = checkOut(queued);
    const env = ofMergeRequest(job, queued, ahead);
    expect(await job.run(['check'], env)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^Passed: 3 XRs are unchanged.\n/),
      stderr: expect.stringContaining(`Comparing with ${ahead.slice(0, 12)}`),
    });
    expect((await job.run(['check', '--base', 'main'], env)).code).toBe(3);
  });

  it('holds a deletion in a clone of depth 2, and says so when --no-base compares nothing', async () => {
    const { merged, checkOut, ofPullRequest } = pullRequest(removesXr);
    const job = checkOut(merged, 2);
    expect((await job.run(['check'], ofPullRequest(job))).code).toBe(3);
    const { code, stdout } = await job.run(['check', '--no-base'], ofPullRequest(job));
    expect([code, stdout.split('\n')[0]]).toEqual([0, 'Passed: 2 XRs render. Nothing was compared: there is no base.']);
  });
});
