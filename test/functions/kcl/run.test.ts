import { describe, expect, it } from 'vitest';
import { run } from '../../../src/functions/kcl/run.ts';
import { UnsupportedError } from '../../../src/support/errors.ts';
import { callBuiltin } from '../../support/functions.ts';

const type = { apiVersion: 'example.org/v1', kind: 'XApp' };
const xr = { ...type, metadata: { name: 'shop' }, spec: { size: 2 } };
const KEY = '"krm.kcl.dev/composition-resource-name"';

function call(source, { spec = {}, files = {}, ...request } = {}) {
  const observed = { composite: { resource: xr }, ...request.observed };
  return callBuiltin('function-kcl', { ...request, observed, input: { spec: { source, ...spec } } }, { files });
}
const respond = async (source, options = {}) => (await call(source, options)).response;
const resourcesOf = async (source, options = {}) => (await respond(source, options)).desired.resources;
const fatalOf = async (source, options = {}) => (await respond(source, options)).results.at(-1).message;
const meta = (kind, body) => `{apiVersion = "meta.krm.kcl.dev/v1alpha1", kind = "${kind}", ${body}}`;

describe('the program', () => {
  it('sees the request and the input as options', async () => {
    const resources = await resourcesOf('{metadata.name = "a", seen = option("params") | {flag = option("flag")}}', {
      spec: { params: { mine: 1, oxr: 'loses' }, config: { arguments: ['flag=[1]'] } },
      observed: { resources: { db: { resource: { kind: 'DB' }, connectionDetails: { user: 'YQ==' } } } },
      desired: { resources: { db: { resource: { kind: 'DB' }, ready: 'READY_TRUE' } } },
      context: { stage: 'dev' },
      requiredResources: { found: { items: [{ resource: { kind: 'X' } }] }, none: {} },
    });
    expect(resources.a.resource.seen).toEqual({
      mine: 1,
      flag: [1],
      oxr: xr,
      dxr: type,
      ocds: { db: { Resource: { kind: 'DB' }, ConnectionDetails: { user: 'YQ==' } } },
      dcds: { db: { Resource: { kind: 'DB' }, Ready: 'True' } },
      ctx: { stage: 'dev' },
      extraResources: {},
      requiredResources: { found: [{ Resource: { kind: 'X' } }], none: [] },
    });
  });

  it('fails at its own line', async () => {
    const { response, notes } = await call('items = []\nassert option("params").oxr.spec.size > 2, "too small"');
    expect(response.results[0].message).toBe(
      'failed to run kcl function pipelines: EvaluationError: too small (prog.k:2:8)',
    );
    expect(notes).toEqual([
      { kind: 'failure', origin: { path: ['spec', 'source'], position: { line: 2, column: 8 } } },
    ]);
  });

  it('may be a module among the files, with local dependencies', async () => {
    const files = {
      'app/kcl.mod': '[package]\nname = "app"\n\n[dependencies]\nmy-models = { path = "../models" }\nk8s = "1.31"\n',
      'app/main.k': 'import my_models.v1\nitems = [v1.Bucket {metadata.name = _name}]',
      'app/names.k': '_name = "logs"',
      'models/kcl.mod': '',
      'models/v1/bucket.k': 'schema Bucket:\n    kind: "Bucket"\n    metadata: {str:}',
    };
    expect(await resourcesOf('./app', { files })).toEqual({
      logs: { resource: { kind: 'Bucket', metadata: { name: 'logs' } } },
    });
    const { notes } = await call('./app', { files: { ...files, 'app/names.k': '\n_name = oops' } });
    expect(notes[0].origin).toEqual({ file: 'app/names.k', position: { line: 2, column: 9 } });
  });

  it.each([
    [{ source: 'oci://registry.example.org/app' }],
    [{ source: 'git::https://example.org/app' }],
    [{ source: './absent' }],
    [{ source: 'import k8s.api', dependencies: 'k8s = "1.31"' }],
    [{ source: 'import k8s.api', dependencies: 'app = "1.0"' }],
    [{ source: 'items = []', config: { overrides: ['a=1'] } }],
  ])('is not guessed at when it needs %j', (spec) => {
    const notes = [];
    const host = { files: new Map(), env: {}, args: [], seed: '', now: 0, note: (note) => notes.push(note) };
    expect(() => run({ input: { spec } }, host)).toThrow(UnsupportedError);
    expect(notes.at(-1)).toMatchObject({ kind: 'failure', origin: { path: ['spec', 'source'] } });
  });
});

