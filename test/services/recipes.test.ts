// Runs the scripts of the GitHub Action and the GitLab template as their runners do, on real clones.
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { workspace } from '../support/cli.ts';
import { xr } from '../support/manifests.ts';
import { newProject } from '../support/projects.ts';
import { pullRequest, removesXr } from '../support/pull-request.ts';
import { packedCommands, runProgram } from './packed.ts';

const { ACTIONLINT = 'actionlint', SHELLCHECK = 'shellcheck' } = process.env;
const action = parse(readFileSync('action.yml', 'utf8'));
const template = parse(readFileSync('recipes/gitlab-ci.yml', 'utf8')).crosscheck;
const packed = packedCommands();
const NO_COMMIT = '0'.repeat(40);
const HOSTILE = '$(touch planted) `touch planted`; touch planted "';

async function runAction(job, variables, inputs = {}, runner = workspace()) {
  const event = JSON.parse(readFileSync(variables.GITHUB_EVENT_PATH, 'utf8'));
  const defaults = Object.fromEntries(Object.entries(action.inputs).map(([name, input]) => [name, input.default]));
  const context = { inputs: { ...defaults, package: packed.tarball, ...inputs }, github: { event } };
  const valueOf = (expression) =>
    /^\$\{\{ (\S+) \}\}$/
      .exec(expression)[1]
      .split('.')
      .reduce((value, key) => value?.[key], context) ?? '';
  const files = ['GITHUB_OUTPUT', 'GITHUB_PATH', 'GITHUB_STEP_SUMMARY'];
  runner.write(Object.fromEntries(files.map((name) => [name, ''])));
  let last;
  for (const { run, env } of action.runs.steps.filter((step) => step.run)) {
    last = await runProgram(['bash', '-eo', 'pipefail', '-c', run], job.dir, {
      ...(context.inputs.package ? packed.offline : {}),
      ...variables,
      ...Object.fromEntries(files.map((name) => [name, path.join(runner.dir, name)])),
      ...Object.fromEntries(Object.entries(env).map(([name, expression]) => [name, valueOf(expression)])),
      GITHUB_ACTION_PATH: path.resolve(),
      RUNNER_TEMP: runner.dir,
    });
    if (last.code !== 0) break;
  }
  const [outputs, , summary] = files.map((name) => readFileSync(path.join(runner.dir, name), 'utf8'));
  return { ...last, summary, outputs: Object.fromEntries(outputs.split('\n').map((line) => line.split('='))) };
}

async function runTemplate(job, variables) {
  const env = { CI_PIPELINE_SOURCE: 'merge_request_event', CROSSCHECK_PACKAGE: packed.tarball, TMPDIR: packed.scratch };
  const script = ['bash', '-eo', 'pipefail', '-c', template.script.join('\n')];
  const outcome = await runProgram(script, job.dir, { ...packed.offline, ...env, ...variables });
  const textOf = (file) => existsSync(path.join(job.dir, file)) && readFileSync(path.join(job.dir, file), 'utf8');
  return { ...outcome, summary: textOf(template.artifacts.paths[0]), junit: textOf(template.artifacts.reports.junit) };
}

const ends = (code, title) => ({ code, summary: expect.stringMatching(new RegExp(`^## .*Crosscheck: ${title}\n`)) });

it('the scripts pass shellcheck, and the workflow of the docs passes actionlint', async () => {
  const workflow = /```yaml\n(name: Crosscheck[^`]+)/.exec(readFileSync('docs/ci.md', 'utf8'))[1];
  expect(Object.keys(parse(workflow).on)).toEqual(['pull_request', 'merge_group', 'push']);
  // It checks a local action's inputs, but reads steps only in a workflow.
  const ofSteps = {
    on: {
      workflow_call: {
        inputs: Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: 'string' }])),
      },
    },
    jobs: { steps: { 'runs-on': 'ubuntu-latest', steps: action.runs.steps } },
  };
  const space = workspace({
    '.github/workflows/docs.yml': workflow.replace(/OWNER\S+/, './'),
    '.github/workflows/steps.yml': ofSteps,
    'action.yml': readFileSync('action.yml', 'utf8'),
    'gitlab.sh': template.script.join('\n'),
  });
  space.commit();
  const clean = { code: 0, stdout: '', stderr: '' };
  expect(await runProgram([ACTIONLINT, `-shellcheck=${SHELLCHECK}`], space.dir)).toEqual(clean);
  expect(await runProgram([SHELLCHECK, '--shell=sh', 'gitlab.sh'], space.dir)).toEqual(clean);
  expect(await runProgram([SHELLCHECK, ...readdirSync('recipes/action')], 'recipes/action')).toEqual(clean);
  expect(action.runs.steps.filter(({ run }) => run?.includes('${{'))).toEqual([]);
});

