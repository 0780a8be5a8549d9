import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { composing, databaseCrd, onceReady } from '../test/support/check.ts';
import {
  autoReady,
  bundleOf,
  composition,
  environmentStep,
  managed,
  observed,
  templateStep,
  xr,
  xrd,
  yaml,
} from '../test/support/manifests.ts';

// Repositories that are large in one way each, to see whether a check grows faster than its job.

type Files = Record<string, unknown>;

export interface Shape {
  readonly size: number;
  readonly sides: (size: number) => { base: Files; head: Files };
}

const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));
const filesOf = (count: number, make: (index: number) => [string, unknown]): Files =>
  Object.fromEntries(times(count, make));
const keysOf = (count: number, value: unknown): Files => filesOf(count, (index) => [`key${index}`, value]);

/** `make` gives a side's files from a number that the change raises. */
function shape(size: number, make: (size: number, version: number) => Files): Shape {
  const side = (count: number, version: number): Files => ({
    'xr.yaml': xr(),
    'composition.yaml': composing(managed('db', { size: version })),
    ...make(count, version),
  });
  return { size, sides: (count) => ({ base: side(count, 1), head: side(count, 2) }) };
}

const template = (version: number, ...pieces: string[]): Files => ({
  'composition.yaml': composing(managed('db', { size: version }), pieces.join('\n')),
});

const environmentConfig = (name: string, data: object): object => ({
  apiVersion: 'apiextensions.crossplane.io/v1beta1',
  kind: 'EnvironmentConfig',
  metadata: { name },
  data,
});

/** About 50 KB, which is the mean of the AWS provider's. */
function crdTemplate(): string {
  const description = 'What the field is for, at the length of a provider.\n'.repeat(4);
  const fields = filesOf(60, (field) => [`field${field}`, { type: 'string', description }]);
  const { spec, ...crd } = databaseCrd({ ...fields, size: { type: 'integer' } }, fields);
  return yaml({ ...crd, metadata: { name: 'NAME' }, spec: { ...spec, names: { kind: 'KIND' } } });
}

export const shapes: Record<string, Shape> = {
  CRDs: shape(2000, (size) => {
    const text = crdTemplate();
    return filesOf(size, (index) => {
      const kind = index === 0 ? 'Database' : `Kind${index}`;
      return [
        `crds/${index}.yaml`,
        text.replace('KIND', kind).replace('NAME', `${kind.toLowerCase()}s.db.example.org`),
      ];
    });
  }),
  'unrelated files': shape(20_000, (size, version) =>
    filesOf(size, (index) => [
      `apps/${index % 100}/${index}.yaml`,
      `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: app-${index}}\ndata: {version: "${version}"}\n`,
    ]),
  ),
  'look-ups of missing fields': shape(6000, (size, version) =>
    template(version, ...times(size, (index) => `# {{ $xr.spec.field${index} }}`)),
  ),
  'look-ups of missing resources': shape(6000, (size, version) =>
    template(
      version,
      ...times(size / 6, (index) => managed(`queue-${index.toString(36)}`)),
      ...times(size, (index) => `# {{ getComposedResource $ "absent-${index}" }}`),
    ),
  ),
  'look-ups on one line': shape(6000, (size, version) =>
    template(version, managed('line', { text: times(size, (index) => `{{ $xr.spec.field${index} }}`).join('') })),
  ),
  'moved KCL files': shape(15_000, (size, version) =>
    filesOf(size, (index) => [`models-${version}/${index}.k`, `value = ${index}\n`]),
  ),
  'edited KCL files': shape(5000, (size, version) =>
    filesOf(size, (index) => [`models/${index}.k`, `value = ${index * 2 + version}\n`]),
  ),
  'Compositions and XRDs': shape(400, (size, version) =>
    filesOf(size, (index) => {
      const kind = `XKind${index}`;
      const steps = [templateStep(managed('db', { size: version })), autoReady];
      return [`apis/${index}/all.yaml`, [xrd({ kind }), composition(steps, { kind }), xr({}, {}, kind)]];
    }),
  ),
  'examples with one name': shape(400, (size, version) =>
    filesOf(size, (index) => [
      `examples/${index}/all.yaml`,
      [xrd(), composing(managed('db', { size: version, index })), xr()],
    ]),
  ),
  EnvironmentConfigs: shape(1000, (size, version) => ({
    'composition.yaml': composition([environmentStep('env-0'), templateStep(managed('db')), autoReady]),
    ...filesOf(size, (index) => [
      `teams/${index}.yaml`,
      [environmentConfig(`env-${index}`, { version }), xr({}, { name: `app-${index}` })],
    ]),
  })),
  'broken files': shape(6000, (size, version) =>
    filesOf(size, (index) => [`${index}.yaml`, `a: [${version}, ${index}`]),
  ),
  'unknown fields': shape(4000, (size, version) => ({
    'crd.yaml': databaseCrd({ size: { type: 'integer' } }),
    'composition.yaml': composing(managed('db', keysOf(size, version))),
  })),
  steps: shape(96, (size, version) => ({
    'composition.yaml': composition(
      times(size, (index) => ({ ...templateStep(managed(`db-${index}`, { size: version })), step: `step-${index}` })),
    ),
  })),
  'keys in one map': shape(20_000, (size, version) => ({
    'xr.yaml': xr({ tags: keysOf(size, `v${version}`) }),
    'composition.yaml': composing(managed('db', { tags: 'TAGS' }).replace('"TAGS"', '{{ toJson $xr.spec.tags }}')),
  })),
  resources: shape(2000, (size, version) => ({
    ...template(version, ...times(size, (index) => managed(`db-${index}`, { size: version }))),
    'observed.yaml': times(size, (index) => observed(`db-${index}`)),
  })),
  'renamed resources': shape(2000, (size, version) =>
    template(version, ...times(size, (index) => managed(`db${version}-${index}`, { index }))),
  ),
  'levels of folders': shape(400, (size) =>
    filesOf(size, (index) => [`${'a/'.repeat(index + 1)}xr.yaml`, xr({}, { name: `app-${index}` })]),
  ),
  'gated resources': shape(40, (size, version) =>
    template(
      version,
      managed('link-0'),
      ...times(size, (index) => onceReady(`link-${index}`, managed(`link-${index + 1}`, { size: version }))),
    ),
  ),
};

/** Writes both sides under a folder, and gives the arguments that check one against the other. */
export function writeShape(dir: string, { sides }: Shape, size: number): string[] {
  for (const [side, files] of Object.entries(sides(size))) {
    for (const [file, text] of bundleOf(files)) {
      mkdirSync(path.dirname(path.join(dir, side, file)), { recursive: true });
      writeFileSync(path.join(dir, side, file), text);
    }
  }
  return ['check', path.join(dir, 'head'), '--base', path.join(dir, 'base'), '--offline', '--format', 'json'];
}
