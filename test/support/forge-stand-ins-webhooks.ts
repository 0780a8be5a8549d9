import { createHmac, randomUUID } from 'node:crypto';

export const NO_COMMIT = '0'.repeat(40);

/** The accounts of a stand-in. `access` is GitLab's level: 20 reads, 30 writes and 50 owns. */
export const ACCOUNTS = {
  author: { id: 11, access: 30 },
  ada: { id: 12, access: 30 },
  grace: { id: 13, access: 50 },
  reader: { id: 14, access: 20 },
  stranger: { id: 15 },
  renovate: { id: 16, access: 30, isBot: true },
};

/** A delivery of any payload, with the headers that the forge sends. A Buffer is sent as it is. */
export function signedDelivery({ forge, webhookSecret }, event, payload) {
  const body = Buffer.isBuffer(payload) ? payload : Buffer.from(JSON.stringify(payload));
  const signature = createHmac('sha256', webhookSecret).update(body).digest('hex');
  const headers = {
    github: {
      'x-github-event': event,
      'x-github-delivery': randomUUID(),
      'x-hub-signature-256': `sha256=${signature}`,
    },
    gitea: { 'x-gitea-event': event, 'x-gitea-delivery': randomUUID(), 'x-gitea-signature': signature },
    gitlab: {
      'x-gitlab-event': event,
      'x-gitlab-event-uuid': randomUUID(),
      'idempotency-key': randomUUID(),
      ...(webhookSecret.startsWith('whsec_')
        ? standardSignature(webhookSecret, body)
        : { 'x-gitlab-token': webhookSecret }),
    },
  }[forge];
  return { headers: { 'content-type': 'application/json', ...headers }, body };
}

