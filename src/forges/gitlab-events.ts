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

/** @param hook The header that names the event, such as `Merge Request Hook`. */
export function readGitLabEvent(hook: string, payload: JsonObject, slug: string): Reading {
  const type =
    stringAt(payload, 'object_kind') ||
    hook
      .toLowerCase()
      .replace(/ hook$/, '')
      .replaceAll(' ', '_');
  if (type === '') throw new WebhookError('malformed', 'Neither a header nor the payload names the event.');
  if (!['push', 'merge_request', 'note', 'pipeline'].includes(type)) return ignoredAs('event', type);
  const foreign = ignoredIfForeign(projectOf(payload, slug), slug);
  if (foreign) return foreign;
  if (type === 'push') return readPush(payload, branchAt(payload, 'project.default_branch'), 'user_id');
  if (type === 'pipeline') return readPipeline(payload);
  return type === 'note' ? readNote(payload) : readMergeRequest(payload);
}

export function mergeRequestRef(mergeRequest: number, commit: 'head' | 'merge' = 'head'): string {
  return `refs/merge-requests/${mergeRequest}/${commit}`;
}

/** The payload's project, named in the same way as the slug. */
function projectOf(payload: JsonObject, slug: string): string {
  if (slug.includes('/')) return stringAt(payload, 'project', 'path_with_namespace');
  const id = presentAt(payload, 'project.id');
  return typeof id === 'number' ? String(id) : '';
}

function readMergeRequest(payload: JsonObject): Reading {
  // The test button of a webhook sends no action.
  const action = stringAt(payload, 'object_attributes', 'action') || 'open';
  if (!['open', 'reopen', 'update'].includes(action)) return ignoredAs('action', action);
  if (['closed', 'merged'].includes(stringAt(payload, 'object_attributes', 'state'))) {
    return ignored('The merge request is closed.');
  }
  if (action === 'update' && !mayChangeDiff(payload))
    return ignored('The update moved neither commits nor the target.');

  const pullRequest = required(numberAt, payload, 'object_attributes.iid');
  const fromOwnProject = sameAt(
    payload,
    ['object_attributes.source_project_id', 'object_attributes.target_project_id'],
    ['object_attributes.source_project_id', 'project.id'],
    ['object_attributes.source.path_with_namespace', 'object_attributes.target.path_with_namespace'],
  );
  return {
    kind: 'pull-request',
    commit: required(commitAt, payload, 'object_attributes.last_commit.id'),
    branch: branchAt(payload, 'object_attributes.source_branch'),
    fetchRef: mergeRequestRef(pullRequest),
    baseBranch: required(branchAt, payload, 'object_attributes.target_branch'),
    pullRequest,
    fromFork: fromOwnProject !== true,
    authors: idsAt(
      payload,
      'object_attributes.author_id',
      presentAt(payload, 'object_attributes.oldrev') !== undefined && 'user.id',
    ),
  };
}

function readPipeline(payload: JsonObject): Reading {
  if (stringAt(payload, 'object_attributes', 'source') === 'parent_pipeline') return ignored('It is a child pipeline.');
  return {
    kind: 'pipeline',
    pipelineId: required(idAt, payload, 'object_attributes.id'),
    commit: required(commitAt, payload, 'object_attributes.sha'),
    pullRequest: numberAt(payload, 'merge_request.iid'),
  };
}

function readNote(payload: JsonObject): Reading {
  const note = (field: string): string => stringAt(payload, 'object_attributes', field);
  if (note('noteable_type') !== 'MergeRequest') return ignored('The comment is not on a merge request.');
  // A GitLab that names no action sends only new notes.
  const command = readCommand(note('note'), (note('action') || 'create') !== 'create');
  if (command === undefined) return ignored('The comment is no command.');
  return {
    kind: 'command',
    pullRequest: required(numberAt, payload, 'merge_request.iid'),
    commentId: required(idAt, payload, 'object_attributes.id'),
    author: required(accountAt, payload, 'user'),
    writtenAt: required(timeAt, payload, 'object_attributes.created_at'),
    command,
  };
}

/** An update that does not say what changed is checked: a spare check costs less than a missing one. */
function mayChangeDiff(payload: JsonObject): boolean {
  const has = (path: string): boolean => presentAt(payload, path) !== undefined;
  return has('object_attributes.oldrev') || has('changes.target_branch') || !has('changes');
}
