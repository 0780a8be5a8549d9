import { hash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished } from 'vitest';
import { MAX_UNPACKED_BYTES, unpack } from '../../src/fetch/downloads/archive.ts';
import { createDownloader } from '../../src/fetch/downloads/downloader.ts';
import { workspace } from '../support/cli.ts';
import { gitBackend } from '../support/git-backend.ts';
import { tarball } from '../support/sources.ts';

async function serve(handle) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push({ url: request.url, authorization: request.headers.authorization });
    handle(request, response);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { host: `127.0.0.1:${server.address().port}`, requests };
}

const layer = tarball({ 'main.k': 'a = 1' });
const manifest = JSON.stringify({ layers: [{ digest: `sha256:${hash('sha256', layer)}` }] });
const login = Buffer.from('me:hunter2').toString('base64');

/** Wants a token from `realm`, which is by default itself, and keeps its blobs at `storage`. */
const registry = ({ realm, storage }) =>
  serve(({ url, headers }, response) => {
    if (url.startsWith('/token')) response.end('{"token":"granted"}');
    else if (headers.authorization !== 'Bearer granted')
      response
        .writeHead(401, {
          'www-authenticate': `Bearer realm="http://${realm?.host ?? headers.host}/token",service="tests"`,
        })
        .end();
    else if (url.includes('/manifests/')) response.end(manifest);
    else response.writeHead(307, { location: `http://${storage.host}/blob` }).end();
  });

function downloader(options = {}, { host } = { host: 'none' }) {
  const { dir } = workspace({ 'config.json': JSON.stringify({ auths: { [host]: { auth: login } } }) });
  const download = createDownloader({ cacheFolder: dir, dockerConfig: path.join(dir, 'config.json'), ...options });
  return (source) => download({ kind: 'module', source });
}

describe('a registry', () => {
  it('gets its login for a token, and whoever it redirects to gets neither', async () => {
    const storage = await serve((_, response) => response.end(layer));
    const server = await registry({ storage });
    expect((await downloader({}, server)(`oci://${server.host}/db?tag=1.0.0`)).get('main.k')).toBe('a = 1');
    expect(server.requests[1]).toEqual({
      url: '/token?service=tests&scope=repository%3Adb%3Apull',
      authorization: `Basic ${login}`,
    });
    expect(storage.requests).toEqual([{ url: '/blob', authorization: undefined }]);
  });

  it('has its login sent to its token service on another host, and cannot pass off other content', async () => {
    const storage = await serve((_, response) => response.end(tarball({ 'main.k': 'a = 2' })));
    const realm = await serve((_, response) => response.end('{"access_token":"granted"}'));
    const server = await registry({ realm, storage });
    await expect(downloader({}, server)(`oci://${server.host}/db:1.0.0`)).rejects.toThrow('does not match the digest');
    expect(realm.requests).toMatchObject([{ authorization: `Basic ${login}` }]);
  });

  it("cannot get a token for another registry's login, and is named in the advice to log in", async () => {
    const realm = await serve((_, response) => response.writeHead(401).end());
    const server = await registry({ realm });
    await expect(downloader({}, realm)(`oci://${server.host}/db:1`)).rejects.toThrow(`"docker login ${server.host}"`);
    expect(realm.requests).toMatchObject([{ authorization: undefined }]);
  });

  it.each(['realm', 'storage'])('cannot lead the service to an unlisted %s', async (role) => {
    const unlisted = await serve((_, response) => response.end());
    const server = await registry({ [role]: unlisted });
    await expect(downloader({ allowedHosts: [server.host] })(`oci://${server.host}/db:1`)).rejects.toThrow(
      'CROSSCHECK_REGISTRIES',
    );
    expect(unlisted.requests).toEqual([]);
  });

  it('is not asked offline, nor when unlisted, and is waited for only once', async () => {
    const silent = await serve(() => {});
    await expect(downloader({ offline: true })(`oci://${silent.host}/db:1`)).rejects.toThrow('--offline');
    await expect(downloader({ allowedHosts: [] })(`git::http://${silent.host}/db`)).rejects.toThrow(
      'CROSSCHECK_REGISTRIES',
    );
    expect(silent.requests).toEqual([]);
    const download = downloader({ patienceMs: 200 });
    for (const name of ['one', 'two', 'three'])
      await expect(download(`oci://${silent.host}/${name}:1`)).rejects.toThrow('cannot be reached');
    expect(silent.requests.length).toBeLessThan(2);
  });
});

describe('a git source', () => {
  it('is read at its tag', async () => {
    const space = workspace({ 'db/main.k': 'a = 1' });
    space.commit();
    space.git('tag', 'v1');
    space.write({ 'db/main.k': 'a = 2' });
    space.commit();
    const server = await serve(gitBackend(space.dir));
    const files = await downloader()(`git::http://${server.host}/.git//db?ref=v1`);
    expect(files.get('db/main.k')).toBe('a = 1');
  });

  it('cannot be a folder of this machine', async () => {
    await expect(downloader()(`git::file://${workspace().dir}`)).rejects.toThrow(
      'must be an https:// or ssh:// address',
    );
  });
});

describe('an archive', () => {
  it('gives no link, and no path above its root', async () => {
    const files = await unpack(tarball({ '../../up.k': 'a', './in.k': 'b', 'link.k': { linkpath: 'in.k' } }));
    expect([...files.keys()]).toEqual(['up.k', 'in.k']);
  });

  it('is refused when it is no archive, or unpacks past the limit', async () => {
    await expect(unpack(Buffer.from('not an archive'))).rejects.toThrow('cannot be read');
    await expect(unpack(gzipSync(Buffer.alloc(MAX_UNPACKED_BYTES + 1), { level: 1 }))).rejects.toThrow(
      'more than 256 MB',
    );
  });
});
