import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { fetchSides } from '../../src/fetch/mirror/sides.ts';
import { connectForge } from '../../src/forges/connect.ts';
import { cipher } from '../fetch/sides.ts';
import { serve } from '../support/forge-stand-ins.ts';
import { startGitea } from '../support/gitea.ts';

const bucket = (size) => `apiVersion: example.org/v1\nkind: XBucket\nmetadata:\n  name: logs\nspec:\n  size: ${size}\n`;
const cacheDir = mkdtempSync(path.join(tmpdir(), 'crosscheck-mirrors-'));
let gitea, receiver, owner, outsider, hosted, forge, first;

beforeAll(async () => {
  gitea = await startGitea();
  receiver = await serve(() => ({ status: 202 }));
  owner = await gitea.createUser('platform');
  outsider = await gitea.createUser('outsider');
  hosted = await gitea.createRepository(owner, 'compositions');
  await hosted.addCollaborator(outsider, 'read');
  await hosted.addWebhook(receiver.origin);
  forge = connectForge(hosted.repository);
  first = await hosted.commit('main', { 'xr.yaml': bucket(1) });
});

afterAll(async () => {
  await gitea?.stop();
  await receiver?.stop();
  rmSync(cacheDir, { recursive: true });
});

function received(fields) {
  return vi.waitFor(() => {
    const events = receiver.requests.map(({ headers, body }) => forge.receive(headers, body));
    expect(events).toContainEqual(expect.objectContaining(fields));
    return events.find((event) => expect.objectContaining(fields).asymmetricMatch(event));
  }, 30_000);
}

const sidesOf = (event, settings = {}) =>
  fetchSides(
    { cacheDir, project: 'a', cipher, onNotKept: expect.unreachable, ...hosted.repository, ...settings },
    event,
  );

async function openPullRequest(branch) {
  const commit = await hosted.commit(branch, { 'xr.yaml': `${bucket(2)}# ${branch}\n` }, { from: 'main' });
  return { commit, pullRequest: await hosted.openPullRequest(branch) };
}

