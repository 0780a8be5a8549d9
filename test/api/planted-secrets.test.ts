import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { pino } from 'pino';
import { expect, it, onTestFinished } from 'vitest';
import { openStore } from '../../src/store/store.ts';
import { commit, git, repository } from '../fetch/repository.ts';
import { workspace } from '../support/cli.ts';
import { startStandIn } from '../support/forge-stand-ins.ts';
import { composition, managed, observed, templateStep, xr, xrd, yaml } from '../support/manifests.ts';
import { newProject, textsOf } from '../support/projects.ts';
import { adminToken, embeddedService, eventually, textsOnDisk } from '../support/service.ts';
import { operations, send } from './suites/operations.ts';

/** Every planted value has this in it, and says where it was planted. */
const MARK = 'Zq7!Planted9x';
const planted = (place) => `${place}-${MARK}`;
const base64 = (text) => Buffer.from(text).toString('base64');
const inUrl = (text) => encodeURIComponent(text).replaceAll('!', '%21');
/** Within longer base64, the mark can start at any of three places in a group of bytes. */
const SPELLINGS = [MARK, inUrl(MARK), ...[0, 1, 2].map((skipped) => base64(MARK.slice(skipped, skipped + 9)))];
const leaksIn = (text) =>
  SPELLINGS.filter((spelling) => text.includes(spelling)).map((spelling) =>
    text.slice(Math.max(0, text.indexOf(spelling) - 150), text.indexOf(spelling) + 30),
  );

const secret = (name) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { namespace: 'ops', name },
  data: { password: base64(planted(name)) },
});
const typed = (place, more = {}) => ({ password: planted(`${place}-name`), pin: planted(`${place}-schema`), ...more });
const release = (place) => ({
  values: { auth: { password: planted(`${place}-values`) } },
  valuesYaml: yaml({ auth: { rootPassword: planted(`${place}-yaml`) }, replicas: 1 }),
  config: JSON.stringify({ clientSecret: planted(`${place}-json`) }),
  set: [{ name: 'auth.token', value: planted(`${place}-set`) }],
  env: [{ name: 'DB_PASSWORD', value: planted(`${place}-env`) }],
  url: `postgres://app:${inUrl(planted(`${place}-url`))}@db/shop`,
  repository: `https://${inUrl(planted(`${place}-user`))}@example.org/shop.git`,
  dsn: `host=db password=${planted(`${place}-dsn`)} port=5432`,
  tls: `-----BEGIN PRIVATE KEY-----\n${base64(planted(`${place}-key`))}\n-----END PRIVATE KEY-----\n`,
});

function revision(version, ...more) {
  const step = templateStep(
    '{{- $login := (getCredentialData . "login").password | toString }}',
    '{{- if $xr.spec.refuse }}{{ fail (printf "refused %s %s %s" $xr.spec.password $xr.spec.pin $login) }}{{ end }}',
    managed('db', {
      connection: `host=db${version} password={{ $xr.spec.password }}`,
      [`code${version}`]: '{{ $xr.spec.pin }} {{ urlquery $xr.spec.password }} {{ b64enc $login }}',
      userData: '{{ print $xr.spec.pin $xr.spec.password | b64enc }}',
      ...release(`template${version}`),
    }),
    ...more,
  );
  const credentials = [{ name: 'login', source: 'Secret', secretRef: { namespace: 'ops', name: 'login' } }];
  const properties = {
    password: { type: 'string', maxLength: 40 },
    pin: { type: 'string', format: 'password' },
    refuse: { type: 'boolean' },
  };
  return textsOf({
    'xrd.yaml': xrd({ spec: { properties } }),
    'xr.yaml': xr(typed(`xr${version}`)),
    'composition.yaml': composition([{ ...step, credentials }]),
    'login.yaml': secret('login'),
    'crosscheck.yaml': { mocks: [{ resource: 'db', connectionDetails: { password: planted('mock') } }] },
    '.env': `TOKEN=${planted('dotenv')}\n`,
  });
}