function standardSignature(token, body) {
  const [id, timestamp] = [randomUUID(), '1772355600'];
  const signature = createHmac('sha256', Buffer.from(token.slice(6), 'base64')).update(`${id}.${timestamp}.${body}`);
  return { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': `v1,${signature.digest('base64')}` };
}

export const queueBranch = (number, baseCommit) => `gh-readonly-queue/main/pr-${number}-${baseCommit}`;

export function mergeGroupDelivery(repository, { commit, baseCommit, number = 1, action = 'checks_requested' }) {
  const head_ref = `refs/heads/${queueBranch(number, baseCommit)}`;
  const merge_group = { head_sha: commit, head_ref, base_sha: baseCommit, base_ref: 'refs/heads/main' };
  return signedDelivery(repository, 'merge_group', { action, merge_group, repository: gitHubRepository(repository) });
}

export function pipelineDelivery(repository, { id, sha, ref, source }) {
  const iid = Number(/^refs\/merge-requests\/(\d+)/.exec(ref)?.[1]);
  return signedDelivery(repository, 'Pipeline Hook', {
    object_kind: 'pipeline',
    object_attributes: { id, sha, source },
    merge_request: iid ? { iid } : null,
    project: gitLabProject(repository),
  });
}

export function pushDelivery(
  repository,
  { after, before = NO_COMMIT, branch = 'main', ref = `refs/heads/${branch}`, by = 'author' },
) {
  if (repository.forge === 'gitlab') {
    const [hook, kind] = ref.startsWith('refs/tags/') ? ['Tag Push Hook', 'tag_push'] : ['Push Hook', 'push'];
    const payload = {
      object_kind: kind,
      ref,
      before,
      after,
      user_id: ACCOUNTS[by].id,
      project: gitLabProject(repository),
    };
    return signedDelivery(repository, hook, payload);
  }
  const payload = { ref, before, after, deleted: after === NO_COMMIT, repository: gitHubRepository(repository) };
  return signedDelivery(repository, 'push', { ...payload, sender: { id: ACCOUNTS[by].id } });
}

// What happened to a pull request, as each forge's action and changes.
const HAPPENINGS = {
  opened: { github: ['opened'], gitea: ['opened'], gitlab: ['open'] },
  reopened: { github: ['reopened'], gitea: ['reopened'], gitlab: ['reopen'] },
  closed: { github: ['closed'], gitea: ['closed'], gitlab: ['close'] },
  pushed: { github: ['synchronize'], gitea: ['synchronized'], gitlab: ['update'] },
  labelled: { github: ['labeled'], gitea: ['label_updated'], gitlab: ['update', { labels: { previous: [] } }] },
  retitled: {
    github: ['edited', { title: { from: 'Draft' } }],
    gitea: ['edited', { title: { from: 'Draft' } }],
    gitlab: ['update', { title: { previous: 'Draft' } }],
  },
  retargeted: {
    github: ['edited', { base: { ref: { from: 'old' } } }],
    gitea: ['edited', { ref: { from: 'old' } }],
    gitlab: ['update', { target_branch: { previous: 'old' } }],
  },
};

/** `what` is a key of `HAPPENINGS`. */
export function pullRequestDelivery(
  repository,
  {
    commit,
    what = 'opened',
    number = 1,
    branch = 'change',
    baseBranch = 'main',
    baseCommit,
    fork = false,
    by = 'author',
  },
) {
  const [action, changes] = HAPPENINGS[what][repository.forge];
  if (repository.forge === 'gitlab') {
    const project = gitLabProject(repository);
    return signedDelivery(repository, 'Merge Request Hook', {
      object_kind: 'merge_request',
      project,
      user: { id: ACCOUNTS[by].id },
      object_attributes: {
        author_id: ACCOUNTS.author.id,
        id: 9000 + number,
        iid: number,
        action,
        state: what === 'closed' ? 'closed' : 'opened',
        source_branch: branch,
        target_branch: baseBranch,
        source_project_id: fork ? 2 : project.id,
        target_project_id: project.id,
        last_commit: { id: commit },
        oldrev: what === 'pushed' ? '1'.repeat(40) : undefined,
      },
      changes: changes ?? {},
    });
  }
  const own = gitHubRepository(repository);
  return signedDelivery(repository, 'pull_request', {
    action,
    changes,
    number,
    repository: own,
    sender: { id: ACCOUNTS[by].id },
    pull_request: {
      user: { id: ACCOUNTS.author.id },
      id: 9000 + number,
      number,
      state: what === 'closed' ? 'closed' : 'open',
      head: { ref: branch, sha: commit, repo: fork ? { id: 2, full_name: 'outsider/copy' } : own },
      base: { ref: baseBranch, sha: baseCommit, repo: own },
    },
  });
}

export function commentDelivery(repository, { id, pullRequest, author, body, createdAt }, { isEdit = false } = {}) {
  const account = ACCOUNTS[author] ?? { id: 1 };
  const time = new Date(createdAt).toISOString().slice(0, 19);
  if (repository.forge === 'gitlab') {
    return signedDelivery(repository, 'Note Hook', {
      object_kind: 'note',
      project: gitLabProject(repository),
      user: { id: account.id, username: author },
      merge_request: { iid: pullRequest },
      object_attributes: {
        id,
        note: body,
        noteable_type: 'MergeRequest',
        action: isEdit ? 'update' : 'create',
        created_at: `${time.replace('T', ' ')} UTC`,
      },
    });
  }
  const user = { id: account.id, login: author, type: account.isBot ? 'Bot' : 'User' };
  return signedDelivery(repository, 'issue_comment', {
    action: isEdit ? 'edited' : 'created',
    repository: gitHubRepository(repository),
    issue: { number: pullRequest, pull_request: {} },
    comment: { id, body, user, author_association: 'MEMBER', created_at: `${time}Z` },
  });
}

function gitHubRepository({ slug }) {
  return { id: 1, full_name: slug, default_branch: 'main' };
}

function gitLabProject({ slug }) {
  return { id: 1, path_with_namespace: slug, default_branch: 'main' };
}
