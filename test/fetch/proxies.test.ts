// Names under `.test` exist only for the proxy, which takes every connection to a server on loopback.
import { execFile } from 'node:child_process';
import dns from 'node:dns';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect } from 'node:net';
import path from 'node:path';
import { promisify } from 'node:util';
import { generate } from 'selfsigned';
import { afterAll, afterEach, beforeAll, beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { workspace } from '../support/cli.ts';
import { startStandIn } from '../support/forge-stand-ins.ts';

const NODES = [process.execPath, ...(process.env.CROSSCHECK_TEST_NODES?.split(':') ?? [])];
const servers = [];
const seen = [];
let proxy, certificate;

async function listening(server) {
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

beforeAll(async () => {
  const altNames = [{ type: 2, value: 'crosscheck.test' }];
  const pems = await generate([{ name: 'commonName', value: 'crosscheck.test' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames }],
  });
  certificate = pems.cert;
  const secure = await listening(
    createSecureServer({ key: pems.private, cert: pems.cert }, (_, response) => {
      response.writeHead(200, { 'content-type': 'application/json' }).end('{"items":[{"name":"behind"}],"next":null}');
    }),
  );
  const server = createServer((incoming, outgoing) => {
    const { method, headers, url } = incoming;
    seen.push(`${method} ${headers.host}`);
    const { port, pathname } = new URL(url);
    incoming.pipe(
      request({ host: '127.0.0.1', port, path: pathname, method, headers }, (reply) =>
        reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
      ),
    );
  }).on('connect', ({ url, headers }, socket) => {
    seen.push(`CONNECT ${url}`);
    socket.on('error', () => {});
    if (headers['proxy-authorization'] !== `Basic ${btoa('me:p@ss')}`)
      return socket.end('HTTP/1.1 407 Login needed\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    return socket.pipe(connect(secure, '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  proxy = `127.0.0.1:${await listening(server)}`;
});

beforeEach(() => {
  seen.length = 0;
  vi.resetModules();
  for (const name of ['http_proxy', 'https_proxy', 'no_proxy']) vi.stubEnv(name, undefined);
  const { lookup } = dns;
  vi.spyOn(dns, 'lookup').mockImplementation((_name, ...rest) => lookup('127.0.0.1', ...rest));
});

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

afterAll(() => {
  for (const server of servers) server.close().closeAllConnections();
});

it.each(NODES)('--server goes through HTTPS_PROXY, with its login, on %s', async (node) => {
  const { dir } = workspace({ 'ca.pem': certificate });
  const env = {
    HTTPS_PROXY: `http://me:p%40ss@${proxy}`,
    NODE_EXTRA_CA_CERTS: path.join(dir, 'ca.pem'),
    CROSSCHECK_TOKEN: 'token',
  };
  const command = ['dist/crosscheck.js', 'project', 'list', '--server', 'https://crosscheck.test'];
  const { stdout, stderr } = await promisify(execFile)(node, command, { env });
  expect([stdout, stderr, seen]).toEqual([expect.stringContaining('behind'), '', ['CONNECT crosscheck.test:443']]);
});

it('a forge is reached through HTTP_PROXY, unless NO_PROXY names it or it is on loopback', async () => {
  vi.stubEnv('HTTP_PROXY', proxy);
  vi.stubEnv('NO_PROXY', 'other.test, .inside.test');
  const { connectForge } = await import('../../src/forges/connect.ts');
  const host = await startStandIn('github');
  onTestFinished(host.stop);
  const { port } = new URL(host.origin);
  for (const name of ['forge.test', 'forge.inside.test', '127.0.0.1']) {
    const forge = connectForge({ ...host.repository, apiUrl: `http://${name}:${port}` });
    await forge.setStatus({ commit: 'a'.repeat(40) }, { state: 'pending', description: name });
  }
  expect([host.statuses.length, seen]).toEqual([3, [`POST forge.test:${port}`]]);
});

it('the sign-in provider is reached through the proxy', async () => {
  vi.stubEnv('HTTP_PROXY', proxy);
  vi.stubEnv('NO_PROXY', undefined);
  const { Provider } = await import('../../src/api/people/provider.ts');
  const port = await listening(
    createServer((_, response) => {
      const metadata = { issuer, authorization_endpoint: `${issuer}/authorize` };
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(metadata));
    }),
  );
  const issuer = `http://id.test:${port}`;
  const { address } = await new Provider({ issuer, clientId: 'crosscheck', publicUrl: 'http://127.0.0.1' }).begin();
  expect([address.pathname, seen]).toEqual(['/authorize', [`GET id.test:${port}`]]);
});

it.each([
  [() => proxy, /registry.test cannot be reached: Proxy response \(407\)/],
  [() => 'http://me:secret@', /cannot be reached: HTTPS_PROXY is not an address$/],
])(
  'a registry is asked through HTTPS_PROXY, and the error says what is wrong with that: %#',
  async (address, message) => {
    vi.stubEnv('HTTPS_PROXY', address());
    vi.stubEnv('NO_PROXY', undefined);
    const { createDownloader } = await import('../../src/fetch/downloads/downloader.ts');
    const download = createDownloader({ cacheFolder: workspace().dir });
    await expect(download({ kind: 'module', source: 'oci://registry.test/db:1' })).rejects.toThrow(message);
  },
);