describe('a real Gitea', () => {
  it('sends a push, which is compared with the commit before it', async () => {
    const event = await received({ kind: 'push', commit: first, branch: 'main' });
    const { head, base, baseCommit } = await sidesOf(event);
    expect([head.get('xr.yaml'), base.get('xr.yaml'), baseCommit]).toEqual([
      bucket(1),
      undefined,
      event.previousCommit,
    ]);
  });

  it('refuses a wrong token for good, and the errors do not repeat it', async () => {
    const token = 'wrong-token-1234';
    const refused = { retryable: false, message: expect.not.stringContaining(token) };
    const event = await received({ kind: 'push', commit: first });
    await expect(sidesOf(event, { token, project: 'b' })).rejects.toMatchObject({ ...refused, code: 'refused' });
    await expect(
      connectForge({ ...hosted.repository, token }).setStatus(event, { state: 'pending', description: '' }),
    ).rejects.toMatchObject({ ...refused, status: 401 });
  });

  it('does not give out a commit that it lacks', async () => {
    const event = { kind: 'push', commit: 'a'.repeat(40), fetchRef: 'refs/heads/main' };
    await expect(sidesOf(event)).rejects.toMatchObject({ code: 'commit-gone', retryable: false });
  });

  it('sends a pull request when it is opened, pushed to and retargeted, and we ignore its closing', async () => {
    const { commit, pullRequest } = await openPullRequest('grow');
    await received({ pullRequest, commit, branch: 'grow', baseBranch: 'main', fromFork: false });
    const tip = await hosted.commit('main', { 'later.yaml': bucket(9) });
    const second = await hosted.commit('grow', { 'xr.yaml': bucket(3) });
    const { head, base, baseCommit } = await sidesOf(await received({ pullRequest, commit: second }));
    expect([head.get('xr.yaml'), base.get('xr.yaml'), base.get('later.yaml'), baseCommit]).toEqual([
      bucket(3),
      bucket(1),
      bucket(9),
      tip,
    ]);

    await hosted.api('POST', '/branches', { new_branch_name: 'release' });
    await hosted.api('PATCH', `/pulls/${pullRequest}`, { base: 'release' });
    await received({ pullRequest, baseBranch: 'release' });
    await hosted.api('PATCH', `/pulls/${pullRequest}`, { state: 'closed' });
    await received({ kind: 'ignored', reason: expect.stringContaining('closed') });
  });

  it("serves a fork's commit from the project's own repository", async () => {
    const fork = await hosted.fork(outsider);
    const commit = await fork.commit('idea', { 'xr.yaml': bucket(7) }, { from: 'main' });
    const pullRequest = await hosted.openPullRequest('outsider:idea', { as: outsider });
    const event = await received({ pullRequest, commit, fromFork: true });
    expect((await sidesOf(event)).head.get('xr.yaml')).toBe(bucket(7));
  });

  it('shows one status, which holds a protected branch until it passes', async () => {
    const { commit, pullRequest } = await openPullRequest('hold');
    const protection = { rule_name: 'main', enable_push: true, enable_status_check: true };
    await hosted.api('POST', '/branch_protections', { ...protection, status_check_contexts: ['crosscheck'] });
    const merge = () => hosted.api('POST', `/pulls/${pullRequest}/merge`, { Do: 'merge' });

    await forge.setStatus({ commit }, { state: 'pending', description: 'Checking' });
    await forge.setStatus({ commit }, { state: 'needs-approval', description: '1 deletion' });
    expect(await hosted.statuses(commit)).toMatchObject([{ context: 'crosscheck', status: 'failure' }]);
    await vi.waitFor(() => expect(merge()).rejects.toThrow(/status checks/i), { timeout: 30_000, interval: 250 });

    await forge.setStatus({ commit }, { state: 'success', description: 'Approved', targetUrl: receiver.origin });
    await merge();
    expect((await sidesOf(await received({ pullRequest, commit }))).baseCommit).not.toBe(commit);
  });

  it('dates an edit of the report, and tells only an admin who may write', async () => {
    const { pullRequest } = await openPullRequest('dates');
    const { id, editedAt } = await forge.keepComment({ pullRequest, body: 'one' });
    let round = 0;
    const edited = await vi.waitFor(
      async () => {
        const comment = await forge.keepComment({ pullRequest, body: `round ${++round}`, rememberedId: id });
        expect(comment.editedAt).toBeGreaterThan(editedAt);
        return comment;
      },
      { timeout: 30_000, interval: 500 },
    );
    expect(await forge.findComment(pullRequest, id)).toEqual(edited);

    const writers = await Promise.all(['Platform', 'outsider', 'nobody-at-all'].map((name) => forge.findWriter(name)));
    expect(writers).toMatchObject([{ login: 'platform' }, undefined, undefined]);
    const asOutsider = connectForge({ ...hosted.repository, token: outsider.token });
    await expect(asOutsider.findWriter('platform')).rejects.toThrow("only a repository's admins");
  });

  it.each(['all', 'write:repository,write:issue'])('keeps one comment with the scopes %s', async (scopes) => {
    const scoped = connectForge({ ...hosted.repository, token: await gitea.createToken(owner.name, scopes) });
    const { pullRequest } = await openPullRequest(`comment-${scopes.length}`);
    const { id: deleted } = await scoped.keepComment({ pullRequest, body: 'one' });
    const [{ body: copy }] = await hosted.comments(pullRequest);
    await hosted.api('POST', `/issues/${pullRequest}/comments`, { body: copy }, outsider);
    await hosted.api('DELETE', `/issues/comments/${deleted}`);

    const { id } = await scoped.keepComment({ pullRequest, body: 'two', rememberedId: deleted });
    expect(await scoped.keepComment({ pullRequest, body: 'three', rememberedId: id })).toHaveProperty('id', id);
    expect(await scoped.keepComment({ pullRequest, body: 'four\n'.repeat(50_000) })).toHaveProperty('id', id);
    expect(await hosted.comments(pullRequest)).toMatchObject([
      { body: copy, user: { login: 'outsider' } },
      { id: Number(id), body: expect.stringMatching(/four$/) },
    ]);
  });
});
