import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { dockerCredentials } from '../../fetch/downloads/docker-credentials.ts';
import { createDownloader } from '../../fetch/downloads/downloader.ts';
import { Network } from '../../fetch/downloads/network.ts';
import { parseOciReference } from '../../fetch/downloads/oci-reference.ts';
import { ARCHITECTURE, RegistryClient } from '../../fetch/downloads/registry.ts';
import { type Json, listAt, stringAt } from '../../manifests/json.ts';
import { messageOf } from '../../support/errors.ts';
import { remembered } from '../../support/remembered.ts';
import { ImageFiles } from './image-layers.ts';
import { type Runnable, SOCKET_FOLDER, SYSTEM_PATH, type Workshop } from './workshop.ts';

/** These are mounted, and must not be links of the image's choosing. */
const NOT_FROM_IMAGE = new Set(['/proc', '/sys', '/dev', '/tmp', SOCKET_FOLDER]);

const downloaders = new WeakMap<Workshop, ReturnType<typeof createDownloader>>();

export async function prepareImage(image: string, workshop: Workshop): Promise<Runnable> {
  const download = remembered(downloaders, workshop, ({ options }) => createDownloader(options));
  const described = await download({ kind: 'image', source: image }).catch(notPulled);
  const [manifest, config] = ['manifest', 'config'].map((name) => JSON.parse(described.get(name) ?? '{}') as Json);
  const texts = (name: string): string[] => listAt(config, 'config', name).filter((entry) => typeof entry === 'string');
  const architecture = stringAt(config, 'architecture') || ARCHITECTURE;
  if (architecture !== ARCHITECTURE)
    throw new Error(`is built for ${architecture}, and this machine is ${ARCHITECTURE}`);
  // As in `crossplane render`, flags take the place of the image's own arguments.
  const command = texts('Entrypoint').length > 0 ? texts('Entrypoint') : texts('Cmd');
  if (command.length === 0) throw new Error('has no entry point');
  const variables = texts('Env').map((pair) => [pair.replace(/=.*/s, ''), pair.replace(/^[^=]*=?/, '')] as const);
  const layers = listAt(manifest, 'layers');
  const digests = layers.map((layer) => stringAt(layer, 'digest'));
  return {
    id: JSON.stringify([stringAt(manifest, 'config', 'digest'), digests]),
    sdk: 'other',
    async launch() {
      // With the repository's name, so that naming the digests of a private image does not give its files.
      const { registry, repository } = parseOciReference(image);
      const key = [registry.host, repository, digests];
      const { folder } = await workshop.shelf
        .get('images', key, (root) => pull(image, layers, root, workshop))
        .catch(notPulled);
      const names = (await readdir(folder)).filter((name) => !NOT_FROM_IMAGE.has(`/${name}`));
      return {
        command,
        cwd: stringAt(config, 'config', 'WorkingDir') || '/',
        env: { PATH: SYSTEM_PATH, ...Object.fromEntries(variables), PYTHONHASHSEED: '0' },
        base: names.map((name) => ({ from: path.join(folder, name), to: `/${name}` })),
        mounts: [],
      };
    },
  };
}

async function pull(image: string, layers: readonly Json[], root: string, { options }: Workshop): Promise<void> {
  if (options.offline) throw new Error('--offline uses only the cache, which does not have it');
  const logins = (host: string): ReturnType<typeof dockerCredentials> => dockerCredentials(options.dockerConfig, host);
  const client = new RegistryClient(parseOciReference(image), new Network(options), logins);
  const files = new ImageFiles();
  for (const layer of layers) await files.add(await client.blob(layer));
  await files.write(root);
}

function notPulled(error: unknown): never {
  throw new Error(`cannot be pulled: ${messageOf(error)}`, { cause: error });
}
