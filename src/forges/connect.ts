import type { IncomingHttpHeaders } from 'node:http';
import { checkedCloneUrl, isCommitId } from '../fetch/mirror/names.ts';
import { Api, type ApiSettings } from './api.ts';
import { Comments } from './comments.ts';
import { type Credentials, fixedToken } from './credentials.ts';
import type { Delivery, Dialect } from './dialect.ts';
import { invalidRepository, WebhookError } from './errors.ts';
import type { Forge, Repository } from './forge.ts';
import { gitea } from './gitea.ts';
import { github } from './github.ts';
import { installationTokens } from './github-app.ts';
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
  if (!dialect.slugPattern.test(slug) || /(?:^|\/)\.+(?:\/|$)/.test(slug)) {
    throw invalidRepository('slug must be the path of the repository, such as "platform/compositions".');
  }
  if (webhookSecret === '') throw invalidRepository('webhookSecret must not be empty.');
  checkedCloneUrl(repository.cloneUrl);

  const root = apiRoot(repository.apiUrl, dialect);
  const settings = { title: dialect.title, root, headers: dialect.apiHeaders, timeoutMs };
  const credentials = credentialsOf(repository, settings);
  const api = new Api({ ...settings, credentials });
  const comments = new Comments(api, dialect.comments, slug, name);
  return {
    receive: (headers, body) => receive(dialect, repository, deliveryOf(headers, body)),
    accessToken: () => credentials.token(),
    placesOfStatus: async (subject, status) =>
      (await dialect.placesOfStatus?.(api, slug, subject, status)) ?? new Map([[`commit ${subject.commit}`, subject]]),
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
  };
}

function credentialsOf(
  { forge, slug, token, app }: Repository,
  settings: Omit<ApiSettings, 'credentials'>,
): Credentials {
  if (app === undefined) return fixedToken(token ?? '');
  if (forge !== 'github') throw invalidRepository('app is for GitHub alone. Give a token.');
  if (token !== undefined) throw invalidRepository('token and app exclude each other. Give one.');
  return installationTokens(app, slug, settings);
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
  if (reading.kind === 'ignored' || reading.kind === 'pipeline') return reading;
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
    throw invalidRepository('apiUrl must be an https or http address with no credentials or query.');
  }
  root.pathname = `${root.pathname.replace(/\/$/, '') || apiPath}/`;
  return root;
}
