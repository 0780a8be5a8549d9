import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { secretsIn, secretsInBundle } from '../../src/secrets/find.ts';
import { Masker } from '../../src/secrets/masker.ts';
import { bundleOf, xr, xrd, yaml } from '../support/manifests.ts';

const base64 = (text) => Buffer.from(text).toString('base64');
const masked = (value) => new Masker(secretsIn(value)).json(value);
// « and » mark what must be hidden.
const plain = (marked) => marked.replaceAll(/[«»]/g, '');
const hidden = (marked) => marked.replaceAll(/«.*?»/g, '[secret]');
/** Put together here, so that no scanner takes this file for a leak. */
const issued = (prefix) => `${prefix}_${'aB3'.repeat(12)}`;

describe('a field', () => {
  it.each([
    'password',
    'masterPassword',
    'DB_PASSWORD',
    'PGPASSWORD',
    'admin-pass',
    'passwordBase64',
    'authToken',
    'clientSecret',
    'apiKey',
    'secretAccessKey',
    'private_key',
    'client-key-data',
    'SECRET_KEY',
    'example.org/token',
    'tlsSecret',
  ])('named %s is secret', (name) => {
    expect(masked({ [name]: 'x7Kq2mZ9p' })).toEqual({ [name]: '[secret]' });
  });

  it.each([
    { secretName: 'db-x7Kq2mZ9p' },
    { passwordSecretRef: { name: 'db', namespace: 'ops', key: 'password' } },
    { autoGeneratePassword: true, manageMasterUserPassword: 'true', password: '' },
    { tokenTTL: '3600s', passwordLength: 24, maxToken: 4096, httpTokens: 'required', creationToken: 'shop-files' },
    { existingSecret: 'dbAuth2x9', tlsSecret: 'shop-tls', secretKey: 'password', credentials: 'aws_creds' },
    { encryptionKey: 'arn:aws:kms:eu-west-1:1:key/ab', publicKey: 'ssh-rsa AAAA', partitionKey: 'Id9x', bypass: 'all' },
    { password: '${DB_PASSWORD}', token: '{{ .Values.token }}', apiKey: '$(KEY)', privateKey: '/etc/tls/tls.key' },
    { env: [{ name: 'DB_PASSWORD', valueFrom: { secretKeyRef: { name: 'db', key: 'password' } } }] },
    { toConnectionSecretKey: 'apiserverIp' },
    { permissions: { 'id-token': 'write' } },
    { connectionDetails: [{ apiVersion: 'v1', kind: 'Service', toConnectionSecretKey: 'host' }] },
    { parameter: [{ name: 'password_encryption', value: 'scram-sha-256' }] },
    { password: { type: 'string', description: 'The password of the first user.' } },
  ])('%j stays readable', (value) => {
    expect(masked(value)).toEqual(value);
    expect(new Masker([]).source(yaml(value))).toBe(yaml(value));
    expect(new Masker([]).source(JSON.stringify(value))).toBe(JSON.stringify(value));
  });

  it('is secret by the name beside it, or the flag before it', () => {
    const marked = JSON.stringify({
      env: [
        { name: 'DB_PASSWORD', value: '«a»' },
        { name: 'DB_HOST', value: 'db' },
      ],
      set: [{ name: 'auth.rootPassword', value: '«b»' }],
      args: ['--token', '«c»', '--password', '--verbose', '--user', 'app'],
    });
    expect(JSON.stringify(masked(JSON.parse(plain(marked))))).toBe(hidden(marked));
  });

  it('is secret by its schema, and so is its default', () => {
    const pin = { type: 'string', format: 'password', default: 'first-4711' };
    const users = { type: 'array', items: { type: 'object', properties: { pin, name: { type: 'string' } } } };
    const files = {
      'xrd.yaml': xrd({ spec: { properties: { users } } }),
      'xr.yaml': xr({ users: [{ name: 'ann', pin: 'x9y8z' }] }),
    };
    expect(secretsInBundle(bundleOf(files)).sort()).toEqual(['first-4711', 'x9y8z']);
  });
});

