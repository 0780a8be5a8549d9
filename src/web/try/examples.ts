import type { RenderInput } from '../api/types.ts';

const texts = import.meta.glob<string>(['../../../examples/**/*.yaml', '!**/mended/**'], {
  query: '?raw',
  import: 'default',
  eager: true,
});

interface Example {
  readonly label: string;
  readonly input: RenderInput;
}

/** The manifests of a folder under examples, with the Compositions first. */
function filesOf(folder: string): RenderInput['files'] {
  const prefix = `../../../examples/${folder}/`;
  const isComposition = (path: string): number => Number(path.includes('composition'));
  return Object.fromEntries(
    Object.entries(texts)
      .filter(([path]) => path.startsWith(prefix))
      .toSorted(([left], [right]) => isComposition(right) - isComposition(left))
      .map(([path, text]) => [path.slice(prefix.length), text]),
  );
}

function mistake(folder: string, label: string): Example {
  return { label: `Mistake: ${label}`, input: { files: filesOf(`mistakes/${folder}/broken`) } };
}

export const EXAMPLES: ReadonlyMap<string, Example> = new Map([
  ['bucket', { label: 'A bucket from a Go template', input: { files: filesOf('bucket') } }],
  [
    'database',
    { label: 'A database with an XRD', input: { files: filesOf('platform'), xr: 'XDatabase/checkout/orders' } },
  ],
  ['nested', { label: 'Patches and a nested XR', input: { files: filesOf('nested') } }],
  ['kcl-patch', mistake('kcl-patch-by-name', 'a KCL patch that finds nothing')],
  ['matcher', mistake('matcher-by-name', 'a matcher that never matches')],
  ['list-replaced', mistake('list-replaced', 'a list that every apply replaces')],
  ['first-reconcile', mistake('first-reconcile', 'a first reconcile that fails')],
  ['condition', mistake('condition', 'a condition that is not supported')],
]);
