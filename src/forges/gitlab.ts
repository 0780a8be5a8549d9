import { isList, stringAt, valueAt } from '../manifests/json.ts';
import type { Dialect } from './dialect.ts';
import { isRefusal } from './errors.ts';
import type { StatusSubject } from './forge.ts';
import { mergeRequestRef, readGitLabEvent } from './gitlab-events.ts';
import { pipelinesForStatus } from './gitlab-pipelines.ts';
import { accountAt, idAt } from './payload.ts';
import { digestOf, hasStandardSignature, isSameSecret } from './signatures.ts';
import { statusLine } from './status-text.ts';

/** Of a status's description, address and ref alike. */
const MAX_FIELD = 255;
/** The lowest role that may push. */
const DEVELOPER = 30;

export const gitlab: Dialect = {
  title: 'GitLab',
  slugPattern: /^(?:\d+|[\w.+-]+(?:\/[\w.+-]+)+)$/,
  apiPath: '/api/v4',
  apiHeaders: (token) => ({ 'private-token': token, accept: 'application/json' }),

  isAuthentic: (delivery, secret) =>
    hasStandardSignature(secret, delivery) ||
    // Node reads a header's bytes as Latin-1.
    isSameSecret(Buffer.from(delivery.header('x-gitlab-token'), 'latin1').toString(), secret),
  // Events that one webhook set off share their UUID, so the body has to tell them apart.
  deliveryId: (delivery) =>
    delivery.header('webhook-id', 'idempotency-key') ||
    `${delivery.header('x-gitlab-event-uuid')}${digestOf(delivery.body)}`,
  read: (delivery, payload, slug) => readGitLabEvent(delivery.header('x-gitlab-event'), payload, slug),

  placesOfStatus: (api, slug, subject, status) => pipelinesForStatus(api, projectPath(slug), subject, status),

  async setStatus(api, slug, subject, { name, state, description, targetUrl }) {
    const { pipeline } = subject;
    try {
      await api.call('POST', `${projectPath(slug)}/statuses/${encodeURIComponent((pipeline ?? subject).commit)}`, {
        name,
        state: state === 'pending' || state === 'success' ? state : 'failed',
        description: statusLine(description, MAX_FIELD),
        target_url: ifItFits(targetUrl),
        ref: ifItFits(pipeline?.ref ?? pipelineRef(subject)),
        pipeline_id: pipeline?.id,
      });
    } catch (error) {
      // A status that is under way cannot be made pending again. A finished one is replaced, whatever the new state.
      const underWay = state === 'pending' && isRefusal(error, 400) && error.message.includes('Cannot transition');
      if (!underWay) throw error;
    }
  },

  async findWriter(api, slug, login) {
    const users = await api.call('GET', `users?username=${encodeURIComponent(login)}`);
    const id = isList(users) ? idAt(users[0]) : undefined;
    if (id === undefined) return undefined;
    // `all` takes in those who are members through a group.
    const member = await api.find(`${projectPath(slug)}/members/all/${id}`);
    const isActive = stringAt(member, 'state') === 'active' && stringAt(member, 'membership_state') !== 'awaiting';
    if (!isActive || !(Number(valueAt(member, 'access_level')) >= DEVELOPER)) return undefined;
    // Only the user's own record says whether it is a bot.
    return accountAt(await api.call('GET', `users/${id}`));
  },

  comments: {
    maxBytes: 1_000_000,
    editMethod: 'PUT',
    authorField: 'author',
    // Oldest first, so that a note written meanwhile does not shift the pages.
    listQuery: '?per_page=100&order_by=created_at&sort=asc',
    listPath: notesPath,
    itemPath: (slug, mergeRequest, id) => `${notesPath(slug, mergeRequest)}/${id}`,
    // A line such as `/merge` is a quick action, run with the token's rights.
    disarm: (body) => body.replaceAll(/^\//gm, ' /'),
  },
};

function projectPath(slug: string): string {
  return `projects/${encodeURIComponent(slug)}`;
}

function notesPath(slug: string, mergeRequest: number): string {
  return `${projectPath(slug)}/merge_requests/${mergeRequest}/notes`;
}

/** A status joins the pipeline of a ref. A fork's branch may be called `main`, and must not pass for the project's. */
function pipelineRef({ branch, pullRequest, fromFork }: StatusSubject): string | undefined {
  if (!fromFork) return branch;
  return pullRequest === undefined ? undefined : mergeRequestRef(pullRequest);
}

function ifItFits(field: string | undefined): string | undefined {
  return field !== undefined && field.length <= MAX_FIELD ? field : undefined;
}