describe('text', () => {
  it.each([
    'host=db password=«a;b&c» sslmode=require',
    "host=db password='«two words»' port=5432",
    'Server=db;User Id=app;Password=«abc»;Encrypt=true',
    'AccountName=shop;AccountKey=«Zm9vYmFy9x==»;EndpointSuffix=core.windows.net',
    'jdbc:postgresql://db/shop?user=app&password=«abc»&ssl=true',
    'postgres://app:«p@ss/w#rd»@db:5432/shop',
    'curl -sf -u admin:«x7Kq2m» https://example.org; mysqldump -u root -p«abc» shop; mysql -p"«a b»"',
    'sshpass -p «abc» ssh -p 22 host && docker login -u ci -p «def» example.org && redis-cli -h cache -a «ghi» ping',
    '<db><user>app</user><password>«x7Kq2m»</password><tokenTTL>60</tokenTTL></db>',
    'curl --fail \\\n  --user "ci:«abc»" https://example.org',
    'redis://:«abc»@cache',
    'https://«a1B2c3D4e5»@git.example.org/shop.git',
    'app:«abc»@tcp(db:3306)/shop',
    'run --password=«abc» --token «x7Kq2m» --user app',
    "CREATE USER app WITH PASSWORD '«abc»';",
    `with «${issued('ghp')}» here`,
    'curl -H "Authorization: Bearer «x7Kq2mZ9px7Kq2mZ9p»"',
    '-----BEGIN EC PRIVATE KEY-----\n«MHcCAQEE»\n«AwEHoUQ=»\n-----END EC PRIVATE KEY-----\n',
    'export DB_PASSWORD="«a b»"\nDB_USER=app\nAPI_TOKEN=«abc»\n',
    '[default]\naws_secret_access_key = «wJalrXUtn/FEMI»\nregion = eu-west-1\n',
    'auth:\n  password: «two words» # a comment\n  user: app\n',
    'auth:\r\n  password: &shared «abc»\r\n  user: app\r\n',
    'password: |\n  «one»\n  «two»\nuser: app\n',
    'password:\n  «folded»\nuser: app\n',
    'auth: {user: app, password: «abc», port: 1}',
    'env:\n- name: DB_PASSWORD\n  value: «abc»\n- value: «def»\n  name: API_TOKEN\n- value: db\n  name: DB_HOST\n',
    '{"env":[{"name":"DB_PASSWORD","value":"«a\\"b»"},{"name":"DB_HOST","value":"db"}],"token":«12345678»}',
    JSON.stringify({ applied: JSON.stringify({ values: 'user: app\npassword: «abc»\nport: 1\n' }) }),
    'a: 1\npassword: {{ .spec.password | default "«abc»" }}\ntoken: {{ index .data "token" }}\n',
    'db = {\n  password = "«abc»"\n  token = oxr.spec.token or "«def»"\n  apiKey = _key\n  adminPassword = password\n}',
    'schema Db:\n    password: str = "«abc»"\n    token?: Ec2Token = "«def»"\n    user: str = "app"\npassword: «Ghi9»\n',
    '{{ $a := dict "user" $user "apiKey" "«abc»" "key" "password" "name" "db" }}{{ $_ := set $a "token" "«def»" }}',
    'XApp "shop" is invalid: spec.password: Invalid value: "«abc»": should be at least 8 chars long',
    `token: ${'«x»'.replace('x', 'long'.repeat(1000))}\nuser: app\n`,
  ])('has a secret in %j', (marked) => {
    expect(new Masker([]).source(plain(marked))).toBe(hidden(marked));
  });

  it.each([
    'spec.password: Required value',
    'cannot get secret: not found, and the token: is missing',
    'arn:aws:secretsmanager:eu-west-1:1:secret:shop-AbCdEf sts:GetSessionToken',
    'ssh://git@example.org/shop https://example.org:8443/a@b oci://example.org/shop@sha256:ab abfss://files-2024-a@shop',
    'printf "postgres://%s:%s@%s password=%s" {{ $user }}:{{ $password }}@db password={{ $password }}',
    'url = "host=db password=" + password + " port=1"',
    'schema Db:\n    password : str, default is Undefined, optional\n    token: str\n',
    'schema Spec:\n    credentials: AwsV1beta1SpecCredentials\n\n    auth: v1beta1.Auth2Method\n    token: Ec2Token = None\n',
    'spec = {\n  credentials = v1beta1.AwsV1SpecCredentials{}\n  password = Password {\n  }\n}',
    '{{ dig "password" "secretRef" "" $spec }} {{ list "password" "username" }}',
    'curl -u "$USER:$PASSWORD" h; curl -u ci:{{ $token }} h; mysql -p$PASSWORD -P3306; mysql -p shop; mkdir -p a; docker run -p 80:80',
    '<password>${env.PASSWORD}</password>',
    'It uses Basic Authentication. Send "Authorization: Bearer <TOKEN>" when --api-key is set.',
    '-----BEGIN CERTIFICATE-----\nMIIBabcdefgh\n-----END CERTIFICATE-----',
  ])('has none in %j', (text) => {
    expect(new Masker([]).source(text)).toBe(text);
  });

  it('gives up no password, wherever it stands and however it is quoted', () => {
    const password = fc.stringMatching(/^[A-Z][0-9][!-~]{8,20}[a-z]$/).filter((text) => !text.includes('{{'));
    const wraps = fc.array(fc.constantFrom(yaml, JSON.stringify), { maxLength: 3 });
    const holder = fc.constantFrom(
      (value) => ({ auth: { password: value } }),
      (value) => ({ env: [{ name: 'API_TOKEN', value }] }),
      (value) => ({ url: `postgres://app:${encodeURIComponent(value).replaceAll("'", '%27')}@db/shop` }),
    );
    fc.assert(
      fc.property(password, holder, wraps, (secret, hold, writers) => {
        const shown = (value) => masked(writers.reduce((inner, write) => ({ values: write(inner) }), hold(value)));
        const start = secret.slice(0, 2);
        // Without quotes and escapes, what is left does not depend on the password.
        const left = (value) => JSON.stringify(shown(value)).replaceAll(/\\n|[\\"'\s|>-]/g, '');
        expect(left(secret)).toBe(left(`${start}plain1text`));
      }),
      { seed: 19, numRuns: 300 },
    );
  });
});

describe('a copy', () => {
  it("is not the key of a kubeconfig's mapping", () => {
    const kubeconfig = 'clusters:\n- name: shop\n  cluster:\n    server: https://10.0.0.1\n- cluster:\n';
    const source = 'oci://example.org/xplane-cluster:0.11.0';
    const holder = { kind: 'Secret', stringData: { kubeconfig } };
    expect(masked([holder, yaml(holder), source])[2]).toBe(source);
  });

  const secret = (stringData) => ({ kind: 'Secret', stringData });
  const copyOf = (holder, copy) => masked({ holder, copy }).copy;

  it('of a short password or a word is hidden only where it stands alone', () => {
    expect(copyOf({ password: 'abc12' }, 'got "abc12", not abc123')).toBe('got "[secret]", not abc123');
    expect(copyOf({ password: 'sunshine' }, 'sunshine in sunshine-db')).toBe('[secret] in sunshine-db');
  });

  it('of a common word, a host or a line of every kubeconfig is not hidden', () => {
    const config = 'apiVersion: v1\nclusters:\n- cluster:\n    server: https://api.example.org\n';
    const holder = secret({
      password: 'postgres',
      region: 'eu-west-1',
      username: 'shop-admin',
      tableName: 'shop-8f3a2c',
      config,
    });
    const copy =
      'aurora-postgresql postgres eu-west-1 shop-admin shop-8f3a2c apiVersion: v1 clusters: https://api.example.org';
    expect(copyOf(holder, copy)).toBe(copy);
  });

  it('is hidden as a checksum, decoded from a URL, and within user data', () => {
    const checksum = createHash('sha256').update('x7Kq2mZ9p').digest('hex');
    expect(copyOf({ password: 'x7Kq2mZ9p' }, checksum)).toBe('[secret]');
    expect(copyOf('amqp://app:x7%2FKq2mZ9p@queue', 'x7/Kq2mZ9p')).toBe('[secret]');
    const userData = base64('#!/bin/sh\nexport JOIN_TOKEN=x7Kq2mZ9p\n');
    expect(masked({ userData }).userData).toContain('[secret]');
  });
});
