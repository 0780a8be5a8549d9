import { join } from 'node:path/posix';
import { type Matcher, nameMatcher } from '../../config/name-matcher.ts';
import { isList, isObject, type Json, stringAt } from '../../manifests/json.ts';
import { apiVersionOf, groupOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import { folderOf } from '../nearest.ts';

export function isChainsaw({ object }: Manifest): boolean {
  return groupOf(apiVersionOf(object)) === 'chainsaw.kyverno.io';
}

/** Tells the files that Chainsaw tests give to any of these operations. */
export function chainsawFiles(manifests: readonly Manifest[], operations: readonly string[]): Matcher {
  const namedIn = (value: Json): string[] => {
    if (isList(value)) return value.flatMap(namedIn);
    if (!isObject(value)) return [];
    const own = operations.map((operation) => stringAt(value, operation, 'file')).filter(Boolean);
    return [...own, ...Object.values(value).flatMap(namedIn)];
  };
  const globs = manifests
    .filter(isChainsaw)
    .flatMap(({ file, object }) => namedIn(object).map((name) => join(folderOf(file), name)));
  const matchers = [...new Set(globs)].map((glob) => nameMatcher(glob));
  return (file) => matchers.some((matches) => matches(file));
}
