import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { encoded, liveResource, liveXr, manifestsIn, secret, snapshotOf } from '../support/snapshots.ts';

const decoded = (text) => Buffer.from(text, 'base64').toString();
const stored = async (...objects) =>
  (await manifestsIn(await snapshotOf({ 'fleet.yaml': objects }))).map(({ object }) => object);
const standInFor = async (value, key = 'value') =>
  decoded((await stored(secret('login', { [key]: value })))[0].data[key]);

const pem = `-----BEGIN PRIVATE KEY-----\n${'MIIrealReal+/'.padEnd(64, 'Qx7')}\nrealAbc=\n-----END PRIVATE KEY-----\n`;
const kubeconfig = `apiVersion: v1
kind: Config
# real comment
current-context: real-context
contexts:
- name: real-context
  context: {}
clusters:
- cluster:
    server: https://real.example.org:6443
    insecure-skip-tls-verify: false
users:
- user:
    client-key-data: ${encoded(pem)}
    token: "real-token"
`;

describe('a stand-in', () => {
  it.each([
    ['port', '5432', /^[1-9]\d{3}$/],
    ['port', '27017', /^[1-5]\d{4}$/],
    ['endpoint', 'real.db.example.org:5432', /^[a-z]\w{3}\.\w\w\.\w{7}\.\w{3}:\d{4}$/],
    [
      'url',
      'postgres://real:real%40pw@10.1.2.3:5432/real?sslmode=real',
      /^postgres:\/\/\w{4}:\w{9}@10(\.\d+){3}:\d{4}\/\w{4}\?sslmode=\w{4}$/,
    ],
    ['dsn', 'host=real password=real', /^host=\w{4} password=\w{4}$/],
    ['connection', 'Server=real;Account Key=realreal==', /^Server=\w{4};Account Key=\w{10}$/],
    ['credentials', '[default]\naws_access_key_id = AKIAREAL\n', /^\[default\]\naws_access_key_id = [A-Z\d]{8}\n$/],
    ['version', 'v1.290.300', /^v\d\.\d{3}\.\d{3}$/],
    ['expires', '2027-03-04', /^\d{4}-01-01$/],
    ['ttl', '720h30m', /^\d{3}h\d\dm$/],
    ['role', 'arn:aws:iam::123456789012:role/real', /^arn:aws:iam::\d{12}:\w{4}\/\w{4}$/],
    ['cidr', '172.16.0.0/16', /^10\.\d+\.0\.0\/16$/],
    ['id', '6ba7b810-9dad-11d1-80b4-00c04fd430c8', /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/],
    ['tls.key', pem, /^-----BEGIN PRIVATE KEY-----\n\w{64}\n\w{7}=\n-----END PRIVATE KEY-----\n$/],
    ['password', 'real=a:b.c\n', /^\w{10}\n$/],
    ['password', '{real', /^\w{5}$/],
  ])('has the shape of %s %j', async (key, value, shape) => {
    const standIn = await standInFor(value, key);
    expect(standIn).toMatch(shape);
    expect(standIn).not.toBe(value);
    expect(standIn).not.toMatch(/real/i);
  });

  it('parses as JSON, or as a kubeconfig, with what is encoded within it', async () => {
    const json = JSON.parse(
      await standInFor(JSON.stringify({ port: 443, auths: [{ auth: encoded('real:real-password') }] })),
    );
    expect([typeof json.port, decoded(json.auths[0].auth)]).toEqual([
      'number',
      expect.stringMatching(/^(?!real)\w{4}:\w{13}$/),
    ]);

    const text = await standInFor(kubeconfig);
    const config = parse(text);
    expect(text).not.toContain('real');
    expect(config).toMatchObject({ kind: 'Config', contexts: [{ name: config['current-context'] }] });
    expect(new URL(config.clusters[0].cluster.server).protocol).toBe('https:');
    expect(decoded(config.users[0].user['client-key-data'])).toMatch(/^-----BEGIN PRIVATE KEY-----\n(?!MIIreal)/);
  });

  it('is the same for any two passwords of one length, so it confirms no guess', async () => {
    const password = fc.stringMatching(/^[aA][Zz][!-~]{12}$/).map((text) => `aZ${text}`);
    const expected = await standInFor('aZ'.padEnd(16, 'x'), 'password');
    const property = fc.asyncProperty(password, async (text) => {
      expect(await standInFor(text, 'password')).toBe(expected);
    });
    await fc.assert(property, { seed: 19, numRuns: 50 });
  });

  it('is shared by equal values within a namespace, and only there', async () => {
    const values = { password: 'the-same-password' };
    const all = await stored(secret('a', values), secret('b', values), secret('c', values, 'tenant'));
    const [a, b, c] = all.map(({ data }) => data.password);
    expect([a === b, a === c]).toEqual([true, false]);
  });

  it('takes the place of a value wherever the export has it', async () => {
    const password = 'hunter2 "&" more';
    const login = secret('login', { password, engine: 'postgres', host: 'db.example.org' });
    const annotations = {
      'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(
        secret('login', { password: 'hunter1-older' }),
      ),
    };
    const xr = { ...liveXr('shop'), status: { dsn: `postgres://shop:${encodeURIComponent(password)}@db.example.org` } };
    const forProvider = {
      engine: 'postgres',
      password,
      values: JSON.stringify({ password }),
      userData: encoded(`export PW=${password}`),
    };
    const wrapped = {
      forProvider: { manifest: { ...secret('inner', { token: 'hunter3-nested' }), stringData: { pin: 'hunter4' } } },
    };
    const objects = await stored(
      { ...login, metadata: { ...login.metadata, annotations } },
      xr,
      liveResource(xr, 'db', { spec: { forProvider } }),
      liveResource(xr, 'object', { kind: 'Object', spec: wrapped }),
    );
    const text = JSON.stringify(objects);
    expect(
      text +
        text
          .match(/[\w+/]{12,}/g)
          .map(decoded)
          .join(),
    ).not.toContain('hunter');
    expect(objects[2].spec.forProvider).toMatchObject({
      engine: 'postgres',
      password: decoded(objects[0].data.password),
    });
    expect(objects[1].status.dsn).toContain('@db.example.org');
  });
});
