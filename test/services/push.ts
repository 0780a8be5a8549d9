import { hash } from 'node:crypto';
import { expect } from 'vitest';
import { tarball } from '../support/sources.ts';

export const login = Buffer.from('me:hunter2').toString('base64');

export async function push(host, repository, tag, layers, config = {}) {
  const send = async (method, url, body?, type = 'application/octet-stream') => {
    const response = await fetch(url, {
      method,
      body,
      headers: { authorization: `Basic ${login}`, 'content-type': type },
    });
    expect(response.ok, await response.text()).toBe(true);
    return response;
  };
  const upload = async (content, mediaType, annotations?) => {
    const digest = `sha256:${hash('sha256', content)}`;
    const started = await send('POST', `http://${host}/v2/${repository}/blobs/uploads/`);
    await send('PUT', `${started.headers.get('location')}&digest=${digest}`, content);
    return { mediaType, digest, size: content.length, annotations };
  };
  const mediaType = 'application/vnd.oci.image.manifest.v1+json';
  const manifest = {
    schemaVersion: 2,
    mediaType,
    config: await upload(Buffer.from(JSON.stringify(config)), 'application/vnd.oci.image.config.v1+json'),
    layers: await Promise.all(
      layers.map(([files, annotations]) =>
        upload(tarball(files), 'application/vnd.oci.image.layer.v1.tar+gzip', annotations),
      ),
    ),
  };
  await send('PUT', `http://${host}/v2/${repository}/manifests/${tag}`, JSON.stringify(manifest), mediaType);
}
