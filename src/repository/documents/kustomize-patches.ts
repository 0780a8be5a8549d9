import { join } from 'node:path/posix';
import { type Json, type JsonObject, listAt, objectAt, stringAt } from '../../manifests/json.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import { folderOf } from '../nearest.ts';

/** It is in a `file` of its own, or else `inline`. With no `target`, its own kind and name say what it patches. */
export interface KustomizePatch {
  readonly file: string | undefined;
  readonly inline: string;
  readonly target: JsonObject | undefined;
}

export function kustomizePatchesOf({ file, object }: Manifest): KustomizePatch[] {
  if (!/(^|\/)kustomization\.ya?ml$/.test(file)) return [];
  const asEntry = (patch: Json): Json =>
    typeof patch === 'string' ? { [patch.includes('\n') ? 'patch' : 'path']: patch } : patch;
  return ['patches', 'patchesJson6902', 'patchesStrategicMerge']
    .flatMap((field) => listAt(object, field).map(asEntry))
    .map((entry) => ({
      file: stringAt(entry, 'path') === '' ? undefined : join(folderOf(file), stringAt(entry, 'path')),
      inline: stringAt(entry, 'patch'),
      target: objectAt(entry, 'target'),
    }));
}
