import { isBranchName, isCommitId } from '../fetch/mirror/names.ts';
import { isObject, type Json, type JsonObject, stringAt, valueAt } from '../manifests/json.ts';
import type { Reading } from './dialect.ts';
import { WebhookError } from './errors.ts';
import type { Account, IgnoredEvent } from './forge.ts';

const BRANCH_PREFIX = 'refs/heads/';
const NO_COMMIT = /^0+$/;
const MAX_PULL_REQUEST = 2 ** 31 - 1;

export function parsePayload(body: Buffer): JsonObject {
  const text = new TextDecoder().decode(body);
  let payload: Json;
  try {
    // A form with one field is what GitHub sends unless the webhook is set to JSON.
    payload = JSON.parse(text.startsWith('payload=') ? (new URLSearchParams(text).get('payload') ?? '') : text) as Json;
  } catch {
    throw new WebhookError('malformed', 'The payload is not JSON.');
  }
  if (!isObject(payload)) throw new WebhookError('malformed', 'The payload is not a JSON object.');
  return payload;
}

export function ignored(reason: string): IgnoredEvent {
  return { kind: 'ignored', reason };
}

/** Ignores an event by its type or action, which is repeated only if it is a plain word. */
export function ignoredAs(what: 'event' | 'action', name: string): IgnoredEvent {
  return ignored(`${/^[\w ]{1,50}$/.test(name) ? `The ${what} "${name}"` : `This ${what}`} brings nothing to check.`);
}

/** A webhook on an organisation or group also reports its other repositories, whose numbers mean nothing here. */
export function ignoredIfForeign(named: string, slug: string): IgnoredEvent | undefined {
  if (named === '' || named.toLowerCase() === slug.toLowerCase()) return undefined;
  return ignored(`The event is from another repository than ${slug}.`);
}

/** All forges describe a push with the same three fields. `pusher` is the path of the account's id. */
export function readPush(payload: JsonObject, defaultBranch: string | undefined, pusher: string): Reading {
  const fetchRef = stringAt(payload, 'ref');
  if (!fetchRef.startsWith('refs/')) throw malformed('ref', 'a full ref');
  if (!fetchRef.startsWith(BRANCH_PREFIX)) return ignored('The push is to a tag or another ref that is no branch.');
  if (payload.deleted === true || NO_COMMIT.test(stringAt(payload, 'after'))) return ignored('The branch was deleted.');

  const branch = fetchRef.slice(BRANCH_PREFIX.length);
  if (!isBranchName(branch)) throw malformed('ref', 'a valid ref');
  return {
    kind: 'push',
    commit: required(commitAt, payload, 'after'),
    branch,
    fetchRef,
    // Against its previous commit alone, a second push would pass and lift the status that holds the first.
    baseBranch: defaultBranch === branch ? undefined : defaultBranch,
    previousCommit: commitAt(payload, 'before'),
    fromFork: false,
    authors: idsAt(payload, pusher),
  };
}

type FieldReader<T> = (payload: JsonObject, path: string) => T | undefined;

export function required<T>(read: FieldReader<T>, payload: JsonObject, path: string): T {
  const value = read(payload, path);
  if (value === undefined) throw new WebhookError('malformed', `The payload has no ${path}.`);
  return value;
}

export function commitAt(payload: JsonObject, path: string): string | undefined {
  const value = presentAt(payload, path);
  if (value === undefined) return undefined;
  if (typeof value !== 'string' || !isCommitId(value.toLowerCase())) throw malformed(path, 'a full commit id');
  return NO_COMMIT.test(value) ? undefined : value.toLowerCase();
}

export function branchAt(payload: JsonObject, path: string): string | undefined {
  const value = presentAt(payload, path);
  if (value === undefined || (typeof value === 'string' && isBranchName(value))) return value;
  throw malformed(path, 'a valid branch name');
}

export function numberAt(payload: JsonObject, path: string): number | undefined {
  const value = presentAt(payload, path);
  if (value === undefined) return undefined;
  if (typeof value === 'number' && Number.isInteger(value) && value > 0 && value <= MAX_PULL_REQUEST) return value;
  throw malformed(path, 'the number of a pull request');
}

export function idAt(record: Json | undefined, path = 'id'): string | undefined {
  const id = valueAt(record, ...path.split('.'));
  return (typeof id === 'number' || typeof id === 'string') && /^[\w-]{1,64}$/.test(String(id))
    ? String(id)
    : undefined;
}

export function idsAt(payload: JsonObject, ...paths: readonly (string | false)[]): string[] {
  return [...new Set(paths.flatMap((path) => (path ? (idAt(payload, path) ?? []) : [])))];
}

/** In milliseconds. GitLab's webhooks leave out the fraction of a second that its API gives, so all times lose it. */
export function timeAt(record: Json | undefined, path: string): number | undefined {
  const time = Date.parse(stringAt(record, ...path.split('.')));
  return Number.isNaN(time) ? undefined : time - (time % 1000);
}

export function accountAt(record: Json | undefined, path?: string): Account | undefined {
  const user = path === undefined ? record : valueAt(record, ...path.split('.'));
  const [id, login] = [idAt(user), stringAt(user, 'login') || stringAt(user, 'username')];
  if (id === undefined || login === '') return undefined;
  // As GitHub, GitLab and Gitea say it. Gitea's own users, such as that of its Actions, have negative ids.
  return { id, login, isBot: stringAt(user, 'type') === 'Bot' || valueAt(user, 'bot') === true || id.startsWith('-') };
}

/** Forges write an absent value as null or the empty string, too. */
export function presentAt(payload: JsonObject, path: string): Json | undefined {
  const value = valueAt(payload, ...path.split('.'));
  return value === null || value === '' ? undefined : value;
}

/** Decides by the first pair of fields that are both present. */
export function sameAt(payload: JsonObject, ...pairs: readonly (readonly [string, string])[]): boolean | undefined {
  for (const pair of pairs) {
    const [left, right] = pair.map((path) => presentAt(payload, path));
    if (left !== undefined && right !== undefined) return left === right;
  }
  return undefined;
}

function malformed(path: string, expected: string): WebhookError {
  return new WebhookError('malformed', `The payload's ${path} is not ${expected}.`);
}