describe('the Default target', () => {
  it("keys resources, sets readiness and merges the XR's status", async () => {
    const { desired } = await respond(
      `items = [
        {kind = "A", metadata.annotations = {${KEY} = "first", "krm.kcl.dev/ready" = "True"}}
        {kind = "B", metadata = {name = "second", annotations = {}}}
        {**option("params").dxr, spec.ignored = 1, status.db.port = 1}
]`,
      { desired: { composite: { resource: { status: { db: { host: 'h' } } }, ready: 'READY_TRUE' } } },
    );
    expect(desired).toEqual({
      composite: { resource: { ...type, status: { db: { host: 'h', port: 1 } } } },
      resources: {
        first: { resource: { kind: 'A', metadata: { annotations: {} } }, ready: 'READY_TRUE' },
        second: { resource: { kind: 'B', metadata: { name: 'second' } } },
      },
    });
  });

  it('drops the final line break of the last value of every item but the last', async () => {
    const { a, b } = await resourcesOf(
      'items = [{metadata.name = n, data = {x = "1\\n", y = "2\\n"}} for n in ["a", "b"]]',
    );
    expect([a.resource.data, b.resource.data]).toEqual([
      { x: '1\n', y: '2' },
      { x: '1\n', y: '2\n' },
    ]);
  });

  it('carries out the meta kinds', async () => {
    const items = [
      meta('CompositeConnectionDetails', 'data = {good = "YQ==", bad = "abcd-x"}'),
      meta('ExtraResources', 'requirements.a = {kind = "A", matchLabels.x = "y", matchNamespace = "n"}'),
      meta('RequiredResources', 'requirements.b = {kind = "B", name = "b"}'),
      meta('Conditions', 'conditions = [{condition = {type = "Up", status = s}} for s in ["True", "False"]]'),
      meta('Events', 'events = [{target = "CompositeAndClaim", event = {type = "Warning", message = "m"}}]'),
      meta('Context', 'data.env.b = 2'),
    ];
    expect(await respond(`items = [${items.join(', ')}]`, { context: { env: { a: 1 } } })).toEqual({
      meta: { ttl: '60s' },
      desired: { composite: { resource: type, connectionDetails: { good: 'YQ==', bad: 'abcd' } } },
      requirements: {
        extraResources: { a: { kind: 'A', matchLabels: { labels: { x: 'y' } }, namespace: 'n' } },
        resources: { b: { kind: 'B', matchName: 'b' } },
      },
      conditions: [{ type: 'Up', status: 'STATUS_CONDITION_TRUE', target: 'TARGET_COMPOSITE' }],
      results: [{ severity: 'SEVERITY_WARNING', message: 'm', target: 'TARGET_COMPOSITE_AND_CLAIM' }],
      context: { env: { a: 1, b: 2 } },
    });
  });

  it.each([
    ['', 'spec.source: Required value'],
    [
      'items = [{kind = "A", metadata.name = "a"}] * 2',
      'multiple composed resources with name "a" returned: A/a and A/a',
    ],
    ['items = [{metadata.annotations = {"krm.kcl.dev/ready" = "yes"}}]', 'must be True, False, or Unspecified'],
    ['items = [[{}]]', 'expected MappingNode but got SequenceNode'],
    [`items = [${meta('Other', '')}]`, 'invalid kind "Other"'],
    [`items = [${meta('Conditions', 'conditions = [{condition.type = "Ready"}]')}]`, 'reserved Crossplane Condition'],
  ])('refuses %j', async (source, reason) => {
    expect(await fatalOf(source)).toContain(reason);
  });
});

describe('the other targets', () => {
  const db = { kind: 'DB', metadata: { name: 'real-name' }, spec: { zones: ['a', 'b'] } };
  const desired = { resources: { db: { resource: db, ready: 'READY_TRUE' } } };
  const patch =
    'items = [{kind = "No", metadata = {name = "db", labels = {"a.b/c" = "d"}}, spec = {zones = ["z"], "x.y" = 1, empty = {}}}]';
  const patched = {
    kind: 'DB',
    metadata: { name: 'real-name', labels: { 'a.b/c': 'd' } },
    spec: { zones: ['z', 'b'], x: { y: 1 } },
  };

  it('PatchDesired patches leaf by leaf, by key', async () => {
    expect(await resourcesOf(patch, { spec: { target: 'PatchDesired' }, desired })).toEqual({
      db: { resource: patched, ready: 'READY_TRUE' },
    });
  });

  it("PatchDesired does not match on a resource's own name", async () => {
    const message = await fatalOf('items = [{metadata.name = "real-name"}]', {
      spec: { target: 'PatchDesired' },
      desired,
    });
    expect(message).toMatch(/failed to match all resources, found 0 \/ 1 patches$/);
  });

  it('PatchResources patches its own bases', async () => {
    const spec = { target: 'PatchResources', resources: [{ name: 'db', base: db }] };
    expect(await resourcesOf(patch, { spec })).toEqual({ db: { resource: patched } });
  });

  it('Resources replaces top-level fields, and forgets readiness', async () => {
    expect(await resourcesOf('metadata = {name = "db"}', { spec: { target: 'Resources' }, desired })).toEqual({
      db: { resource: { ...db, metadata: { name: 'db' } } },
    });
  });

  it('XR patches any field of the XR', async () => {
    const response = await respond('{metadata.name = "n", spec.a = [1]}', { spec: { target: 'XR' } });
    expect(response.desired.composite.resource).toEqual({ ...type, metadata: { name: 'n' }, spec: { a: [1] } });
  });
});

describe('a pinned release', () => {
  const pinnedTo = async (pinned, source) =>
    (
      await callBuiltin(
        'function-kcl',
        { observed: { composite: { resource: xr } }, input: { spec: { source } } },
        { pinned },
      )
    ).response;

  it.each([
    ['v0.12.2', '\n  a\n  '],
    ['v0.12.3', 'a\n'],
    ['latest', 'a\n'],
  ])('%s decides whether a long string keeps its indentation', async (pinned, text) => {
    const { desired } = await pinnedTo(pinned, '{metadata.name = "a", text = """\n  a\n  """}');
    expect(desired.resources.a.resource.text).toBe(text);
  });

  it.each([
    ['v0.9.3', undefined],
    ['v0.10.4', 2],
    ['v0.11.3', undefined],
  ])('%s decides whether the last of two resources with one name wins', async (pinned, winner) => {
    const { desired } = await pinnedTo(pinned, 'items = [{metadata.name = "a", size = n} for n in [1, 2]]');
    expect(desired?.resources?.a.resource.size).toBe(winner);
  });
});
