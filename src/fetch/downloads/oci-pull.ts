import { GoError } from '../../languages/go/errors.ts';
import { compareVersions, parseVersion } from '../../languages/go/semver.ts';
import { fitsConstraint } from '../../languages/go/semver-constraint.ts';
import { type Json, listAt, objectAt, stringAt } from '../../manifests/json.ts';
import { PACKAGE_FILE } from '../../repository/downloads.ts';
import type { Bundle } from '../../support/bundle.ts';
import { unpack } from './archive.ts';
import { isDigest, isTag } from './oci-reference.ts';
import { NotFoundError, type RegistryClient } from './registry.ts';

/** A version that is taken never to change. */
export const isExact = (version: string): boolean =>
  isDigest(version) || /^v?\d+\.\d+\.\d+([-+][\w.-]+)?$/.test(version);

/** A KCL module is one archive. With no version, it is the newest release. */
export async function pullModule(client: RegistryClient, version: string): Promise<Bundle> {
  if (version !== '' && !isTag(version) && !isDigest(version)) throw new Error(`"${version}" is no tag`);
  const [layer] = listAt(await client.manifest(version || ((await newest(client, '*')) ?? 'latest')), 'layers');
  if (layer === undefined) throw new Error('it has no content');
  return unpack(await client.blob(layer));
}

/** Only the layer with a package's definitions is fetched, where that is marked, and never its controller. */
export async function pullPackage(client: RegistryClient, version: string): Promise<Bundle> {
  const layers = listAt(await packageManifest(client, version || 'latest'), 'layers');
  const base = layers.find((layer) => stringAt(layer, 'annotations', 'io.crossplane.xpkg') === 'base');
  for (const layer of base === undefined ? layers.toReversed() : [base]) {
    const text = (await unpack(await client.blob(layer))).get(PACKAGE_FILE);
    if (text !== undefined) return new Map([[PACKAGE_FILE, text]]);
  }
  throw new Error(`it is no Crossplane package, as it has no ${PACKAGE_FILE}`);
}

/** Only what describes an image. Its layers are not text, and are fetched when it is to be run. */
export async function describeImage(client: RegistryClient, version: string): Promise<Bundle> {
  const manifest = await packageManifest(client, version || 'latest');
  const config = await client.blob(objectAt(manifest, 'config') ?? {});
  return new Map([
    ['manifest', JSON.stringify(manifest)],
    ['config', config.toString()],
  ]);
}

/** A version such as `v2` is a tag if the registry has it, and otherwise a range. */
async function packageManifest(client: RegistryClient, version: string): Promise<Json> {
  try {
    if (isTag(version) || isDigest(version)) return await client.manifest(version);
  } catch (error) {
    if (!(error instanceof NotFoundError) || isExact(version)) throw error;
  }
  const tag = await newest(client, version);
  if (tag === undefined) throw new Error(`none of its versions fits "${version}"`);
  return client.manifest(tag);
}

async function newest(client: RegistryClient, range: string): Promise<string | undefined> {
  const fits = (tag: string): boolean => {
    try {
      return fitsConstraint(range, tag);
    } catch (error) {
      if (error instanceof GoError) return false;
      throw error;
    }
  };
  return (await client.tags())
    .filter(fits)
    .sort((left, right) => compareVersions(parseVersion(left), parseVersion(right)))
    .at(-1);
}