const base = revision(1, managed('release', release('deleted')));
const changed = revision(2);
const refused = yaml(xr(typed('refused', { refuse: true }), { name: 'refused' }));
const failing = {
  ...changed,
  'refused.yaml': refused,
  'invalid.yaml': yaml(xr(typed('invalid', { password: { value: planted('invalid') } }), { name: 'invalid' })),
  'broken.yaml': `apiVersion: example.org/v1\nkind: XApp\nspec:\n  password: "${planted('broken')}\n   a: b: c\n`,
};
const applied = (object) => ({ 'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(object) });
const cluster = yaml(
  secret('live'),
  xr(typed('live'), { name: 'live', annotations: applied(xr({ password: planted('applied-xr') })) }),
  observed('release', {
    metadata: { labels: { 'crossplane.io/composite': 'live' }, annotations: applied(release('applied')) },
    spec: { forProvider: release('live') },
  }),
);

/** The reply of every route that reads, for each of the given things that it can be about. */
async function readEverything(service, { name }, ids) {
  const queries = {
    listRenders: [{}, { view: 'summary' }],
    getRenderExplanation: [{}, { resource: 'db', field: 'spec.forProvider.connection' }],
    getTimeline: [{}, { field: 'spec.forProvider.connection' }],
  };
  const texts = [];
  for (const operation of operations.filter(({ method }) => method === 'GET')) {
    for (const id of ids[operation.template.split('/')[2]] ?? [undefined]) {
      for (const query of queries[operation.operationId] ?? [{}]) {
        const request = { path: { name, id, case: 'XApp/shop' }, query, headers: {} };
        const { status, text } = await send(service, adminToken, operation, request);
        expect(status, `${operation.operationId} ${text}`).toBeLessThan(500);
        texts.push(text);
      }
    }
  }
  return texts.join('\n');
}

async function renderIn({ api }, { name }, files) {
  const body = { files, context: { apiToken: planted('context') } };
  return (await api.post(`/v1/renders?project=${name}`, body, { prefer: 'wait=60' })).body;
}

it('no planted value is in a reply, a comment, a log or the data folder', { timeout: 300_000 }, async () => {
  const { env, start } = embeddedService({ CROSSCHECK_LOG_LEVEL: 'debug' });
  const mirrors = path.join(env.CROSSCHECK_DATA_DIR, 'repositories');
  const ofFirstRelease = path.join(mirrors, `${'a'.repeat(32)}.git`);
  mkdirSync(ofFirstRelease, { recursive: true });
  writeFileSync(path.join(ofFirstRelease, 'object'), planted('old-mirror'));
  const service = await start();
  const dir = repository(base);
  git(dir, 'switch', '--create', 'change');
  const forge = await startStandIn('github', { cloneUrl: pathToFileURL(dir).href });
  onTestFinished(forge.stop);
  const project = await newProject(service, { repository: forge.repository });
  const shown = [await project.snapshot(cluster)];

  const renders = [];
  for (const files of [base, changed, { ...changed, 'xr.yaml': refused }, { 'xr.yaml': failing['broken.yaml'] }])
    renders.push(await renderIn(service, project, files));
  expect(renders.map(({ status }) => status)).toEqual(['succeeded', 'succeeded', 'failed', 'failed']);
  const comparison = (await service.api.post('/v1/comparisons', { base: renders[0].id, head: renders[1].id })).body;

  const checks = [];
  for (const files of [changed, failing]) {
    const head = commit(dir, files);
    const { headers, body } = forge.pullRequest({ commit: head, what: 'pushed' });
    checks.push(await project.ended((await service.api.post(`${project.route}/webhook`, body, headers)).body.id));
    await eventually(() => expect(forge.comments[0].body).toContain(head.slice(0, 12)));
    shown.push(structuredClone([forge.comments, forge.statuses]));
  }
  expect(checks.map(({ verdict }) => verdict)).toEqual(['needs-approval', 'failed']);
  const idsOf = (things) => things.map(({ id }) => id);
  const ids = { renders: idsOf(renders), comparisons: [comparison.id], checks: idsOf(checks) };
  const everything = JSON.stringify([shown, renders, checks]) + (await readEverything(service, project, ids));

  expect(leaksIn(everything + service.output())).toEqual([]);
  for (const text of ['refused [secret] [secret] [secret]', 'host=db2 password=[secret]', 'XApp/live'])
    expect(everything.includes(text), text).toBe(true);
  // The kind is stored in the clear, and proves that the search works. Git's packs are compressed, so none may be there.
  expect(textsOnDisk(env.CROSSCHECK_DATA_DIR, [...SPELLINGS, 'XApp'])).toEqual(['XApp']);
  expect(readdirSync(mirrors)).toEqual([expect.stringMatching(/\.mirror$/)]);
  expect(textsOnDisk(mirrors, ['PACK\0\0\0\x02'])).toEqual([]);

  await service.api.request('PATCH', project.route, { body: { repository: null } });
  expect(readdirSync(mirrors)).toEqual([]);
});

it.each(['text', 'json', 'markdown', 'junit', 'sarif'])('no planted value is in a report as %s', async (format) => {
  const flags = ['--base', workspace(base).dir, '--format', format, '--verbose'];
  const { code, stdout, stderr } = await workspace(failing).crosscheck('check', ...flags);
  expect([code, stdout.includes('refused')]).toEqual([1, true]);
  expect(leaksIn(stdout + stderr)).toEqual([]);
});

it.each(['refused.yaml', 'broken.yaml'])('no planted value is in the explanation of %s', async (file) => {
  const args = [file, 'composition.yaml', '--xrd', 'xrd.yaml', '--function-credentials', 'login.yaml'];
  const { code, stdout, stderr } = await workspace(failing).crosscheck('explain', ...args);
  expect([code, (stdout + stderr).includes('[secret]')]).toEqual([1, true]);
  expect(leaksIn(stdout + stderr)).toEqual([]);
});

it('what the first release stored in the clear is masked when it is read', { timeout: 300_000 }, async () => {
  const encryptionKey = 'k'.repeat(64);
  const { env, start } = embeddedService({ CROSSCHECK_ENCRYPTION_KEY: encryptionKey });
  const password = planted('xr');
  const files = (version, refuse = false) => ({
    ...revision(version),
    'xr.yaml': yaml(xr({ password, pin: password, refuse })),
  });
  const first = await start();
  const project = await newProject(first);
  const renders = [];
  for (const input of [files(1), files(2), files(2, true)]) renders.push((await renderIn(first, project, input)).id);
  const ids = {
    renders,
    comparisons: [(await first.api.post('/v1/comparisons', { base: renders[0], head: renders[1] })).body.id],
    checks: [(await project.check({ files: { ...files(2), 'refused.yaml': refused }, baseFiles: files(1) })).id],
  };
  await first.stop();

  // That release named no edition of its masking, and saw no secret in an XR's password.
  const store = await openStore({ dataFolder: env.CROSSCHECK_DATA_DIR, encryptionKey }, pino({ enabled: false }));
  const asFirstStored = (text) =>
    text.replace(/"masking":\d+,/, '').replaceAll(/(?<=refused |host=db\d password=)\[secret\]/g, password);
  let leaking = 0;
  for (const { address, sealed } of await store.prisma.blob.findMany()) {
    const text = store.cipher.open(address, sealed);
    if (asFirstStored(text).length > text.length) leaking++;
    await store.prisma.blob.update({
      where: { address },
      data: { sealed: store.cipher.seal(address, asFirstStored(text)) },
    });
  }
  await store.prisma.job.update({ where: { id: renders[2] }, data: { error: `refused ${password}` } });
  await store.close();
  expect(leaking).toBeGreaterThan(5);

  const everything = await readEverything(await start(), project, ids);
  expect(leaksIn(everything)).toEqual([]);
  expect(everything.includes('host=db2 password=[secret]')).toBe(true);
});
