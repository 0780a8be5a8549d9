import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { connectForge } from '../../src/forges/connect.ts';
import { WebhookError } from '../../src/forges/errors.ts';
import { FORGE_KINDS } from '../../src/forges/forge.ts';
import { withValueAt } from '../../src/manifests/json.ts';
import { NO_COMMIT, pullRequestDelivery, pushDelivery, signedDelivery } from '../support/forge-stand-ins-webhooks.ts';

const [before, after] = ['a', 'b'].map((digit) => digit.repeat(40));
const settings = {
  slug: 'platform/compositions',
  cloneUrl: 'file:///unused.git',
  apiUrl: 'http://127.0.0.1',
  token: 'unused-token',
  webhookSecret: 'webhook-secret',
};

function receiverFor(forge, overrides = {}) {
  const repository = { ...settings, forge, ...overrides };
  const receive = ({ headers, body }) => {
    try {
      return connectForge(repository).receive(headers, body);
    } catch (error) {
      if (error instanceof WebhookError) return { kind: error.code };
      throw error;
    }
  };
  return { repository, receive, send: (event, payload) => receive(signedDelivery(repository, event, payload)) };
}

function pathsIn(value) {
  if (typeof value !== 'object') return [];
  return Object.entries(value).flatMap(([key, inner]) => [[key], ...pathsIn(inner).map((rest) => [key, ...rest])]);
}

