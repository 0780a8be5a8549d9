import type { Dialect } from './dialect.ts';
import { isRefusal } from './errors.ts';
import { github } from './github.ts';
import { readGitHubEvent } from './github-events.ts';
import { isSignedWith } from './signatures.ts';

const SIGNATURE_HEADERS = ['x-forgejo-signature', 'x-gitea-signature', 'x-hub-signature-256'];
const DELIVERY_HEADERS = ['x-forgejo-delivery', 'x-gitea-delivery', 'x-github-delivery'];
const EVENT_HEADERS = ['x-forgejo-event', 'x-gitea-event', 'x-github-event'];

/** Gitea and Forgejo take GitHub's calls. They state no size limits, so GitHub's keep a report readable. */
export const gitea: Dialect = {
  ...github,
  title: 'Gitea',
  apiPath: '/api/v1',
  apiHeaders: (token) => ({ authorization: `token ${token}`, accept: 'application/json' }),

  isAuthentic: (delivery, secret) => isSignedWith(secret, delivery.body, delivery.header(...SIGNATURE_HEADERS)),
  deliveryId: (delivery) => delivery.header(...DELIVERY_HEADERS),
  read: (delivery, payload, slug) => readGitHubEvent(delivery.header(...EVENT_HEADERS), payload, slug),

  async findWriter(api, slug, login) {
    try {
      return await github.findWriter(api, slug, login);
    } catch (error) {
      if (!isRefusal(error, 403)) throw error;
      throw api.fault(
        "tells only a repository's admins who may write to it. Make the account of the project's token one.",
      );
    }
  },

  // The list of an issue's comments comes whole.
  comments: { ...github.comments, listQuery: '' },
};
