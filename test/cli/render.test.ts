import { execFileSync } from 'node:child_process';
import { to } from '@crossplane-org/function-sdk-typescript';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { workspace } from '../support/cli.ts';
import { startFunctionServer } from '../support/function-server.ts';
import {
  autoReady,
  composition,
  emit,
  functionManifest,
  observed,
  templateStep,
  xr,
  xrd,
} from '../support/manifests.ts';

const configMap = (data = {}) =>
  emit('config', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'config' }, data });
const basics = {
  'xr.yaml': xr({}, { uid: 'u1' }),
  'c.yaml': composition([templateStep(configMap({ on: 'yes' })), autoReady]),
};
const render = (files, ...flags) =>
  workspace({ ...basics, ...files }).crosscheck('render', 'xr.yaml', 'c.yaml', ...flags);
const documentsOf = ({ stdout }) => parseAllDocuments(stdout).map((document) => document.toJS());

describe('crosscheck render', () => {
  it('prints what crossplane render prints', async () => {
    const condition = (type, status, reason, message = '') =>
      `  - lastTransitionTime: "2024-01-01T00:00:00Z"\n${message}    reason: ${reason}\n    status: "${status}"\n    type: ${type}\n`;
    expect(await render({})).toEqual({
      code: 0,
      stderr: '',
      stdout: `---
apiVersion: example.org/v1
kind: XApp
metadata:
  name: shop
spec:
  crossplane:
    resourceRefs:
    - apiVersion: v1
      kind: ConfigMap
      name: config
status:
  conditions:
${condition('Responsive', 'True', 'WatchCircuitClosed')}${condition('Synced', 'True', 'ReconcileSuccess')}${condition('Ready', 'False', 'Creating', "    message: 'Unready resources: config'\n")}---
apiVersion: v1
data:
  "on": "yes"
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: config
  labels:
    crossplane.io/composite: shop
  name: config
  ownerReferences:
  - apiVersion: example.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: XApp
    name: shop
    uid: u1
`,
    });
  });

  it('takes its flags', async () => {
    const files = {
      'xrd.yaml': xrd({ spec: { properties: { size: { type: 'integer', default: 3 } } } }),
      'live/o.yml': observed('config', { apiVersion: 'v1', kind: 'ConfigMap' }),
      'a.json': '{"from": "file"}',
    };
    const flags = [
      '-xrc',
      '--xrd=xrd.yaml',
      '-o',
      'live',
      '--context-files',
      'a=a.json;b=a.json',
      '--context-values',
      'b={"x": 1, "y": "\\;"}',
      '--crossplane-version=v2',
    ];
    const [composite, resource, ...extras] = documentsOf(await render(files, ...flags));
    expect([composite.spec.size, composite.spec.resourceRefs.length, resource.metadata.name]).toEqual([
      3,
      1,
      'live-config',
    ]);
    expect(extras).toMatchObject([
      { kind: 'Result', reason: 'SelectComposition' },
      { kind: 'Context', fields: { a: { from: 'file' }, b: { x: 1, y: ';' } } },
    ]);
  });

  it.each([
    [80, {}, ['--nope'], /unknown option/],
    [80, {}, ['--xrd', 'gone.yaml'], /gone.yaml.*no such file/],
    [80, {}, ['--timeout', 'soon'], /duration/],
    [80, {}, ['--context-values', 'key'], /<key>=<value>/],
    [1, {}, ['-o', 'gone'], /cannot read "gone"/],
    [1, { 'empty/notes.txt': 'x' }, ['-e', 'empty'], /no YAML files found in "empty"/],
    [1, {}, ['xr.yaml'], /not a function: XApp\/shop/],
    [1, {}, ['-a', 'plain'], /invalid function annotation format "plain"/],
    [1, { 'c.yaml': xr() }, [], /not a composition: XApp\/shop/],
    [1, { 'xr.yaml': xr({}, {}, 'XOther') }, [], /compositeTypeRef.kind \(XApp\) does not match XR's kind \(XOther\)/],
    [
      1,
      { 'xr.yaml': xr({ crossplane: { compositionSelector: { matchLabels: { a: 'b' } } } }) },
      [],
      /is missing required label "a"/,
    ],
    [
      1,
      { 'o.yaml': observed('db', { metadata: { ownerReferences: [{ uid: '', controller: true }] } }) },
      ['-o', 'o.yaml'],
      /not controlled by the XR/,
    ],
    [1, { 'xr.yaml': 'kind: [\n' }, [], /at xr.yaml:\d/],
    [
      1,
      { 'c.yaml': composition([templateStep('{{ fail "no \\x1b[2J" }}')]) },
      [],
      /fatal result: .*no \\u001b\[2J.*\n {2}at c.yaml:21/,
    ],
    [
      1,
      { 'c.yaml': composition([templateStep('{{ range until 2000 }}{{ $_ := until 100000 }}{{ end }}')]) },
      ['--timeout=100ms'],
      /longer than --timeout/,
    ],
  ])('exits %i for bad input %#, with nothing on standard output', async (code, files, flags, message) => {
    const outcome = await render(files, ...flags);
    expect(outcome).toEqual({ code, stdout: '', stderr: expect.stringMatching(message) });
    expect(outcome.stderr).not.toMatch(/\.js:\d+/);
  });
});

describe('a Function in development', () => {
  async function developing() {
    const server = await startFunctionServer((request) => ({ ...to(request), context: { remote: true } }));
    onTestFinished(server.stop);
    const annotations = {
      'render.crossplane.io/runtime': 'Development',
      'render.crossplane.io/runtime-development-target': server.endpoint,
    };
    return {
      server,
      files: { 'f.yaml': functionManifest('function-auto-ready', 'example.org/function-auto-ready:v1', annotations) },
    };
  }

  it('is called over gRPC, unless the built-in is asked for', async () => {
    const { server, files } = await developing();
    expect(documentsOf(await render(files, 'f.yaml', '-c')).at(-1).fields).toEqual({ remote: true });
    expect(
      documentsOf(await render(files, 'f.yaml', '-c', '-a', 'render.crossplane.io/runtime=Builtin')).at(-1).fields,
    ).toEqual({});
    expect(server.requests).toHaveLength(1);
  });

  it('can be verified against the built-in', async () => {
    const { files } = await developing();
    expect(await render(files, 'f.yaml', '--verify')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('context.remote: built-in nothing, endpoint true'),
    });
  });
});

it('is built as a program that a link on the PATH can start', () => {
  expect(execFileSync('dist/crosscheck.js', ['render', '--help'], { encoding: 'utf8' })).toContain('Usage:');
});
