import { patchStep } from '../../diagnostics/support.ts';
import { databaseCrd } from '../../support/check.ts';
import {
  autoReady,
  composition,
  emit,
  environmentStep,
  managed,
  observed,
  templateStep,
  xr,
  xrd,
} from '../../support/manifests.ts';
import { kclStep } from '../../support/runaways.ts';
import { folderComposition, kclDatabase } from '../../support/sources.ts';

/* A repository in which cases depend on other files in every way that they can, and edits to each of those files. */

const of = (kind, steps, more?) => composition([...steps, autoReady], { kind, ...more });
const sized = (size, key = 'db') => templateStep(managed(key, { size, owner: '{{ $xr.spec.owner }}' }));
const member = (kind, name, spec = {}, metadata = {}) =>
  xr({ owner: 'hunter2-hunter2', ...spec }, { name, ...metadata }, kind);
const environment = (size) => ({
  apiVersion: 'apiextensions.crossplane.io/v1beta1',
  kind: 'EnvironmentConfig',
  metadata: { name: 'shared' },
  data: { size },
});
const folder = (size) => sized(size).input.inline.template;
const asking = (apiVersion, kind) =>
  templateStep(
    `---\n${JSON.stringify({
      apiVersion: 'meta.gotemplating.fn.crossplane.io/v1alpha1',
      kind: 'ExtraResources',
      requirements: { all: { apiVersion, kind, matchLabels: {} } },
    })}`,
    managed('db', { size: '{{ .extraResources | toJson | sha1sum }}' }),
  );
const patching = (size) =>
  patchStep([
    { name: 'db', base: { apiVersion: 'db.example.org/v1', kind: 'Database', spec: { forProvider: { size } } } },
  ]);
const pair = (first, second) => [of('XPatch', [patching(first)]), of('XSecond', [sized(second)])];
const tests = { tests: [{ name: 'output', cases: 'XInline/inline', expected: 'expected.yaml' }] };

export const FILES = {
  'README.md': 'Read me.',
  'crosscheck.yaml': tests,
  'expected.yaml': 'resources: {}',
  'apis/inline.yaml': of('XInline', [sized('small')]),
  'apis/inline-xrd.yaml': xrd({ kind: 'XInline', spec: { 'x-kubernetes-preserve-unknown-fields': true } }),
  'apis/folder.yaml': of('XFolder', folderComposition('/code').spec.pipeline),
  'apis/code/db.tmpl': folder('small'),
  'apis/code/more.yaml': `{{ if true }}\n${managed('more')}\n{{ end }}`,
  'apis/kcl.yaml': of('XKcl', [kclStep(`import file\n${kclDatabase('file.read("sizes/db.k")')}`)]),
  'sizes/db.k': 'small',
  'apis/two.yaml': pair('small', 'small'),
  'apis/outer.yaml': of('XOuter', [templateStep(emit('inner', { ...member('XInline', 'inner'), metadata: {} }))]),
  'apis/environment.yaml': of('XEnvironment', [
    environmentStep('shared'),
    sized('{{ (index .context `apiextensions.crossplane.io/environment`).size }}'),
  ]),
  'environment.yaml': environment('small'),
  'apis/peers.yaml': of('XPeers', [asking('example.org/v1', 'XFolder')]),
  'apis/catalogue.yaml': of('XCatalogue', [asking('apiextensions.crossplane.io/v1', 'Composition')]),
  ...Object.fromEntries(
    ['Inline', 'Folder', 'Kcl', 'Patch', 'Second', 'Outer', 'Environment', 'Peers', 'Catalogue'].map((kind) => [
      `teams/${kind.toLowerCase()}.yaml`,
      member(`X${kind}`, kind.toLowerCase()),
    ]),
  ),
  'teams/several.yaml': [member('XInline', 'one'), member('XKcl', 'two')],
};

const seen = (size) =>
  observed('db', { metadata: { labels: { 'crossplane.io/composite': 'second' } }, spec: { forProvider: { size } } });

/** Files that are undefined are removed. */
export const EDITS = [
  { 'README.md': 'Read this.' },
  { 'expected.yaml': 'resources: {db: {}}' },
  { 'crosscheck.yaml': { ...tests, ignore: [{ field: 'spec.forProvider.size' }] } },
  { 'apis/inline.yaml': of('XInline', [sized('large')]) },
  { 'apis/inline.yaml': of('XInline', [sized('large', 'renamed')]) },
  { 'apis/inline.yaml': of('XInline', [sized('small')], { name: 'other' }) },
  { 'apis/inline.yaml': 'kind: Composition\n  broken: [' },
  { 'apis/inline.yaml': undefined, 'moved/inline.yaml': of('XInline', [sized('moved')]) },
  { 'copy/inline.yaml': of('XInline', [sized('copy')]) },
  { 'copy/example.yaml': member('XInline', 'example') },
  { 'apis/rival.yaml': of('XInline', [sized('rival')], { name: 'rival' }) },
  { 'apis/inline-xrd.yaml': xrd({ kind: 'XInline' }) },
  { 'apis/inline-xrd.yaml': undefined },
  { 'apis/code/db.tmpl': folder('large') },
  { 'apis/code/db.tmpl': folder('{{ $xr.spec.typo }}') },
  { 'apis/code/more.yaml': `{{ if false }}\n${managed('more')}\n{{ end }}` },
  { 'apis/code/new.tmpl': folder('small') },
  { 'apis/code/example.yaml': member('XKcl', 'among-templates') },
  { 'sizes/db.k': 'large' },
  { 'sizes/db.k': undefined },
  { 'apis/two.yaml': pair('large', 'small') },
  { 'apis/two.yaml': pair('small', 'large') },
  { 'apis/two.yaml': pair('small', 'small').slice(0, 1), 'apis/second.yaml': pair('small', 'large').slice(1) },
  { 'environment.yaml': environment('large') },
  { 'environment.yaml': undefined },
  { 'apis/crd.yaml': databaseCrd({ size: { type: 'string', enum: ['small'] } }) },
  { 'teams/folder.yaml': member('XFolder', 'folder', { owner: 'other' }) },
  { 'teams/folder.yaml': undefined },
  { 'teams/kcl.yaml': undefined, 'moved/kcl.yaml': member('XKcl', 'kcl') },
  { 'teams/new.yaml': member('XFolder', 'new') },
  { 'teams/twin.yaml': member('XInline', 'one', { owner: 'twin' }) },
  { 'teams/several.yaml': [member('XKcl', 'two'), member('XInline', 'one')] },
  { 'teams/patch.yaml': member('XPatch', 'patch', { password: 'hunter2-hunter2' }) },
  { 'teams/second.yaml': member('XSecond', 'second', { owner: 'other' }) },
  { 'teams/observed.yaml': seen('small') },
  { 'teams/observed.yaml': seen('tiny') },
];
