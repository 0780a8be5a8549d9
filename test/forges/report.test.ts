import { describe, expect, it, onTestFinished } from 'vitest';
import { connectForge } from '../../src/forges/connect.ts';
import { BOT, serve, startStandIn } from '../support/forge-stand-ins.ts';

const commit = 'c'.repeat(40);
const pullRequest = 4;
const pending = { state: 'pending', description: 'Checking' };

async function stoppedAfter(starting) {
  const server = await starting;
  onTestFinished(server.stop);
  return server;
}

async function start(kind, options) {
  const host = await stoppedAfter(startStandIn(kind, options));
  return { host, forge: connectForge(host.repository) };
}

describe.each([
  { kind: 'github', states: ['pending', 'pending', 'failure', 'success', 'failure', 'error', 'pending'], limit: 140 },
  { kind: 'gitlab', states: ['pending', 'pending', 'failed', 'success', 'failed', 'failed', 'pending'], limit: 255 },
])('reporting to $kind', ({ kind, states, limit }) => {
  it('moves one status through every state', async () => {
    const { host, forge } = await start(kind);
    const shown = [];
    for (const state of ['pending', 'pending', 'needs-approval', 'success', 'failure', 'error', 'pending']) {
      await forge.setStatus({ commit }, { state, description: state, targetUrl: `${host.origin}/checks/1` });
      shown.push(host.statusOf(commit));
    }
    expect(shown).toMatchObject(
      states.map((state) => ({ state, name: 'crosscheck', target_url: `${host.origin}/checks/1` })),
    );
  });

  it('fits a description', async () => {
    const { host, forge } = await start(kind);
    await forge.setStatus({ commit }, { state: 'success', description: '🐛 deletes\n'.repeat(99) });
    expect(host.statusOf(commit).description).toHaveLength(limit);
  });

  it('edits a remembered comment with one request, and writes a deleted one again', async () => {
    const { host, forge } = await start(kind);
    const { id: rememberedId } = await forge.keepComment({ pullRequest, body: 'one' });
    host.requests.length = 0;
    expect(await forge.keepComment({ pullRequest, body: 'two', rememberedId })).toHaveProperty('id', rememberedId);
    expect(host.requests).toHaveLength(1);
    host.deleteComment(rememberedId);
    const { id } = await forge.keepComment({ pullRequest, body: 'three', rememberedId });
    expect(host.comments).toMatchObject([{ id: Number(id), body: expect.stringMatching(/three$/) }]);
  });

  it.each([false, true])('finds its comment on a late page among copies (anonymous: %s)', async (anonymous) => {
    const { host, forge } = await start(kind, { anonymous });
    await forge.keepComment({ pullRequest: 1, body: 'elsewhere' });
    const [{ body: marked }] = host.comments;
    for (let i = 0; i < 230; i++) host.addComment(pullRequest, 'mimic', marked);
    host.addComment(pullRequest, BOT, `> ${marked}`);

    const { id } = await forge.keepComment({ pullRequest, body: 'one' });
    expect(await forge.keepComment({ pullRequest, body: 'two' })).toHaveProperty('id', id);
    expect(host.comments).toHaveLength(233);
    expect(host.comments.filter(({ edits }) => edits > 0)).toEqual([host.comments.at(-1)]);
  });

  it('keeps the comments of two names apart', async () => {
    const { host, forge } = await start(kind);
    await connectForge(host.repository, { name: 'crosscheck/staging' }).keepComment({ pullRequest, body: 'staging' });
    await forge.keepComment({ pullRequest, body: 'production' });
    expect(host.comments).toHaveLength(2);
  });

  it('sends a comment at the limit whole, and cuts a longer one between lines', async () => {
    const { host, forge } = await start(kind);
    const full = 'x'.repeat(forge.commentLimit);
    await forge.keepComment({ pullRequest, body: full });
    expect(host.comments[0].body.endsWith(full)).toBe(true);
    await forge.keepComment({ pullRequest, body: '`@équipe`\n'.repeat(200_000) });
    expect(host.comments[0].body).toMatch(/cut short.*`@équipe`$/s);
  });

  it('says when a rate limit ends, and does not take it for a lost comment', async () => {
    const { host, forge } = await start(kind);
    host.limitFor(600);
    await expect(forge.keepComment({ pullRequest, body: 'one', rememberedId: '1' })).rejects.toMatchObject({
      retryable: true,
      retryAfterMs: expect.closeTo(600_000, -5),
    });
    expect(host.requests).toHaveLength(1);
  });
});

