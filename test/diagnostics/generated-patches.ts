import fc from 'fast-check';
import { composition, functionManifest, observed, xr } from '../support/manifests.ts';
import { database, patchStep } from './support.ts';

const fields = { size: 'large', tags: { a: 'b', 'x.io/y': 'z' }, others: { c: 'd' }, list: ['a', 'b'], few: ['b'] };

const pathsIn = (section) =>
  fc
    .constantFrom(...Object.keys(fields), 'absent', 'tags.a', 'tags.x.io/y', 'tags[x.io/y]', 'list[0]', 'list[2]')
    .map((path) => `${section}.${path}`);
const rarely = (usual, rare) => fc.oneof({ arbitrary: usual, weight: 12 }, { arbitrary: rare, weight: 1 });

const policies = fc.record(
  {
    fromFieldPath: rarely(fc.constant('Optional'), fc.constant('Required')),
    toFieldPath: fc.constantFrom('Replace', 'MergeObjects', 'ForceMergeObjects', 'MergeObjectsAppendArrays'),
  },
  { requiredKeys: [] },
);

const oddTargets = fc.constantFrom('spec', 'kind', 'spec.list[*]', '[*].size', 'spec..size', 'metadata.labels.a');

function patchesOf(direction, sources, usualTargets) {
  const shared = { toFieldPath: rarely(usualTargets, oddTargets), policy: policies };
  const combine = fc.tuple(sources, sources).map((paths) => ({
    strategy: 'string',
    string: { fmt: '%v-%v' },
    variables: paths.map((fromFieldPath) => ({ fromFieldPath })),
  }));
  return rarely(
    fc.record({ type: fc.constant(`${direction}FieldPath`), fromFieldPath: sources, ...shared }),
    fc.record({ type: fc.constant(`Combine${direction}`), combine, ...shared }),
  );
}

const patches = fc.oneof(
  patchesOf('FromComposite', pathsIn('spec'), pathsIn('spec')),
  patchesOf('ToComposite', pathsIn('status'), rarely(pathsIn('status'), pathsIn('spec'))),
  patchesOf('ToEnvironment', pathsIn('status'), pathsIn('spec')),
  patchesOf('FromEnvironment', pathsIn('spec'), pathsIn('spec')),
);

const templates = fc.array(
  fc.record({
    name: fc.constantFrom('one', 'two', 'three'),
    base: fc.subarray(Object.entries(fields)).map((some) => ({ ...database, spec: Object.fromEntries(some) })),
    patches: fc.array(patches, { maxLength: 4 }),
  }),
  { minLength: 1, maxLength: 2 },
);

const pipelineOf = (steps) => composition(steps.map((each, index) => ({ ...patchStep(each), step: `step-${index}` })));

const compositions = {
  stock: (steps) => [pipelineOf(steps)],
  early: (steps) => [
    pipelineOf(steps),
    functionManifest(
      'function-patch-and-transform',
      'xpkg.crossplane.io/crossplane-contrib/function-patch-and-transform:v0.2.1',
    ),
  ],
  native: ([resources]) => [composition(undefined, { mode: 'Resources', resources })],
};

/** The files of a render of few patches over few fields, so that they often meet, and each mistake often stands alone. */
export const patchedFiles = fc
  .tuple(
    fc.constantFrom(...Object.values(compositions)),
    fc.array(templates, { minLength: 1, maxLength: 2 }),
    fc.subarray(['one', 'two', 'three']),
  )
  .map(([documentsOf, steps, existing]) => ({
    'xr.yaml': xr(fields),
    'composition.yaml': documentsOf(steps),
    'observed.yaml': existing.map((key) => observed(key, { status: fields })),
  }));
