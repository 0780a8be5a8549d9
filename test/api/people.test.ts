import { rmSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { personOf, recordedName } from '../../src/api/people/claims.ts';
import { parseWho } from '../../src/api/people/who.ts';
import { readSettings } from '../../src/cli/settings.ts';
import { clientOf } from '../support/client.ts';
import { withEmptyDatabase } from '../support/empty-database.ts';
import { newVisitor, publicAddress, startProvider } from '../support/oidc.ts';
import { losesReplica, newProject, withReplica } from '../support/projects.ts';
import { adminToken, runToEnd, scratchFolder, startServer, textsOnDisk } from '../support/service.ts';
import { expectRights } from './suites/authorisation.ts';

const folder = scratchFolder();
const service = {};
let provider;

beforeAll(async () => {
  const address = await publicAddress();
  provider = await startProvider(address.CROSSCHECK_PUBLIC_URL);
  const admins = { CROSSCHECK_OIDC_ADMINS: 'group:operators, Root@Example.org' };
  Object.assign(
    service,
    await startServer({ CROSSCHECK_DATA_DIR: withEmptyDatabase(folder), ...address, ...provider.settings, ...admins }),
  );
});

afterAll(async () => {
  await Promise.all([service.stop(), provider.stop()]);
  rmSync(folder, { recursive: true });
});

const verified = (email) => ({ email, email_verified: true });
const signInAt = (page = '') => `${service.url}/auth/sign-in?${new URLSearchParams({ page })}`;

async function signIn(claims, page) {
  provider.next = claims;
  const visitor = newVisitor();
  const callback = await visitor.toCallback(signInAt(page));
  const reply = await visitor.visit(callback);
  const headers = visitor.headersFor(service.url);
  return { ...reply, callback, visitor, credentials: headers, api: clientOf(service.url, headers) };
}

const give = (project, who, role) => service.api.post(`${project.route}/members`, { who, role });

describe('a person', () => {
  it('may do at every operation what their role in that project allows, whatever they are elsewhere', async () => {
    await expectRights(service, async (project) => {
      await give(await newProject(service), 'group:elsewhere', 'admin');
      const as = async (sub, groups) => (await signIn({ sub, groups })).credentials;
      const callers = { roleless: await as('roleless', []), stranger: await as('stranger', ['elsewhere']) };
      for (const role of ['read', 'submit', 'approve', 'admin']) {
        await give(project, `subject:${role}`, role);
        callers[role] = await as(role, ['elsewhere']);
      }
      return { ...callers, service: await as('operator', ['operators']) };
    });
  });

  it('has the strongest role of their address and groups, until it is taken away, and is named in the history', async () => {
    const project = await newProject(service);
    const { id } = await project.check(losesReplica);
    const { api } = await signIn({ sub: 'ada', name: 'Ada Lovelace', groups: ['db'], ...verified('Ada@example.org') });
    expect((await api.get('/v1/projects')).body.detail).toContain('no role in any project');

    const own = (await give(project, ' ADA@example.org ', 'approve')).body;
    await give(project, 'group:db', 'read');
    expect((await api.get('/v1/me')).body.person.roles).toEqual({ [project.name]: 'approve' });
    expect((await api.post(`/v1/checks/${id}/approvals`, {})).body.approvals).toMatchObject([
      { approver: 'Ada Lovelace <Ada@example.org>' },
    ]);
    expect((await api.post('/v1/renders', { files: withReplica })).body.detail).toContain('?project=');

    await service.api.request('DELETE', `${project.route}/members/${own.id}`);
    expect((await api.post(`/v1/checks/${id}/approvals`, {})).status).toBe(403);
    expect((await api.get(`/v1/checks/${id}`)).headers.get('cache-control')).toBe('no-store');
    await service.api.request('DELETE', `${project.route}?confirm=${project.name}`);
    expect((await api.get('/v1/me')).body.role).toBeNull();
  });

  it('gets nothing from an address that is not verified, or from a name', async () => {
    const isAdmin = async (claims) => (await (await signIn(claims)).api.get('/v1/me')).body.person.isServiceAdmin;
    expect([
      await isAdmin({ sub: '1', email: 'root@example.org', email_verified: false }),
      await isAdmin({ sub: '2', email: 'root@example.org', name: 'root@example.org' }),
      await isAdmin({ sub: 'operators', groups: ['root@example.org'] }),
      await isAdmin({ sub: '3', ...verified('root@example.org') }),
    ]).toEqual([false, false, false, true]);
  });

  it('is managed by the member commands', async () => {
    const { name } = await newProject(service);
    const member = async (...args) =>
      runToEnd(['member', ...args, '--project', name, '--server', service.url], { CROSSCHECK_TOKEN: adminToken });
    await member('add', 'ada@example.org', '--role', 'read');
    await member('add', 'Ada@example.org', '--role', 'admin');
    expect((await member('list')).output).toMatch(/^WHO.*\nemail:ada@example.org +admin +admin .*\n$/);
    expect(await member('add', 'ada', '--role', 'read')).toMatchObject({
      code: 2,
      output: expect.stringContaining('group:NAME'),
    });
    expect((await member('remove', 'ada@example.org')).code).toBe(0);
    expect((await service.api.get(`/v1/projects/${name}/members`)).body.items).toEqual([]);
  });
});

describe('a session', () => {
  it('is in a cookie that no script reads, is stored only sealed, and ends on signing out', async () => {
    const { headers, credentials, api, callback } = await signIn({ sub: 'kept', ...verified('kept@example.org') });
    const cookie = headers.getSetCookie().find((line) => line.startsWith('crosscheck-session='));
    expect(cookie).toMatch(/; Max-Age=43200; Path=\/; HttpOnly; SameSite=Lax$/);
    const secrets = [/=([^;]+)/.exec(cookie)[1], 'kept@example.org', new URL(callback).searchParams.get('code')];
    expect(textsOnDisk(folder, secrets)).toEqual([]);
    expect(secrets.filter((secret) => service.output().includes(secret))).toEqual([]);

    expect((await fetch(`${service.url}/auth/sign-out`, { method: 'POST', headers: credentials })).status).toBe(200);
    expect((await api.get('/v1/me')).status).toBe(401);
  });

  it('changes nothing for another site, and does not stand in for a wrong token', async () => {
    const { credentials } = await signIn({ sub: 'operator', groups: ['operators'] });
    for (const origin of ['http://127.0.0.1:1', 'null', undefined]) {
      const other = clientOf(service.url, { cookie: credentials.cookie, ...(origin && { origin }) });
      expect((await other.post('/v1/projects', { name: 'forged' })).status).toBe(403);
      expect((await other.post('/auth/sign-out')).status).toBe(403);
      expect((await other.get('/v1/projects')).status).toBe(200);
    }
    const withToken = clientOf(service.url, { ...credentials, authorization: 'Bearer wrong' });
    expect((await withToken.get('/v1/me')).status).toBe(401);
  });
});

describe('signing in', () => {
  const someone = { sub: 'someone' };

  it.each([
    ['/checks/1?case=a#line', '/checks/1?case=a#line'],
    ['https://example.org/', '/'],
    ['//example.org', '/'],
    ['/\\example.org', '/'],
    ['/\t/example.org', '/'],
    ['/.//example.org', '//example.org'],
    ['javascript:alert(1)', '/'],
    [`/${'x'.repeat(5000)}`, '/'],
  ])('leads back only to its own pages (%#)', async (page, expected) => {
    expect((await signIn(someone, page)).next).toBe(service.url + expected);
  });

  async function expectFailure(visitor, callback, failure) {
    expect(new URL((await visitor.visit(callback)).next).hash).toBe(`#sign-in=${failure}`);
    expect(visitor.headersFor(service.url).cookie).not.toContain('session');
  }

  it("takes neither another browser's answer, nor its code", async () => {
    provider.next = someone;
    const [one, other] = [newVisitor(), newVisitor()];
    const [ours, theirs] = [new URL(await one.toCallback(signInAt())), new URL(await other.toCallback(signInAt()))];
    await expectFailure(one, theirs.href, 'expired');
    ours.searchParams.set('code', theirs.searchParams.get('code'));
    await expectFailure(one, ours.href, 'refused');
  });

  it('takes no ID token that has another nonce, or was altered', async () => {
    provider.next = someone;
    const visitor = newVisitor();
    const asked = new URL((await visitor.visit(signInAt())).next);
    asked.searchParams.set('nonce', 'another');
    await expectFailure(visitor, await visitor.toCallback(asked.href), 'refused');

    onTestFinished(() => delete provider.alter);
    provider.alter = (token) => {
      const [header, claims, signature] = token.split('.');
      const altered = { ...JSON.parse(Buffer.from(claims, 'base64url').toString()), groups: ['operators'] };
      return [header, Buffer.from(JSON.stringify(altered)).toString('base64url'), signature].join('.');
    };
    await expectFailure(visitor, await visitor.toCallback(signInAt()), 'refused');
    await service.printed(/signature verification failed/);
  });

  it('says when the provider denies it, and works from several tabs without piling up cookies', async () => {
    provider.next = undefined;
    const visitor = newVisitor();
    await expectFailure(visitor, await visitor.toCallback(signInAt()), 'denied');
    provider.next = someone;
    const tabs = [];
    for (const page of ['/1', '/2', '/3', '/4', '/5']) tabs.push((await visitor.visit(signInAt(page))).next);
    expect(visitor.headersFor(service.url).cookie.split('; ')).toHaveLength(3);
    expect((await visitor.visit(await visitor.toCallback(tabs[3]))).next).toBe(`${service.url}/4`);
  });
});

it.each([
  ['Ada@Example.org', 'email:ada@example.org'],
  ['email: ada@example.org\n', 'email:ada@example.org'],
  ['Group:Platform Team', 'group:Platform Team'],
  ['group:db@example.org', 'group:db@example.org'],
  ['\u212Aim@example.org', 'email:\u212Aim@example.org'],
  ['ada', undefined],
  ['group:', undefined],
  ['user:ada@example.org', undefined],
  ['Ada <ada@example.org>', undefined],
])('the member %j is %s', (text, expected) => expect(parseWho(text)).toBe(expected));

it.each([
  [{ name: 'Ada <ada@example.org>' }, {}, 'Ada ada example.org (subject:7)'],
  [{ email: 'ada@example.org' }, { email_verified: true }, 'Someone (subject:7)'],
  [{ name: '', preferred_username: 'ada' }, { email: 'a@example.org', email_verified: 'true' }, 'ada <a@example.org>'],
])('the claims %j and %j name %s', (idToken, userInfo, expected) => {
  expect(recordedName(personOf({ groupsClaim: 'groups' }, { sub: '7', ...idToken }, userInfo))).toBe(expected);
});

it.each([
  [{ CROSSCHECK_PUBLIC_URL: '' }, 'needs all of'],
  [{ CROSSCHECK_OIDC_ISSUER: 'http://id.example.org' }, 'https://'],
  [{ CROSSCHECK_OIDC_ISSUER: 'http://localhost.example.org' }, 'https://'],
  [{ CROSSCHECK_OIDC_ADMINS: 'platform' }, 'group:NAME'],
])('the service does not start with %j', (wrong, advice) => {
  const sound = { ...provider.settings, CROSSCHECK_PUBLIC_URL: 'https://crosscheck.example.org' };
  expect(() => readSettings({ ...sound, ...wrong })).toThrow(advice);
});
