import { containerOf, podOf } from '../../engine/pipeline/function-catalog.ts';
import { fromRoot, holdsFiles, isWithin, type SourceTree } from '../../functions/sources.ts';
import { type Json, type JsonObject, listAt, objectAt, stringAt } from '../../manifests/json.ts';
import { nameOf } from '../../manifests/kubernetes.ts';
import { locate, type Manifest } from '../../manifests/manifest.ts';
import type { InstalledFunction } from './installed-function.ts';

/** One key of a ConfigMap, as a file in the function's container. */
interface MountedKey {
  readonly configMap: Manifest;
  readonly key: string;
}

/** The names of the ConfigMaps that a runtime config makes volumes of. */
export function mountedConfigMaps(runtimeConfig: JsonObject | undefined): string[] {
  return listAt(podOf(runtimeConfig), 'volumes')
    .flatMap(projectionsOf)
    .map((projection) => stringAt(projection, 'name'));
}

/** The files that ConfigMaps put at a path of the function's container, if there are any. */
export function mountedTree(installed: InstalledFunction, source: string): SourceTree | undefined {
  const mounted = new Map(
    listAt(containerOf(installed.runtimeConfig?.object), 'volumeMounts').flatMap((mount) => keysOf(mount, installed)),
  );
  const files = new Map(
    [...mounted].map(([file, { configMap, key }]) => [file, stringAt(configMap.object, 'data', key)]),
  );
  if (!holdsFiles(files, fromRoot(source))) return undefined;
  return {
    files,
    path: fromRoot(source),
    locate: (file, position) => {
      const entry = mounted.get(file);
      return entry && locate(entry.configMap, ['data', entry.key], position);
    },
  };
}

function projectionsOf(volume: Json | undefined): JsonObject[] {
  return [volume, ...listAt(volume, 'projected', 'sources')]
    .map((source) => objectAt(source, 'configMap'))
    .filter((found) => found !== undefined);
}

function keysOf(mount: Json, { runtimeConfig, configMaps }: InstalledFunction): [string, MountedKey][] {
  const volumes = listAt(podOf(runtimeConfig?.object), 'volumes');
  const subPath = fromRoot(stringAt(mount, 'subPath'));
  return projectionsOf(volumes.find((volume) => stringAt(volume, 'name') === stringAt(mount, 'name'))).flatMap(
    (projection) => {
      const configMap = configMaps.find(({ object }) => nameOf(object) === stringAt(projection, 'name'));
      if (configMap === undefined) return [];
      return itemsOf(projection, configMap)
        .filter(({ file }) => isWithin(subPath, file))
        .map(({ file, key }): [string, MountedKey] => [
          fromRoot(stringAt(mount, 'mountPath'), file.slice(subPath.length)),
          { configMap, key },
        ]);
    },
  );
}

function itemsOf(projection: JsonObject, { object }: Manifest): { key: string; file: string }[] {
  const keys = Object.keys(objectAt(object, 'data') ?? {});
  const items = listAt(projection, 'items').map((item) => ({
    key: stringAt(item, 'key'),
    file: fromRoot(stringAt(item, 'path')),
  }));
  return items.length > 0 ? items.filter(({ key }) => keys.includes(key)) : keys.map((key) => ({ key, file: key }));
}
