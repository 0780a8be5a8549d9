import { fromRoot, isWithin } from '../../functions/sources.ts';
import { isList, isObject, type Json, type JsonObject, listAt, stringAt } from '../../manifests/json.ts';
import { apiVersionOf, groupOf, nameOf, namespaceOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import { folderOf } from '../nearest.ts';
import { chainsawFiles } from './chainsaw.ts';

const BINDING = /^\(.*\$\w.*\)$/s;
const PLACEHOLDER = /\$[A-Z_]|\{\{/;
/** Flux fills these in as it applies a file, so by themselves they do not make an XR any less real. */
const BRACED_VARIABLE = /\$\{/;
const TEMPLATE_FILE = /(^|[/._-])(tmpl|tpl|template)\.(ya?ml|json)$/i;

/** Tells the documents that look like an XR or its resources, but that no cluster gets as written, by giving the reason. */
export function samplesAmong(manifests: readonly Manifest[]): (manifest: Manifest) => string | undefined {
  const isApplied = chainsawFiles(manifests, ['apply', 'create', 'update', 'delete']);
  const policySamples = new Set(manifests.flatMap(policySamplesOf));
  return ({ file, object }) => {
    const names = [nameOf(object), namespaceOf(object)];
    if (names.some((name) => BINDING.test(name)) || (isApplied(file) && hasBinding(object)))
      return 'a Chainsaw input with bindings';
    if (names.some((name) => PLACEHOLDER.test(name) || (BRACED_VARIABLE.test(name) && TEMPLATE_FILE.test(file))))
      return 'a template, with a placeholder in its name';
    return policySamples.has(file) ? "a sample for a policy's tests" : undefined;
  };
}

function hasBinding(value: Json): boolean {
  if (typeof value === 'string') return BINDING.test(value);
  return (isList(value) || isObject(value)) && Object.values(value).some(hasBinding);
}

/** A policy's tests may also be run on real XRs, so only files in the test's own folder count, and never at the root. */
function policySamplesOf({ file, object }: Manifest): string[] {
  const folder = folderOf(file);
  if (folder === '') return [];
  return filesTestedBy(object)
    .flatMap((name) => (typeof name === 'string' ? fromRoot(folder, name) : []))
    .filter((sample) => isWithin(folder, sample));
}

function filesTestedBy(test: JsonObject): readonly Json[] {
  switch (groupOf(apiVersionOf(test))) {
    case 'cli.kyverno.io':
      return listAt(test, 'resources');
    case 'test.gatekeeper.sh':
      return listAt(test, 'tests')
        .flatMap((entry) => listAt(entry, 'cases'))
        .flatMap((entry) => [stringAt(entry, 'object'), ...listAt(entry, 'inventory')]);
    default:
      return [];
  }
}
