import { readFileSync } from 'node:fs';
import { type Json, stringAt, valueAt } from '../../../manifests/json.ts';
import { InputError, messageOf } from '../../../support/errors.ts';

/** What a CI job says of the pull request that it runs for. The commits are ids, which the clone may lack. */
export interface JobChange {
  /** The folder that the job clones into, or below. */
  readonly workspace?: string | undefined;
  readonly targetBranch?: string | undefined;
  /** The pull request's own last commit. */
  readonly head?: string | undefined;
  /** The forge's trial merge, or the commit of a merge queue or train. */
  readonly merged?: string | undefined;
  /** The commit that `merged` was built on. */
  readonly mergedOnto?: string | undefined;
  /** A commit of the target that the forge noted earlier. The target may have moved on since. */
  readonly recordedBase?: string | undefined;
}

export interface JobPlace {
  readonly branch?: string | undefined;
  readonly pullRequest?: string | undefined;
  readonly fromFork: boolean;
}

/** The variables of Azure Pipelines, Bitbucket Pipelines, Buildkite and Jenkins. */
const OTHER_SYSTEMS = [
  {
    target: 'SYSTEM_PULLREQUEST_TARGETBRANCH',
    head: 'SYSTEM_PULLREQUEST_SOURCECOMMITID',
    folder: 'BUILD_SOURCESDIRECTORY',
  },
  { target: 'BITBUCKET_PR_DESTINATION_BRANCH', head: 'BITBUCKET_COMMIT', folder: 'BITBUCKET_CLONE_DIR' },
  { target: 'BUILDKITE_PULL_REQUEST_BASE_BRANCH', head: 'BUILDKITE_COMMIT', folder: 'BUILDKITE_BUILD_CHECKOUT_PATH' },
  { target: 'CHANGE_TARGET', head: 'GIT_COMMIT', folder: 'WORKSPACE' },
];

const PULL_REQUEST_REF = /^refs\/(?:pull\/(\d+)\/|heads\/gh-readonly-queue\/.+\/pr-(\d+)-[\da-f]+$)/;

/** Undefined outside the job of a pull request, merge queue or train. */
export function changeOfJob(env: NodeJS.ProcessEnv): JobChange | undefined {
  return onGitHub(env) ?? onGitLab(env) ?? onOtherSystem(env);
}

export function placeOfJob(env: NodeJS.ProcessEnv): JobPlace {
  const event = env.GITHUB_BASE_REF ? gitHubEvent(env) : {};
  const [, ofRef, ofQueue] = PULL_REQUEST_REF.exec(env.GITHUB_REF ?? '') ?? [];
  // For `pull_request_target`, whose ref is the target's.
  const number = valueAt(event, 'number');
  const repositoryOf = (side: string): string => stringAt(event, 'pull_request', side, 'repo', 'full_name');
  return {
    branch:
      env.GITHUB_HEAD_REF ||
      /^refs\/heads\/(.+)/.exec(env.GITHUB_REF ?? '')?.[1] ||
      env.CI_MERGE_REQUEST_SOURCE_BRANCH_NAME ||
      env.CI_COMMIT_BRANCH ||
      undefined,
    pullRequest:
      env.CI_MERGE_REQUEST_IID || (ofRef ?? ofQueue ?? (typeof number === 'number' ? String(number) : undefined)),
    fromFork:
      repositoryOf('head') !== repositoryOf('base') ||
      env.CI_MERGE_REQUEST_SOURCE_PROJECT_ID !== env.CI_MERGE_REQUEST_PROJECT_ID,
  };
}

/** Gitea Actions has the same variables, but makes no trial merge. */
function onGitHub(env: NodeJS.ProcessEnv): JobChange | undefined {
  const workspace = env.GITHUB_WORKSPACE;
  if (env.GITHUB_EVENT_NAME === 'merge_group') {
    const mergedOnto = commitId(stringAt(gitHubEvent(env), 'merge_group', 'base_sha'));
    return { workspace, merged: commitId(env.GITHUB_SHA), mergedOnto };
  }
  if (!env.GITHUB_BASE_REF) return undefined;
  const event = gitHubEvent(env);
  return {
    workspace,
    targetBranch: env.GITHUB_BASE_REF,
    head: commitId(stringAt(event, 'pull_request', 'head', 'sha')),
    merged: /^refs\/pull\/\d+\/merge$/.test(env.GITHUB_REF ?? '') ? commitId(env.GITHUB_SHA) : undefined,
    recordedBase: commitId(stringAt(event, 'pull_request', 'base', 'sha')),
  };
}

function gitHubEvent({ GITHUB_EVENT_PATH: file }: NodeJS.ProcessEnv): Json {
  try {
    return file ? (JSON.parse(readFileSync(file, 'utf8')) as Json) : {};
  } catch (error) {
    const advice = 'In a container, mount that file too, or unset the variable.';
    throw new InputError('unreadable-file', `cannot read GITHUB_EVENT_PATH: ${messageOf(error)}. ${advice}`);
  }
}

function onGitLab(env: NodeJS.ProcessEnv): JobChange | undefined {
  // Only merged-results pipelines and trains have it.
  const mergedOnto = commitId(env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA);
  const recordedBase = commitId(env.CI_MERGE_REQUEST_DIFF_BASE_SHA);
  if (!env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME && !mergedOnto && !recordedBase) return undefined;
  // A fork's own pipeline clones the fork, whose branch of that name is not the target.
  const { CI_PROJECT_ID: cloned, CI_MERGE_REQUEST_PROJECT_ID: target = cloned } = env;
  const commit = commitId(env.CI_COMMIT_SHA);
  return {
    workspace: env.CI_PROJECT_DIR,
    targetBranch: cloned && cloned !== target ? undefined : env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME,
    head: mergedOnto ? commitId(env.CI_MERGE_REQUEST_SOURCE_BRANCH_SHA) : commit,
    merged: mergedOnto && commit,
    mergedOnto,
    recordedBase,
  };
}

function onOtherSystem(env: NodeJS.ProcessEnv): JobChange | undefined {
  const names = OTHER_SYSTEMS.find(({ target }) => env[target]);
  return (
    names && {
      workspace: env[names.folder],
      targetBranch: env[names.target]?.replace(/^refs\/heads\//, ''),
      head: commitId(env[names.head]),
    }
  );
}

function commitId(text = ''): string | undefined {
  return /^[\da-f]{7,64}$/.test(text) ? text : undefined;
}
