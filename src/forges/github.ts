import { stringAt } from '../manifests/json.ts';
import type { Dialect } from './dialect.ts';
import { readGitHubEvent } from './github-events.ts';
import { accountAt } from './payload.ts';
import { isSignedWith } from './signatures.ts';
import { statusLine } from './status-text.ts';

const MAX_DESCRIPTION = 140;
/** GitHub counts a maintainer as `write` and a triager as `read`. `owner` is Gitea's word. */
const MAY_WRITE = ['write', 'admin', 'owner'];

export const github: Dialect = {
  title: 'GitHub',
  slugPattern: /^[\w.-]+\/[\w.-]+$/,
  apiPath: '',
  apiHeaders: (token) => ({
    authorization: `Bearer ${token}`,
    accept: 'application/vnd.github+json',
    'x-github-api-version': '2022-11-28',
  }),

  isAuthentic: (delivery, secret) => isSignedWith(secret, delivery.body, delivery.header('x-hub-signature-256')),
  deliveryId: (delivery) => delivery.header('x-github-delivery'),
  read: (delivery, payload, slug) => readGitHubEvent(delivery.header('x-github-event'), payload, slug),

  async setStatus(api, slug, { commit }, { name, state, description, targetUrl }) {
    await api.call('POST', `repos/${slug}/statuses/${commit}`, {
      context: name,
      // `pending` would hold the merge too, but tells people to wait when they need to act.
      state: state === 'needs-approval' ? 'failure' : state,
      description: statusLine(description, MAX_DESCRIPTION),
      target_url: targetUrl,
    });
  },

  async findWriter(api, slug, login) {
    const answer = await api.find(`repos/${slug}/collaborators/${encodeURIComponent(login)}/permission`);
    return MAY_WRITE.includes(stringAt(answer, 'permission')) ? accountAt(answer, 'user') : undefined;
  },

  comments: {
    maxBytes: 65_536,
    editMethod: 'PATCH',
    authorField: 'user',
    listQuery: '?per_page=100',
    listPath: (slug, pullRequest) => `repos/${slug}/issues/${pullRequest}/comments`,
    itemPath: (slug, _pullRequest, id) => `repos/${slug}/issues/comments/${id}`,
  },
};
