import { join, normalize } from 'node:path/posix';
import { nameMatcher } from '../../config/name-matcher.ts';
import type { Config } from '../../config/schema.ts';
import { keyOf } from '../../engine/crossplane.ts';
import { isList, isObject, type Json, listAt, stringAt } from '../../manifests/json.ts';
import { apiVersionOf, groupOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import type { Bundle } from '../../support/bundle.ts';
import { folderOf } from '../nearest.ts';
import { kustomizePatchesOf } from './kustomize-patches.ts';
import { templateFolders } from './template-folders.ts';
import { goldenFilesIn, isSuiteFile } from './xprin-suites.ts';

const KUTTL_ASSERTION = /(^|\/)\d+-(assert|errors)[^/]*\.ya?ml$/;
const CHAINSAW_ASSERTION = /(^|\/)[^/]*(assert|error)[^/]*\.ya?ml$/;

export function isHelmTemplate(file: string, bundle: Bundle): boolean {
  return [...file.matchAll(/(?<=^|\/)templates\//g)].some(({ index }) =>
    bundle.has(`${file.slice(0, index)}Chart.yaml`),
  );
}

/** Tells the files that look like manifests but are never applied to a cluster, by giving the reason. */
export function nonInputs(
  manifests: readonly Manifest[],
  bundle: Bundle,
  config: Config,
): (file: string) => string | undefined {
  const isTemplate = templateFolders(manifests, [config]);
  const inGroup = (group: string): Manifest[] =>
    manifests.filter(({ object }) => groupOf(apiVersionOf(object)) === group);
  const chainsaw = inGroup('chainsaw.kyverno.io');
  const chainsawFolders = new Set(chainsaw.map(({ file }) => folderOf(file)));
  const asserted = chainsaw.flatMap(({ file, object }) =>
    assertedFiles(object).map((name) => nameMatcher(beside(file, name))),
  );
  const kuttl = new Set(
    inGroup('kuttl.dev')
      .filter(({ object }) => object.kind === 'TestAssert')
      .map(({ file }) => file),
  );
  const patches = new Set(manifests.flatMap(kustomizePatchesOf).map(({ file }) => file));
  const goldens = goldenFilesIn(bundle);

  return (file) => {
    if (isSuiteFile(file)) return 'an xprin suite, which runs as tests';
    if (goldens.has(file)) return 'the expected output of an xprin test';
    if (isHelmTemplate(file, bundle)) return 'a Helm template';
    if (isTemplate(file)) return "a Composition's template";
    if (KUTTL_ASSERTION.test(file) || kuttl.has(file)) return 'a kuttl assertion';
    if (
      asserted.some((matches) => matches(file)) ||
      (chainsawFolders.has(folderOf(file)) && CHAINSAW_ASSERTION.test(file))
    ) {
      return 'a Chainsaw assertion';
    }
    return patches.has(file) ? 'a Kustomize patch' : undefined;
  };
}

/** Only a render prints an XR with conditions and no resourceVersion. A cluster gives both, and an author neither. */
export function isRenderOutput({ object }: Manifest): boolean {
  return (
    keyOf(object) === '' &&
    listAt(object, 'status', 'conditions').length > 0 &&
    stringAt(object, 'metadata', 'resourceVersion') === ''
  );
}

function beside(file: string, relative: string): string {
  return normalize(join(folderOf(file), relative));
}

function assertedFiles(value: Json): string[] {
  if (isList(value)) return value.flatMap(assertedFiles);
  if (!isObject(value)) return [];
  const own = ['assert', 'error', 'patch'].map((operation) => stringAt(value, operation, 'file')).filter(Boolean);
  return [...own, ...Object.values(value).flatMap(assertedFiles)];
}
