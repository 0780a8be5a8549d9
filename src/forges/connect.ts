import type { IncomingHttpHeaders } from 'node:http';
import { checkedCloneUrl, isCommitId } from '../fetch/mirror/names.ts';
import { InputError } from '../support/errors.ts';
import { Api } from './api.ts';
import { Comments } from './comments.ts';
import type { Delivery, Dialect } from './dialect.ts';
import { WebhookError } from './errors.ts';
import type { Forge, Repository } from './forge.ts';
import { gitea } from './gitea.ts';
import { github } from './github.ts';
import { gitlab } from './gitlab.ts';
import { ignored, parsePayload } from './payload.ts';
import { SetUpOverApi } from './set-up/over-api.ts';
import { digestOf } from './signatures.ts';

const DIALECTS = { github, gitlab, gitea };
/** No forge allows other names, and one of dots alone would be a step in a path. */
const LOGIN = /^\w[\w.-]*$/;

export interface ForgeOptions {
  /** Names the status and marks the comment. Two projects on one repository need two names. */
  readonly name?: string;
  /** For each HTTP request. */
  readonly timeoutMs?: number;
}

/** Makes no request. Throws `InputError` for settings that cannot work, so it also vets a new project. */
export function connectForge(
  repository: Repository,
  { name = 'crosscheck', timeoutMs = 20_000 }: ForgeOptions = {},
): Forge {
  const { slug, webhookSecret } = repository;
  const dialect = DIALECTS[repository.forge];
  const token = repository.token.trim();
  if (!dialect.slugPattern.test(slug) || /(?:^|\/)\.+(?:\/|$)/.test(slug)) {
    throw invalid('slug must be the path of the repository, such as "platform/compositions".');
  }
  if (!/^[!-~]+$/.test(token)) throw invalid('token must be printable ASCII with no spaces.');
  if (webhookSecret === '') throw invalid('webhookSecret must not be empty.');
  checkedCloneUrl(repository.cloneUrl);

  const root = apiRoot(repository.apiUrl, dialect);
  const api = new Api({ title: dialect.title, root, token, headers: dialect.apiHeaders(token), timeoutMs });
  const comments = new Comments(api, dialect.comments, slug, name);
  return {
    receive: (headers, body) => receive(dialect, repository, deliveryOf(headers, body)),
    async setStatus(subject, status) {
      if (!isCommitId(subject.commit)) throw api.fault('takes a status only for a full commit id.');
      await dialect.setStatus(api, slug, subject, { ...status, name });
    },
    keepComment: (comment) => comments.keep(comment),
    findComment: (pullRequest, id) => comments.find(pullRequest, id),
    reply: (pullRequest, body) => comments.reply(pullRequest, body),
    findWriter: async (login) => (LOGIN.test(login) ? dialect.findWriter(api, slug, login) : undefined),
    commentLimit: comments.limit,
    setUp: new SetUpOverApi(api, repository, name),
    hasStatusPerBranch: dialect === gitlab,
  };
}

function receive(
  dialect: Dialect,
  { slug, webhookSecret }: Repository,
  delivery: Delivery,
): ReturnType<Forge['receive']> {
  if (!dialect.isAuthentic(delivery, webhookSecret)) {
    throw new WebhookError('unverified', `The delivery does not prove that ${dialect.title} has the webhook's secret.`);
  }
  const reading = dialect.read(delivery, parsePayload(delivery.body), slug);
  if (reading.kind === 'ignored') return reading;
  // Bots get no answer either, or two of them could talk for ever.
  if (reading.kind === 'command') return reading.author.isBot ? ignored('The comment is from a bot.') : reading;
  const id = dialect.deliveryId(delivery);
  return { ...reading, deliveryId: /^[!-~]{1,128}$/.test(id) ? id : digestOf(id || delivery.body) };
}

function deliveryOf(headers: IncomingHttpHeaders, body: Buffer): Delivery {
  return { body, header: (...names) => String(names.map((name) => headers[name]).find(Boolean) ?? '') };
}

function apiRoot(apiUrl: string, { apiPath }: Dialect): URL {
  const root = URL.parse(apiUrl);
  if (!root || !['https:', 'http:'].includes(root.protocol) || root.username || root.password || root.search) {
    throw invalid('apiUrl must be an https or http address with no credentials or query.');
  }
  root.pathname = `${root.pathname.replace(/\/$/, '') || apiPath}/`;
  return root;
}

function invalid(message: string): InputError {
  return new InputError('invalid-repository', `The repository's ${message}`);
}