describe('GitLab', () => {
  it("gives a status the branch's ref, but never a fork's", async () => {
    const { host, forge } = await start('gitlab');
    for (const fromFork of [false, true])
      await forge.setStatus({ commit, branch: 'main', pullRequest, fromFork }, pending);
    expect(host.statuses.map(({ ref }) => ref)).toEqual(['main', 'refs/merge-requests/4/head']);
  });

  it('is sent no quick action', async () => {
    const { host, forge } = await start('gitlab');
    await forge.keepComment({ pullRequest, body: '/merge\ntext\n/approve' });
    expect(host.comments[0].body).not.toMatch(/^\//m);
  });

  it('has its API found from the bare host', async () => {
    const { host } = await start('gitlab');
    await connectForge({ ...host.repository, apiUrl: host.origin }).setStatus({ commit }, pending);
    expect(host.statuses).toHaveLength(1);
  });
});

describe('a failed call', () => {
  const date = 'Fri, 01 Jan 2027 00:00:00 GMT';

  it.each([
    [{ status: 401 }, false, undefined],
    [{ status: 403, body: 'Resource not accessible' }, false, undefined],
    [{ status: 422 }, false, undefined],
    [{ status: 200, body: '<html>' }, false, undefined],
    [{ status: 409 }, true, undefined],
    [{ status: 502 }, true, undefined],
    [{ status: 429 }, true, 60_000],
    [{ status: 403, body: 'You have exceeded a secondary rate limit' }, true, 60_000],
    [{ status: 403, headers: { 'retry-after': '7' } }, true, 7000],
    [{ status: 429, headers: { 'retry-after': '99999999' } }, true, 3_600_000],
    [{ status: 503, headers: { date, 'retry-after': date.replace('00 GMT', '30 GMT') } }, true, 30_000],
  ])('advises on %j', async (reply, retryable, retryAfterMs) => {
    const { host, forge } = await start('github');
    host.answerNext(reply);
    await expect(forge.setStatus({ commit }, pending)).rejects.toMatchObject({
      name: 'ForgeError',
      retryable,
      retryAfterMs,
    });
  });

  it('masks a token that the forge repeats', async () => {
    const { host, forge } = await start('github');
    host.answerNext({ status: 401, body: `${host.repository.token} has expired` });
    await expect(forge.setStatus({ commit }, pending)).rejects.toThrow(/: \[token\] has expired$/);
  });

  it('gives up on a silent forge', async () => {
    const { host } = await start('github');
    host.answerNext(new Promise(() => {}));
    const forge = connectForge(host.repository, { timeoutMs: 50 });
    await expect(forge.setStatus({ commit }, pending)).rejects.toMatchObject({ retryable: true });
  });
});

describe('the token', () => {
  it('follows a redirect within the origin', async () => {
    const { host } = await start('github');
    host.answerNext({ status: 307, headers: { location: `/repos/${host.repository.slug}/statuses/${commit}` } });
    await connectForge({ ...host.repository, slug: 'platform/former-name' }).setStatus({ commit }, pending);
    expect(host.statusOf(commit).state).toBe('pending');
  });

  it('goes to no other origin, by redirect or by paging link', async () => {
    const { host, forge } = await start('gitlab');
    const other = await stoppedAfter(serve(() => ({ body: [] })));
    host.answerNext({ status: 307, headers: { location: other.origin } });
    await expect(forge.setStatus({ commit }, pending)).rejects.toMatchObject({ retryable: false });

    const { id } = await forge.keepComment({ pullRequest, body: 'one' });
    host.answerNext({ body: [], headers: { link: `<${other.origin}/notes?page=1>; rel="next"` } });
    expect(await forge.keepComment({ pullRequest, body: 'two' })).toHaveProperty('id', id);
    expect(other.requests).toEqual([]);
  });
});
