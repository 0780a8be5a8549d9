import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { workspace } from './cli.ts';
import { xr } from './manifests.ts';
import { platform } from './projects.ts';

/**
 * A forge's repository with a pull request of `files`. Since that branched off, `main` has deleted a replica and gained an
 * XR. Ahead of it in the queue is another, which by default deletes a cache.
 */
export function pullRequest(files = { 'README.md': 'Read me.\n' }, filesAhead = platform({ db: 10 })) {
  const forge = workspace({ ...platform({ db: 10, cache: 1, replica: 10 }), 'extra.yaml': xr({}, { name: 'extra' }) });
  const { git } = forge;
  const commit = (more) => {
    forge.write(more);
    forge.commit();
    return git('rev-parse', 'HEAD').trim();
  };
  const onto = (base, ref, ...command) => {
    git('switch', '--quiet', '--detach', base);
    git(...command);
    git('update-ref', ref, 'HEAD');
    return git('rev-parse', 'HEAD').trim();
  };
  const start = commit({});
  const tip = commit(platform({ db: 10, cache: 1 }, { 'blog.yaml': xr({}, { name: 'blog' }) }));
  git('switch', '--quiet', '--create', 'ahead');
  const ahead = commit(filesAhead);
  git('switch', '--quiet', '--create', 'change', start);
  commit(files);
  const head = commit({ 'NOTES.md': 'A second commit.\n' });
  const merge = ['merge', '--quiet', '--no-ff', '--no-edit', head];
  const merged = onto(tip, 'refs/pull/7/merge', ...merge);
  const queued = onto(ahead, 'refs/queue/merged', ...merge);
  const rebased = onto(ahead, 'refs/queue/rebased', 'cherry-pick', `${start}..${head}`);

  /** Clones as the runners do: the one commit to a depth, or all branches. */
  const checkOut = (id, depth = 0) => {
    const job = workspace();
    job.git('init', '--quiet', '--initial-branch=none');
    job.git('remote', 'add', 'origin', `file://${forge.dir}`);
    const wanted = depth > 0 ? [`--depth=${depth}`, 'origin'] : ['origin', '+refs/heads/*:refs/remotes/origin/*'];
    execFileSync('git', ['fetch', '--quiet', ...wanted, id], { cwd: job.dir });
    job.git('switch', '--quiet', '--detach', id);
    return job;
  };
  const onGitHub = (job, name, event, variables) => {
    job.write({ '.git/event.json': JSON.stringify(event) });
    const GITHUB_EVENT_PATH = path.join(job.dir, '.git/event.json');
    return { GITHUB_WORKSPACE: job.dir, GITHUB_EVENT_NAME: name, GITHUB_EVENT_PATH, ...variables };
  };
  const ofPullRequest = (job, { name = 'pull_request', from = 'team/platform', ...variables } = {}) => {
    const sides = {
      base: { sha: start, repo: { full_name: 'team/platform' } },
      head: { sha: head, repo: { full_name: from } },
    };
    const usual = {
      GITHUB_BASE_REF: 'main',
      GITHUB_HEAD_REF: 'change',
      GITHUB_REF: 'refs/pull/7/merge',
      GITHUB_SHA: merged,
    };
    return onGitHub(job, name, { number: 7, pull_request: sides }, { ...usual, ...variables });
  };
  const ofQueue = (job, id) =>
    onGitHub(
      job,
      'merge_group',
      { merge_group: { base_sha: ahead, head_sha: id } },
      {
        GITHUB_REF: `refs/heads/gh-readonly-queue/main/pr-7-${ahead}`,
        GITHUB_SHA: id,
      },
    );
  const ofMergeRequest = (job, id, target) => ({
    CI_PROJECT_DIR: job.dir,
    CI_PROJECT_ID: '1',
    CI_COMMIT_SHA: id,
    CI_MERGE_REQUEST_IID: '7',
    CI_MERGE_REQUEST_PROJECT_ID: '1',
    CI_MERGE_REQUEST_SOURCE_PROJECT_ID: '1',
    CI_MERGE_REQUEST_SOURCE_BRANCH_NAME: 'change',
    CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main',
    CI_MERGE_REQUEST_DIFF_BASE_SHA: start,
    CI_MERGE_REQUEST_SOURCE_BRANCH_SHA: target ? head : '',
    CI_MERGE_REQUEST_TARGET_BRANCH_SHA: target ?? '',
  });
  return {
    forge,
    start,
    tip,
    ahead,
    head,
    merged,
    queued,
    rebased,
    checkOut,
    onGitHub,
    ofPullRequest,
    ofQueue,
    ofMergeRequest,
  };
}

/** A change that needs approval. */
export const removesXr = { 'extra.yaml': '' };
