// GitHub and GitLab on loopback, written from their API documentation.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import {
  ACCOUNTS,
  commentDelivery,
  mergeGroupDelivery,
  pipelineDelivery,
  pullRequestDelivery,
  pushDelivery,
} from './forge-stand-ins-webhooks.ts';
import { gitHubApp } from './github-app.ts';
import { gitLabPipelines } from './gitlab-pipelines.ts';

export const BOT = 'crosscheck-bot';

/** Serves on a free port. The handler takes `{method, url, headers, body}` and gives `{status, headers, body}`. */
export async function serve(handle) {
  const requests = [];
  const server = createServer(async (incoming, outgoing) => {
    const { method, headers } = incoming;
    const request = { method, headers, url: new URL(incoming.url, origin), body: await buffer(incoming) };
    requests.push(request);
    const { status = 200, headers: extra, body } = await handle(request);
    outgoing.writeHead(status, { 'content-type': 'application/json', ...extra });
    outgoing.end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  const stop = async () => {
    server.closeAllConnections();
    await once(server.close(), 'close');
  };
  return { origin, requests, stop };
}

const refusal = (status, message) => ({ status, body: { message } });
const resetIn = (seconds) => String(Math.floor(Date.now() / 1000) + seconds);

const github = {
  apiPath: '',
  repositoryPath: (slug) => `/repos/${slug}`,
  tokenOf: (headers) => /^(?:Bearer|token) (.+)$/.exec(headers.authorization ?? '')?.[1],
  user: (login) => ({ login }),
  authorField: 'user',
  commentsPath: /^\/issues\/(\d+)\/comments$/,
  commentPath: /^\/issues\/comments\/(\d+)$/,
  editMethod: 'PATCH',
  pageSize: 30,
  people(path) {
    const login = /\/collaborators\/([^/]+)\/permission$/.exec(path)?.[1];
    if (!ACCOUNTS[login]) return undefined;
    const { id, access, isBot } = ACCOUNTS[login];
    const permission = { 20: 'read', 30: 'write', 50: 'admin' }[access] ?? 'none';
    return { permission, user: { id, login, type: isBot ? 'Bot' : 'User' } };
  },
  ordered: (comments) => comments,
  commentRefusal: (body) => body.length > 65_536 && refusal(422, 'Body is too long (maximum is 65536 characters)'),
  statusRefusal({ state, description = '' }) {
    if (!['error', 'failure', 'pending', 'success'].includes(state)) return refusal(422, 'state is not in the list');
    if (/[\u{10000}-\u{10ffff}]/u.test(description)) return refusal(422, "description doesn't accept 4-byte Unicode");
    return description.length > 140 && refusal(422, 'description is too long (maximum is 140 characters)');
  },
  rateLimit: (seconds) => ({
    ...refusal(403, 'API rate limit exceeded'),
    headers: { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': resetIn(seconds) },
  }),
};

const gitlab = {
  apiPath: '/api/v4',
  repositoryPath: (slug) => `/projects/${encodeURIComponent(slug)}`,
  tokenOf: (headers) => headers['private-token'] ?? github.tokenOf(headers),
  user: (username) => ({ username }),
  authorField: 'author',
  commentsPath: /^\/merge_requests\/(\d+)\/notes$/,
  commentPath: /^\/merge_requests\/\d+\/notes\/(\d+)$/,
  editMethod: 'PUT',
  pageSize: 20,
  people(path, query) {
    const users = Object.entries(ACCOUNTS).map(([username, { id }]) => ({ id, username, state: 'active' }));
    if (path.endsWith('/users')) return users.filter(({ username }) => username === query.get('username'));
    const [, list, id] = /\/(users|members\/all)\/(\d+)$/.exec(path) ?? [];
    const user = users.find((one) => one.id === Number(id));
    const { access, isBot = false } = ACCOUNTS[user?.username] ?? {};
    return list === 'users' ? { ...user, bot: isBot } : access && { ...user, access_level: access };
  },
  ordered: (comments, query) => (query.get('sort') === 'asc' ? comments : comments.toReversed()),
  commentRefusal: (body) => body.length > 1_000_000 && refusal(400, 'Note is too long'),
  statusRefusal({ state, description = '', target_url = '', ref = '' }, current) {
    if (!['pending', 'running', 'success', 'failed', 'canceled', 'skipped'].includes(state)) {
      return refusal(400, 'state does not have a valid value');
    }
    if ([description, target_url, ref].some((text) => text.length > 255)) return refusal(400, 'is too long');
    const from = current?.state;
    const illegal =
      (state === 'pending' && from === 'pending') || (from === 'running' && /pending|running/.test(state));
    return illegal && refusal(400, `Cannot transition status via :enqueue from :${from}`);
  },
  rateLimit: (seconds) => ({
    status: 429,
    body: 'Retry later',
    headers: { 'retry-after': String(seconds), 'ratelimit-remaining': '0', 'ratelimit-reset': resetIn(seconds) },
  }),
};

/**
 * One repository on `github` or `gitlab`. It serves no git: pass the `cloneUrl` of a local repository.
 * `anonymous` makes a token that may not ask who it is, like a GitHub App's. `asApp` takes an App in the token's place.
 */
export async function startStandIn(forge, { cloneUrl = 'file:///unused.git', asApp = false, anonymous = asApp } = {}) {
  const rules = { github, gitlab }[forge];
  const slug = forge === 'gitlab' ? 'platform/cloud/compositions' : 'platform/compositions';
  const token = 'stand-in-token-5f1c9a';
  /** `{commit, name, state, description, target_url, ref}`, oldest first. */
  const statuses = [];
  /** `{id, pullRequest, author, body, edits}`, oldest first. */
  const comments = [];
  const scripted = [];
  const pipelines = forge === 'gitlab' ? gitLabPipelines() : undefined;
  const app = asApp ? gitHubApp(slug) : undefined;
  let limitedUntil = 0;
  let lastId = 100;
  let clock = Date.parse('2026-03-01T09:00:00Z');
  /** Each thing that happens takes a second of the forge's own time. */
  const tick = () => (clock += 1000);

  const shown = ({ id, body, author, updatedAt }) => ({
    id,
    body,
    updated_at: new Date(updatedAt).toISOString(),
    [rules.authorField]: rules.user(author),
  });
  const statusOf = (commit) => statuses.findLast((status) => status.commit === commit);

  function addComment(pullRequest, author, body) {
    comments.push({ id: ++lastId, pullRequest, author, body, edits: 0, createdAt: tick(), updatedAt: clock });
    return comments.at(-1);
  }

  function deleteComment(id) {
    comments.splice(0, comments.length, ...comments.filter((comment) => comment.id !== Number(id)));
  }

  function postStatus(commit, { context, name = context ?? 'default', ...fields }) {
    const pipeline = pipelines?.forStatus(commit, fields);
    if (pipelines && !pipeline) return refusal(404, '404 Pipeline for pipeline_id, sha and ref Not Found');
    const refused = rules.statusRefusal(fields, { state: pipeline?.jobs[name] });
    if (refused) return refused;
    if (pipeline) pipeline.jobs[name] = fields.state;
    return { status: 201, body: { id: statuses.push({ commit, name, ...fields }) } };
  }

  function listComments(pullRequest, url) {
    const size = Math.min(Number(url.searchParams.get('per_page') ?? rules.pageSize), 100);
    const page = Number(url.searchParams.get('page') ?? 1);
    const all = comments.filter((comment) => comment.pullRequest === pullRequest);
    const next = new URL(url);
    next.searchParams.set('page', String(page + 1));
    return {
      headers: page * size < all.length ? { link: `<${next.href}>; rel="next"` } : {},
      body: rules
        .ordered(all, url.searchParams)
        .slice((page - 1) * size, page * size)
        .map(shown),
    };
  }

  function changeComment(method, comment, body) {
    if (method === 'GET') return { body: shown(comment) };
    // Someone who may write to a GitHub repository may edit anyone's comment.
    if (forge === 'gitlab' && comment.author !== BOT) return refusal(403, '403 Forbidden');
    if (method === 'DELETE') {
      deleteComment(comment.id);
      return { status: 204 };
    }
    if (method !== rules.editMethod) return refusal(404, 'Not Found');
    return (
      rules.commentRefusal(body) || {
        body: shown(Object.assign(comment, { body, edits: comment.edits + 1, updatedAt: tick() })),
      }
    );
  }

  function route(method, path, url, fields) {
    const commit = /^\/statuses\/([\da-f]+)$/.exec(path)?.[1];
    if (commit && method === 'POST') return postStatus(commit, fields);
    const aboutPipelines = pipelines?.answer(path, url.searchParams);
    if (aboutPipelines) return { body: aboutPipelines };
    const pullRequest = Number(rules.commentsPath.exec(path)?.[1]);
    if (pullRequest && method === 'GET') return listComments(pullRequest, url);
    if (pullRequest && method === 'POST') {
      return (
        rules.commentRefusal(fields.body) || { status: 201, body: shown(addComment(pullRequest, BOT, fields.body)) }
      );
    }
    const comment = comments.find(({ id }) => id === Number(rules.commentPath.exec(path)?.[1]));
    return comment ? changeComment(method, comment, fields.body) : refusal(404, 'Not Found');
  }

  const server = await serve(({ method, url, headers, body }) => {
    if (scripted.length > 0) return scripted.shift();
    const toApp = app?.answer(method, url.pathname, rules.tokenOf(headers));
    if (toApp) return toApp;
    if (!(app?.tokens ?? [token]).includes(rules.tokenOf(headers))) return refusal(401, 'Bad credentials');
    if (Date.now() < limitedUntil) return rules.rateLimit(Math.ceil((limitedUntil - Date.now()) / 1000));
    if (url.pathname === `${rules.apiPath}/user`) {
      return anonymous ? refusal(403, 'Resource not accessible by integration') : { body: rules.user(BOT) };
    }
    const people = rules.people(url.pathname, url.searchParams);
    if (people) return { body: people };
    const root = rules.apiPath + rules.repositoryPath(slug);
    if (!url.pathname.startsWith(`${root}/`)) return refusal(404, 'Not Found');
    return route(method, url.pathname.slice(root.length), url, body.length > 0 ? JSON.parse(body) : {});
  });

  const apiUrl = server.origin + rules.apiPath;
  const repository = {
    forge,
    slug,
    cloneUrl,
    apiUrl,
    ...(app ? { app: app.settings } : { token }),
    webhookSecret: 'stand-in-secret-77e0',
  };
  return {
    ...server,
    repository,
    statuses,
    statusOf,
    pipelines,
    app,
    comments,
    addComment,
    deleteComment,
    /** Gives these replies to the next requests, whatever they are. */
    answerNext: (...replies) => scripted.push(...replies),
    limitFor(seconds) {
      limitedUntil = Date.now() + seconds * 1000;
    },
    passMinutes(minutes) {
      clock += minutes * 60_000;
    },
    /** Each gives the `{headers, body}` of a signed webhook. */
    push: (fields) => pushDelivery(repository, fields),
    commented: (comment, options) => commentDelivery(repository, comment, options),
    mergeGroup: (fields) => mergeGroupDelivery(repository, fields),
    pipeline: (fields) => pipelineDelivery(repository, pipelines.start(fields)),
    pullRequest: (fields) => pullRequestDelivery(repository, fields),
  };
}
