import { type JsonObject, stringAt } from '../manifests/json.ts';
import { readCommand } from './commands.ts';
import type { Reading } from './dialect.ts';
import { WebhookError } from './errors.ts';
import {
  accountAt,
  branchAt,
  commitAt,
  idAt,
  idsAt,
  ignored,
  ignoredAs,
  ignoredIfForeign,
  numberAt,
  presentAt,
  readPush,
  required,
  sameAt,
  timeAt,
} from './payload.ts';

// Gitea's words are `synchronized` and `changes.ref`.
const ACTIONS_WITH_COMMITS = ['opened', 'reopened', 'synchronize', 'synchronized'];
const CHANGES_OF_TARGET = ['changes.base', 'changes.ref'];
const QUEUE_REF = /^refs\/heads\/(gh-readonly-queue\/.+\/pr-([1-9]\d{0,8})-[\da-f]+)$/;

/** Reads an event of GitHub, or of Gitea and Forgejo, which follow its payloads. */
export function readGitHubEvent(type: string, payload: JsonObject, slug: string): Reading {
  if (type === '') throw new WebhookError('malformed', 'The header that names the event is missing.');
  if (!['push', 'pull_request', 'issue_comment', 'merge_group'].includes(type)) return ignoredAs('event', type);
  const foreign = ignoredIfForeign(stringAt(payload, 'repository', 'full_name'), slug);
  if (foreign) return foreign;
  if (type === 'merge_group') return readMergeGroup(payload);
  // Compared with the default branch, it would be held for changes ahead of it in the queue, and be thrown out.
  if (type === 'push' && QUEUE_REF.test(stringAt(payload, 'ref')))
    return ignored("A merge queue's commit is checked on the event merge_group.");
  if (type === 'push') return readPush(payload, branchAt(payload, 'repository.default_branch'), 'sender.id');
  if (type === 'issue_comment') return readComment(payload);
  return readPullRequest(payload, slug);
}

function readPullRequest(payload: JsonObject, slug: string): Reading {
  const action = stringAt(payload, 'action');
  if (action === '') throw new WebhookError('malformed', 'The payload has no action.');
  const retargeted = action === 'edited' && CHANGES_OF_TARGET.some((path) => presentAt(payload, path) !== undefined);
  if (!retargeted && !ACTIONS_WITH_COMMITS.includes(action)) return ignoredAs('action', action);
  if (stringAt(payload, 'pull_request', 'state') === 'closed') return ignored('The pull request is closed.');

  const pullRequest = numberAt(payload, 'number') ?? required(numberAt, payload, 'pull_request.number');
  const fetchRef = `refs/pull/${pullRequest}/head`;
  const branch = branchAt(payload, 'pull_request.head.ref');
  const previousCommit = commitAt(payload, 'pull_request.base.sha');
  const target = 'pull_request.base.ref';
  return {
    kind: 'pull-request',
    commit: required(commitAt, payload, 'pull_request.head.sha'),
    branch,
    fetchRef,
    baseBranch: previousCommit ? branchAt(payload, target) : required(branchAt, payload, target),
    previousCommit,
    pullRequest,
    // On Gitea any reader can open a pull request with no branch (AGit). It names the repository itself as its source.
    fromFork: branch === fetchRef || !isFromOwnRepository(payload, slug),
    authors: idsAt(payload, 'pull_request.user.id', action.startsWith('synchronize') && 'sender.id'),
  };
}

/** Each pull request in the queue gets a commit, built on that of the one ahead. Only the ref tells its number. */
function readMergeGroup(payload: JsonObject): Reading {
  const action = stringAt(payload, 'action');
  if (action !== 'checks_requested') return ignoredAs('action', action);
  const fetchRef = required(branchAt, payload, 'merge_group.head_ref').replace(/^(?!refs\/)/, 'refs/heads/');
  const [, branch, number] = QUEUE_REF.exec(fetchRef) ?? [];
  if (number === undefined)
    throw new WebhookError('malformed', "The payload's merge_group.head_ref names no pull request.");
  return {
    kind: 'merge-queue',
    commit: required(commitAt, payload, 'merge_group.head_sha'),
    branch,
    fetchRef,
    previousCommit: required(commitAt, payload, 'merge_group.base_sha'),
    pullRequest: Number(number),
    // Even if it came from a fork, someone who may write has asked for it to be merged.
    fromFork: false,
  };
}

function readComment(payload: JsonObject): Reading {
  const action = stringAt(payload, 'action');
  if (action !== 'created' && action !== 'edited') return ignoredAs('action', action);
  if (presentAt(payload, 'issue.pull_request') === undefined) return ignored('The comment is not on a pull request.');
  const command = readCommand(stringAt(payload, 'comment', 'body'), action === 'edited');
  if (command === undefined) return ignored('The comment is no command.');
  return {
    kind: 'command',
    pullRequest: required(numberAt, payload, 'issue.number'),
    commentId: required(idAt, payload, 'comment.id'),
    author: required(accountAt, payload, 'comment.user'),
    writtenAt: required(timeAt, payload, 'comment.created_at'),
    command,
  };
}

function isFromOwnRepository(payload: JsonObject, slug: string): boolean {
  return (
    sameAt(
      payload,
      ['pull_request.head.repo.id', 'pull_request.base.repo.id'],
      ['pull_request.head.repo.id', 'repository.id'],
      ['pull_request.head.repo_id', 'pull_request.base.repo_id'],
    ) ?? stringAt(payload, 'pull_request', 'head', 'repo', 'full_name').toLowerCase() === slug.toLowerCase()
  );
}
