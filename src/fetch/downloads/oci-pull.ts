import { type Json, listAt, objectAt, stringAt } from '../../manifests/json.ts';
import { PACKAGE_FILE, SOURCE_VARIABLES } from '../../repository/downloads.ts';
import { isRelease, newestThatFits } from '../../repository/packages/versions.ts';
import type { Bundle } from '../../support/bundle.ts';
import { unpack } from './archive.ts';
import { isDigest, isTag } from './oci-reference.ts';
import { NotFoundError, type RegistryClient } from './registry.ts';

/** A version that is taken never to change. */
export const isExact = (version: string): boolean => isDigest(version) || isRelease(version);

/** A KCL module is one archive. With no version, it is the newest release. */
export async function pullModule(client: RegistryClient, version: string): Promise<Bundle> {
  if (version !== '' && !isTag(version) && !isDigest(version)) throw new Error(`"${version}" is no tag`);
  const [layer] = listAt(
    await client.manifest(version || (newestThatFits('*', await client.tags()) ?? 'latest')),
    'layers',
  );
  if (layer === undefined) throw new Error('it has no content');
  return unpack(await client.blob(layer));
}

/** Only the layer with a package's definitions is fetched, where that is marked, and never its controller. */
export async function pullPackage(client: RegistryClient, version: string): Promise<Bundle> {
  const { manifest, tag } = await packageManifest(client, version || 'latest');
  const layers = listAt(manifest, 'layers');
  const base = layers.find((layer) => stringAt(layer, 'annotations', 'io.crossplane.xpkg') === 'base');
  for (const layer of base === undefined ? layers.toReversed() : [base]) {
    const text = (await unpack(await client.blob(layer))).get(PACKAGE_FILE);
    if (text !== undefined) return new Map(Object.entries({ [PACKAGE_FILE]: text, ...(tag && { version: tag }) }));
  }
  throw new Error(`it is no Crossplane package, as it has no ${PACKAGE_FILE}`);
}

/** Only what describes an image. Its layers are not text, and are fetched when it is to be run. */
export async function describeImage(client: RegistryClient, version: string): Promise<Bundle> {
  const { manifest } = await packageManifest(client, version || 'latest');
  const config = await client.blob(objectAt(manifest, 'config') ?? {});
  return new Map([
    ['manifest', JSON.stringify(manifest)],
    ['config', config.toString()],
  ]);
}

/** A project's build adds a function's code as one layer, on top of all but those of the package itself. */
export async function pullFunctionCode(client: RegistryClient, version: string): Promise<Bundle> {
  const { manifest } = await packageManifest(client, version || 'latest');
  const config = (await client.blob(objectAt(manifest, 'config') ?? {})).toString();
  const described = new Map([['config', config]]);
  if (!Object.values(SOURCE_VARIABLES).some((entry) => config.includes(JSON.stringify(entry)))) return described;
  for (const layer of listAt(manifest, 'layers').toReversed()) {
    const code = [...(await unpack(await client.blob(layer)))].filter(([file]) => file.startsWith('src/'));
    if (code.length > 0) return new Map([...described, ...code]);
  }
  throw new Error('its image has nothing in /src');
}

/** A version such as `v2` is a tag if the registry has it, and otherwise a range, for which the tag is given too. */
async function packageManifest(client: RegistryClient, version: string): Promise<{ manifest: Json; tag?: string }> {
  try {
    if (isTag(version) || isDigest(version)) return { manifest: await client.manifest(version) };
  } catch (error) {
    if (!(error instanceof NotFoundError) || isExact(version)) throw error;
  }
  // Crossplane passes over a tag such as `v1`, which need not be v1.0.0.
  const tag = newestThatFits(version, (await client.tags()).filter(isRelease));
  if (tag === undefined) throw new Error(`none of its versions fits "${version}"`);
  return { manifest: await client.manifest(tag), tag };
}