describe('the GitHub Action', () => {
  it('holds a pull request until it is approved, and then passes it in the merge queue', async () => {
    const { tip, merged, queued, checkOut, ofPullRequest, ofQueue } = pullRequest(removesXr, {
      'ahead.yaml': xr({}, { name: 'ahead' }),
    });
    const project = await newProject(packed.service);
    const inputs = { server: packed.service.url, token: (await project.token('submit')).token };
    const job = checkOut(merged);
    const held = await runAction(job, ofPullRequest(job), inputs);
    expect(held).toMatchObject({ ...ends(3, 'needs approval'), outputs: { 'exit-code': '3' } });
    const [check] = await project.list('checks');
    expect(check).toMatchObject({ commit: merged, baseCommit: tip, branch: 'change', pullRequest: 7, fromFork: false });

    await project.approve(check.id);
    const inQueue = checkOut(queued);
    expect(await runAction(inQueue, ofQueue(inQueue, queued), inputs)).toMatchObject(ends(0, 'passed'));
  });

  it('checks here without a token, and keeps inputs as text', async () => {
    const { merged, checkOut, ofPullRequest } = pullRequest();
    const job = checkOut(merged);
    const inputs = { server: HOSTILE, arguments: `--approve\r\n${HOSTILE}\r\n` };
    expect(await runAction(job, ofPullRequest(job), inputs)).toMatchObject({
      ...ends(0, 'passed'),
      stdout: expect.stringContaining('no token'),
      stderr: expect.stringContaining(`no group has the fingerprint ${HOSTILE}\n`),
    });
    expect(await runAction(job, ofPullRequest(job), { dir: HOSTILE, base: HOSTILE })).toMatchObject(
      ends(2, 'could not run'),
    );
    expect((await runAction(job, ofPullRequest(job), { package: HOSTILE })).code).toBe(2);
    expect(job.git('status', '--short')).toBe('');
  });

  it('compares pushes, and lets only those of the default branch write the cache', async () => {
    const { start, tip, head, merged, checkOut, onGitHub, ofPullRequest } = pullRequest(removesXr);
    const withCache = () => workspace({ 'crosscheck-cache/v1/names/a': 'a' });
    const push = (branch, before, id) => {
      const job = checkOut(id);
      const event = { before, repository: { default_branch: 'main' } };
      const variables = onGitHub(job, 'push', event, { GITHUB_REF: `refs/heads/${branch}`, GITHUB_SHA: id });
      return runAction(job, variables, {}, withCache());
    };
    const saved = { outputs: { 'cache-digest': expect.stringMatching(/^\w{40}/) } };
    expect(await push('main', start, tip)).toMatchObject({ ...ends(3, 'needs approval'), ...saved });
    expect(await push('main', NO_COMMIT, start)).toMatchObject(ends(0, 'passed \\(nothing was compared\\)'));

    const job = checkOut(merged);
    const onTarget = ofPullRequest(job, { name: 'pull_request_target', GITHUB_REF: 'refs/heads/main' });
    for (const { code, outputs } of [await push('change', head, head), await runAction(job, onTarget, {}, withCache())])
      expect([code, outputs['cache-digest']]).toEqual([3, undefined]);
  });

  it('packs its own source, once', async () => {
    const { merged, checkOut, ofPullRequest } = pullRequest();
    const [job, first, second] = [checkOut(merged), workspace(), workspace()];
    const cached = { ...ofPullRequest(job), npm_config_prefer_offline: 'true' };
    expect(await runAction(job, cached, { package: '' }, first)).toMatchObject(ends(0, 'passed'));
    cpSync(path.join(first.dir, 'crosscheck-cache'), path.join(second.dir, 'crosscheck-cache'), { recursive: true });
    expect(await runAction(job, { ...cached, ...packed.offline }, { package: '' }, second)).toMatchObject(
      ends(0, 'passed'),
    );
  }, 900_000);
});

describe('the GitLab template', () => {
  it('holds a merge request in the service, and writes both reports', async () => {
    const { tip, head, checkOut, ofMergeRequest } = pullRequest(removesXr);
    const project = await newProject(packed.service);
    const service = { CROSSCHECK_SERVER: packed.service.url, CROSSCHECK_TOKEN: (await project.token('submit')).token };
    const job = checkOut(head);
    job.write({ '.crosscheck-cache/functions-v1/kept.yaml': 'kind: [' });
    expect(await runTemplate(job, { ...ofMergeRequest(job, head), ...service })).toMatchObject({
      ...ends(3, 'needs approval'),
      junit: expect.stringContaining('<failure'),
    });
    expect(await project.list('checks')).toMatchObject([
      { commit: head, baseCommit: tip, branch: 'change', pullRequest: 7 },
    ]);
  });

  it('passes a README in a train, compares a push, and keeps variables as text', async () => {
    const { start, tip, ahead, queued, checkOut, ofMergeRequest } = pullRequest();
    const job = checkOut(queued);
    const variables = ofMergeRequest(job, queued, ahead);
    expect(await runTemplate(job, { ...variables, CROSSCHECK_ARGUMENTS: `--approve\r\n${HOSTILE}\n` })).toMatchObject({
      ...ends(0, 'passed'),
      stderr: expect.stringContaining(`no group has the fingerprint ${HOSTILE}\n`),
    });
    expect(await runTemplate(job, { CROSSCHECK_DIR: HOSTILE })).toMatchObject({
      ...ends(2, 'could not run'),
      junit: false,
    });
    expect(existsSync(path.join(job.dir, 'planted'))).toBe(false);
    const pushed = await runTemplate(checkOut(tip), { CI_PIPELINE_SOURCE: 'push', CI_COMMIT_BEFORE_SHA: start });
    expect(pushed).toMatchObject(ends(3, 'needs approval'));
  });

  it('refuses a cache that the branch has committed, and a job with no package', async () => {
    const job = workspace({ '.crosscheck-cache/v1/names/a': 'a' });
    job.commit();
    const refusal = (text) => ({ ...ends(2, 'could not run'), stderr: expect.stringContaining(text) });
    expect(await runTemplate(job)).toMatchObject(refusal('remove .crosscheck-cache'));
    job.git('rm', '--quiet', '-r', '.crosscheck-cache');
    expect(await runTemplate(job, { CROSSCHECK_PACKAGE: '' })).toMatchObject(refusal('set CROSSCHECK_PACKAGE'));
  });
});
