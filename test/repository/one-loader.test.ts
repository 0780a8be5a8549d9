import fc from 'fast-check';
import { afterAll, expect, it } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { contextOf, Side } from '../../src/check/case/run/side.ts';
import { planCheck } from '../../src/check/plan.ts';
import { defaultFunctionSettings } from '../../src/engine/pipeline/function-settings.ts';
import { defaultLimits } from '../../src/sandbox/limits.ts';
import { Sandbox } from '../../src/sandbox/sandbox.ts';
import { checkFiles } from '../support/check.ts';
import { workspace } from '../support/cli.ts';
import {
  bundleOf,
  composition,
  environmentStep,
  managed,
  observed,
  templateStep,
  xr,
  xrd,
} from '../support/manifests.ts';
import { renderFiles } from '../support/render.ts';

const settings = defaultFunctionSettings;
const sandbox = new Sandbox({ ...defaultLimits, size: 1 });
afterAll(() => sandbox.close());

const environment = (version, region) => ({
  apiVersion: `apiextensions.crossplane.io/${version}`,
  kind: 'EnvironmentConfig',
  metadata: { name: 'defaults' },
  data: { region },
});
const selectEnvironment = environmentStep('defaults');
const TEMPLATE = templateStep(
  managed('db', {
    region: '{{ (index .context `apiextensions.crossplane.io/environment`).region }}',
    size: '{{ $xr.spec.size }}',
    tier: '{{ .context.tier | default `none` }}',
  }),
);
const { inline, ...templateType } = TEMPLATE.input;
const PLACES = {
  inline: TEMPLATE,
  folder: { ...TEMPLATE, input: { ...templateType, source: 'FileSystem', fileSystem: { dirPath: '/code' } } },
  pasted: { ...TEMPLATE, input: { ...TEMPLATE.input, inline: { template: '$CODE' } } },
};

const repositories = fc
  .record({
    versions: fc.array(fc.constantFrom('v1alpha1', 'v1beta1'), { minLength: 1, maxLength: 2 }),
    place: fc.constantFrom(...Object.keys(PLACES)),
    isClaim: fc.boolean(),
    isObserved: fc.boolean(),
    context: fc.constantFrom({}, { tier: 'gold' }),
  })
  .map(({ versions, place, isClaim, isObserved, context }) => ({
    'xr.yaml': isClaim ? xr({}, { namespace: 'sales' }, 'App') : xr(),
    'xrd.yaml': xrd({
      spec: { properties: { size: { type: 'string', default: 'small' } } },
      claimNames: { kind: 'App', plural: 'apps' },
    }),
    'composition.yaml': composition([selectEnvironment, PLACES[place]]),
    'code/db.tmpl': inline.template,
    'required.yaml': versions.map((version, index) => environment(version, `region-${index}`)),
    'observed.yaml': isObserved ? observed('db') : undefined,
    'crosscheck.yaml': { context, paste: [{ placeholder: '$CODE', file: 'code/db.tmpl' }] },
  }));

async function fromCommand(files) {
  const flags = ['--xrd=xrd.yaml', '-e', 'required.yaml', ...(files['observed.yaml'] ? ['-o', 'observed.yaml'] : [])];
  const { stdout } = await workspace(files).crosscheck('render', 'xr.yaml', 'composition.yaml', ...flags);
  return { db: parseAllDocuments(stdout)[1]?.toJS() };
}

async function fromService(files) {
  const { output } = await sandbox.run('render', { bundle: bundleOf(files), options: {}, settings });
  return JSON.parse(output).result?.resources;
}

async function fromCheck(files) {
  const plan = await planCheck({ head: bundleOf(files), settings });
  const [pair] = plan.pairs;
  const { settlement } = await new Side(contextOf(plan, pair), plan.head, pair.head).alone();
  return settlement.passes[0].reconciliation.result.resources;
}

it("the command, the service and a check's first pass compose the same", async () => {
  await fc.assert(
    fc.asyncProperty(repositories, async (files) => {
      const expected = await fromCheck(files);
      expect(expected.db.spec.forProvider).toMatchObject({ region: `region-${files['required.yaml'].length - 1}` });
      expect(await Promise.all([fromCommand(files), fromService(files)])).toEqual([expected, expected]);
    }),
    { seed: 14, numRuns: 12, endOnFailure: true },
  );
});

const plain = {
  'xr.yaml': xr({ size: 'large' }),
  'composition.yaml': composition([selectEnvironment, TEMPLATE]),
  'required.yaml': environment('v1alpha1', 'eu'),
};

it('an xprin test finds an EnvironmentConfig as they do', async () => {
  const inputs = { xr: 'xr.yaml', composition: 'composition.yaml', 'extra-resources': 'required.yaml' };
  const { summary } = await checkFiles({ ...plain, 'xprin.yaml': { tests: [{ name: 'renders', inputs }] } });
  expect(summary).toContain('xprin tests: 1 passed.');
});

it("the service's render gives an XR only its own observed resources, and leaves out what is no input", async () => {
  const labels = { 'crossplane.io/composite': 'blog' };
  const files = {
    ...plain,
    'blog.yaml': [xr({}, { name: 'blog' }), observed('db', { metadata: { labels } })],
    'chart/Chart.yaml': { name: 'chart' },
    'chart/templates/app.yaml': '{{ if .Values.on }}: [',
  };
  const nameFor = async (wanted) => (await renderFiles(files, { xr: wanted })).result.resources.db.metadata.name;
  expect(await nameFor('XApp/blog')).toBe('live-db');
  expect(await nameFor('XApp/shop')).toMatch(/^shop-/);
});

it("the service's render takes an XR with conditions, unless the bundle also has the one that it came from", async () => {
  const rendered = { ...xr({ size: 'old' }), status: { conditions: [{ type: 'Ready', status: 'True' }] } };
  const sizeOf = async (files) => (await renderFiles(files)).result.resources.db.spec.forProvider.size;
  expect(await sizeOf({ ...plain, 'xr.yaml': rendered })).toBe('old');
  expect(await sizeOf({ ...plain, 'output.yaml': rendered })).toBe('large');
});

it('the command takes the output of an earlier render as observed, and ignores the XR in it', async () => {
  const space = workspace(plain);
  const args = ['render', 'xr.yaml', 'composition.yaml', '-e', 'required.yaml'];
  const first = await space.crosscheck(...args);
  space.write({ 'output.yaml': first.stdout });
  const second = await space.crosscheck(...args, '-o', 'output.yaml');
  expect([second.code, parseAllDocuments(second.stdout).length]).toEqual([0, 2]);
});
