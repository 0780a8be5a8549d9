import { type Json, type JsonObject, listAt, objectAt, stringAt } from '../../manifests/json.ts';
import { groupKindOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import { isProject } from './dependencies.ts';

/** Gives the reference that is pulled in place of the one that is written. */
export type ImageRewrite = (reference: string) => string;

/** As in Crossplane, the longest prefix of any ImageConfig that matches is replaced, once. */
export function imageRewriteOf(manifests: readonly Manifest[]): ImageRewrite {
  const rules = manifests
    .flatMap(({ object }) => imageConfigsIn(object))
    .flatMap((spec) =>
      listAt(spec, 'matchImages').map((match) => ({
        from: stringAt(match, 'prefix'),
        to: stringAt(spec, 'rewriteImage', 'prefix'),
      })),
    )
    .filter(({ from, to }) => from !== '' && to !== '')
    .sort((left, right) => right.from.length - left.from.length);
  return (reference) => {
    const rule = rules.find(({ from }) => reference.startsWith(from));
    return rule ? rule.to + reference.slice(rule.from.length) : reference;
  };
}

/** Crossplane's projects list whole ImageConfigs, and those of `up` only what is in their `spec`. */
function imageConfigsIn(object: JsonObject): Json[] {
  if (groupKindOf(object) === 'ImageConfig.pkg.crossplane.io') return [object.spec ?? {}];
  const listed = isProject(object) ? ['imageConfigs', 'imageConfig'].flatMap((key) => listAt(object, 'spec', key)) : [];
  return listed.map((entry) => objectAt(entry, 'spec') ?? entry);
}