describe.each(FORGE_KINDS)('a webhook from %s', (forge) => {
  const { repository, receive, send } = receiverFor(forge);
  const [pushEvent, pullEvent] = forge === 'gitlab' ? ['Push Hook', 'Merge Request Hook'] : ['push', 'pull_request'];
  const push = (fields) => receive(pushDelivery(repository, { before, after, ...fields }));
  const pull = (fields) => receive(pullRequestDelivery(repository, { commit: after, number: 7, ...fields }));

  it('reads a push', () => {
    expect(push({})).toEqual({
      kind: 'push',
      deliveryId: expect.any(String),
      commit: after,
      previousCommit: before,
      branch: 'main',
      fetchRef: 'refs/heads/main',
      authors: ['11'],
      fromFork: false,
    });
    expect(push({ branch: 'fix/größe', before: NO_COMMIT })).toMatchObject({
      baseBranch: 'main',
      previousCommit: undefined,
    });
  });

  it.each(['opened', 'reopened', 'pushed', 'retargeted'])('reads a pull request that is %s', (what) => {
    expect(pull({ what })).toEqual({
      kind: 'pull-request',
      deliveryId: expect.any(String),
      commit: after,
      branch: 'change',
      baseBranch: 'main',
      pullRequest: 7,
      fetchRef: forge === 'gitlab' ? 'refs/merge-requests/7/head' : 'refs/pull/7/head',
      authors: ['11'],
      fromFork: false,
    });
  });

  it('tells a fork', () => {
    expect(pull({ fork: true }).fromFork).toBe(true);
  });

  it('ignores what brings nothing to check', () => {
    const events = [
      ...['closed', 'labelled', 'retitled'].map((what) => pull({ what })),
      push({ ref: 'refs/tags/v1' }),
      push({ after: NO_COMMIT }),
      send('ping', {}),
      send(forge === 'gitlab' ? 'Note Hook' : 'issue_comment', { action: 'created' }),
      receive(pushDelivery({ ...repository, slug: 'platform/other' }, { after })),
    ];
    expect(events).toEqual(events.map(() => ({ kind: 'ignored', reason: expect.any(String) })));
  });

  it('needs few fields, and takes a source of unknown origin for a fork', () => {
    const minimal =
      forge === 'gitlab'
        ? { object_attributes: { iid: 7, last_commit: { id: after }, target_branch: 'main' } }
        : { action: 'opened', number: 7, pull_request: { head: { sha: after }, base: { ref: 'main' } } };
    expect(send(pullEvent, minimal)).toMatchObject({ commit: after, pullRequest: 7, fromFork: true });
    expect(send(pushEvent, { ref: 'refs/heads/main', after })).toMatchObject({ commit: after });
  });

  it('gives only a repeated delivery the same id, with or without a header for it', () => {
    const withoutIds = ({ headers, body }) => ({
      headers: Object.fromEntries(Object.entries(headers).filter(([name]) => !/delivery|uuid|key/.test(name))),
      body,
    });
    const [one, twin, other] = [after, after, before].map((commit) => pushDelivery(repository, { after: commit }));
    const ids = [one, one, twin, ...[one, twin, other].map(withoutIds)].map((sent) => receive(sent).deliveryId);
    expect(ids.map((id) => ids.indexOf(id))).toEqual([0, 0, 2, 3, 3, 5]);
  });

  it('refuses a wrong or missing proof before it reads the body', () => {
    const forged = signedDelivery({ forge, webhookSecret: 'guess' }, pushEvent, Buffer.from('{'));
    expect([receive(forged), receive({ ...forged, headers: {} })]).toEqual([
      { kind: 'unverified' },
      { kind: 'unverified' },
    ]);
  });

  it('refuses malformed payloads, commits and refs', () => {
    const events = [
      ...['', '{', 'null', '[]', '{}'].map((text) => send(pushEvent, Buffer.from(text))),
      ...['--all', 'main', 'abc123', `${after}\n`, 7].map((commit) => push({ after: commit })),
      ...['a..b', 'a:b', '*', '-x', 'a b', 'a\0', '.a', 'a.lock', '\ud800'].map((baseBranch) => pull({ baseBranch })),
      ...[0, 1.5, '../7', 2 ** 40].map((number) => pull({ number })),
    ];
    expect(events).toEqual(events.map(() => ({ kind: 'malformed' })));
  });

  it('never crashes, whatever a field holds', () => {
    const fields = [
      [pushEvent, JSON.parse(pushDelivery(repository, { before, after }).body)],
      [pullEvent, JSON.parse(pullRequestDelivery(repository, { commit: after }).body)],
    ].flatMap(([event, payload]) => pathsIn(payload).map((path) => ({ event, payload, path })));
    const property = fc.property(fc.constantFrom(...fields), fc.jsonValue(), ({ event, payload, path }, value) => {
      const { kind, commit } = send(event, withValueAt(payload, path, value));
      expect(commit).toBe(['ignored', 'malformed'].includes(kind) ? undefined : after);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe('the ways of one forge', () => {
  it.each(['github', 'gitea'])('%s signs the exact bytes, which may be a form', (forge) => {
    const { repository, receive } = receiverFor(forge);
    const form = new URLSearchParams({ payload: JSON.stringify({ ref: 'refs/heads/a+b', after }) });
    const { headers, body } = signedDelivery(repository, 'push', Buffer.from(form.toString()));
    expect(receive({ headers, body }).branch).toBe('a+b');
    expect(receive({ headers, body: Buffer.concat([body, Buffer.from(' ')]) }).kind).toBe('unverified');
  });

  it('Forgejo has headers of its own', () => {
    const { repository, receive } = receiverFor('gitea');
    const { headers, body } = pushDelivery(repository, { after });
    const renamed = Object.entries(headers).map(([name, value]) => [name.replace('gitea', 'forgejo'), value]);
    expect(receive({ headers: Object.fromEntries(renamed), body }).deliveryId).toBe(headers['x-gitea-delivery']);
  });

  it("Gitea's pull request with no branch counts as a fork's", () => {
    const { repository, receive } = receiverFor('gitea');
    expect(receive(pullRequestDelivery(repository, { commit: after, branch: 'refs/pull/1/head' })).fromFork).toBe(true);
  });

  it('a GitLab project may be named by its number', () => {
    const kinds = ['1', '2'].map((slug) => {
      const { repository, receive } = receiverFor('gitlab', { slug });
      return receive(pushDelivery(repository, { after })).kind;
    });
    expect(kinds).toEqual(['push', 'ignored']);
  });
});

it.each([
  { slug: 'compositions' },
  { slug: '../user' },
  { token: 'two words' },
  { webhookSecret: '' },
  { apiUrl: 'file:///api' },
  { cloneUrl: 'git@127.0.0.1:platform/compositions.git' },
  { cloneUrl: 'http://user:password@127.0.0.1/compositions.git' },
])('refuses a repository with %j', (wrong) => {
  expect(() => connectForge({ ...settings, forge: 'github', ...wrong })).toThrow(Object.keys(wrong)[0]);
});

describe("a signing token of GitLab's", () => {
  const token = (seed) => `whsec_${Buffer.alloc(32, seed).toString('base64')}`;
  const { repository, receive } = receiverFor('gitlab', { webhookSecret: token(1) });
  const { headers, body } = pushDelivery(repository, { after });

  it('proves a delivery and its id, among other signatures too', () => {
    const signatures = `v1,${btoa('another')} ${headers['webhook-signature']}`;
    expect(receive({ headers: { ...headers, 'webhook-signature': signatures }, body })).toMatchObject({
      kind: 'push',
      deliveryId: headers['webhook-id'],
    });
  });

  it('proves no other body, id, time or token', () => {
    const forged = [
      { headers, body: Buffer.concat([body, Buffer.from(' ')]) },
      ...['webhook-id', 'webhook-timestamp', 'webhook-signature'].map((name) => ({
        headers: { ...headers, [name]: '1' },
        body,
      })),
      pushDelivery({ ...repository, webhookSecret: token(2) }, { after }),
    ];
    expect(new Set(forged.map((delivery) => receive(delivery).kind))).toEqual(new Set(['unverified']));
  });
});
