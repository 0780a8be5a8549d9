import type { Config } from '../../config/schema.ts';
import { keyOf } from '../../engine/crossplane.ts';
import { listAt, stringAt } from '../../manifests/json.ts';
import { apiVersionOf, groupOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import type { Bundle } from '../../support/bundle.ts';
import { folderOf } from '../nearest.ts';
import { chainsawFiles, isChainsaw } from './chainsaw.ts';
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
  const chainsawFolders = new Set(manifests.filter(isChainsaw).map(({ file }) => folderOf(file)));
  const isAsserted = chainsawFiles(manifests, ['assert', 'error', 'patch']);
  const kuttl = new Set(
    manifests
      .filter(({ object }) => groupOf(apiVersionOf(object)) === 'kuttl.dev' && object.kind === 'TestAssert')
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
    if (isAsserted(file) || (chainsawFolders.has(folderOf(file)) && CHAINSAW_ASSERTION.test(file))) {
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
