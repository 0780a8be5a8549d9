import {
  bucket,
  cloud,
  copy,
  database,
  emit,
  functionOf,
  GROUP,
  pair,
  patchStep,
  readyStep,
  templateStep,
  templates,
  when,
} from './kit.ts';

const running = (...pieces) => ({ pipeline: templates(...pieces) });
const observedDatabase = '(dig "resources" "database" "resource" dict $.observed)';
const kept = (filter) => when(observedDatabase, `---\n{{ ${filter} | toYaml }}`);
const named = 'dict "gotemplating.fn.crossplane.io/composition-resource-name" "database"';
const rebuilt = (metadata) =>
  `set (pick ${observedDatabase} "apiVersion" "kind" "spec") "metadata" (set ${metadata} "annotations" (${named}))`;
const letters = `(dict ${[...'abcdefghijkl'].map((letter) => `\`${letter}\` \`${letter}\``).join(' ')})`;

const pinned = (templating, ready, ...pieces) => ({
  pipeline: [templateStep(pieces, 'PAIR-templates'), readyStep('PAIR-ready')],
  more: [functionOf('PAIR-templates', 'go-templating', templating), functionOf('PAIR-ready', 'auto-ready', ready)],
});
const declared = pinned('v0.12.2', 'v0.7.0', database(), bucket());
const patches = (release, resources, more = {}) => ({
  pipeline: [patchStep(resources, more, 'PAIR-patches')],
  more: [functionOf('PAIR-patches', 'patch-and-transform', release)],
});
const plain = { name: 'database', base: cloud('Database', { size: 'small' }) };
const withDetails = { ...plain, connectionDetails: [{ name: 'listener', type: 'FromValue', value: '5432' }] };
const secretInput = { writeConnectionSecretToRef: { name: 'PAIR-secret' } };

const environment = (region) => ({
  apiVersion: 'apiextensions.crossplane.io/v1beta1',
  kind: 'EnvironmentConfig',
  metadata: { name: 'PAIR' },
  data: { region },
});
const fromEnvironment = {
  pipeline: [
    {
      step: 'environment',
      functionRef: { name: 'function-environment-configs' },
      input: {
        apiVersion: 'environmentconfigs.fn.crossplane.io/v1beta1',
        kind: 'Input',
        spec: { environmentConfigs: [{ type: 'Reference', ref: { name: 'PAIR' } }] },
      },
    },
    patchStep([
      { ...plain, patches: [copy('region', 'spec.forProvider.region', { type: 'FromEnvironmentFieldPath' })] },
    ]),
  ],
  more: [environment('north')],
};

const operation = (kind, spec, ...pieces) => {
  const run = { mode: 'Pipeline', pipeline: [templateStep(pieces)] };
  return {
    more: [
      {
        apiVersion: 'ops.crossplane.io/v1alpha1',
        kind,
        metadata: { name: 'PAIR' },
        spec: spec ? { ...spec, operationTemplate: { spec: run } } : run,
      },
    ],
  };
};
const nightly = (...pieces) => operation('CronOperation', { schedule: '0 3 * * *' }, ...pieces);

const gadget = (kind) => emit(kind.toLowerCase(), { ...cloud(kind), apiVersion: `gadgets.m.${GROUP}/v1` });
const activating = (...plurals) => ({
  more: [
    {
      apiVersion: 'apiextensions.crossplane.io/v1alpha1',
      kind: 'ManagedResourceActivationPolicy',
      metadata: { name: 'PAIR' },
      spec: { activate: plurals.map((plural) => `${plural}.gadgets.m.${GROUP}`) },
    },
  ],
});
const gear = running(gadget('Gear'));
const gearAndLever = running(gadget('Gear'), gadget('Lever'));

/** What functions see, what is random in them, which of them are installed, and what else runs them. */
export const functions = [
  pair(
    'copy-with-metadata',
    {},
    running(
      when(`not ${observedDatabase}`, database()),
      kept(rebuilt(`(deepCopy ${observedDatabase}.metadata)`)),
      bucket(),
    ),
  ),
  pair(
    'copy-with-managed-fields',
    {},
    running(
      when(`not ${observedDatabase}`, database()),
      kept(rebuilt(`(pick ${observedDatabase}.metadata "managedFields")`)),
      bucket(),
    ),
  ),
  pair(
    'copy-without-metadata',
    {},
    running(when(`not ${observedDatabase}`, database()), kept(rebuilt('dict')), bucket()),
  ),
  pair('sees-managed-fields', {}, running(database(), when(`not (dig "metadata" "managedFields" list $xr)`, bucket()))),
  pair(
    'sees-creation-time',
    { flavour: 'legacy' },
    running(database(), when('$xr.metadata.creationTimestamp', bucket())),
  ),
  pair(
    'sees-resource-version',
    {},
    running(database(), when(`dig "metadata" "resourceVersion" "" ${observedDatabase}`, bucket())),
  ),
  pair('sees-finalizer', { flavour: 'cluster' }, running(database(), when('$xr.metadata.finalizers', bucket()))),
  pair(
    'sees-chosen-revision',
    {},
    running(database(), when('dig "spec" "crossplane" "compositionRevisionRef" "name" "" $xr', bucket())),
  ),
  pair(
    'sees-update-policy',
    { flavour: 'legacy' },
    running(database(), when('eq ($xr.spec.compositionUpdatePolicy | default "") "Automatic"', bucket())),
  ),

  pair('random-uuid-key', {}, running(database(), emit('bucket-{{ uuidv4 }}', cloud('Bucket')))),
  pair('random-password', { flavour: 'legacy' }, running(database({ password: 'p{{ randAlphaNum 12 }}' }), bucket())),
  pair(
    'random-but-kept',
    {},
    running(
      database({
        password:
          '<<dig `resources` `database` `resource` `spec` `forProvider` `password` (randAlpha 12) $.observed | quote>>',
      }),
      bucket(),
    ),
  ),
  pair('random-order-of-keys', {}, running(database({ zones: `<<keys ${letters} | toJson>>` }), bucket())),
  pair(
    'random-order-of-values',
    { flavour: 'cluster' },
    running(database({ zones: `<<values ${letters} | toJson>>` }), bucket()),
  ),
  pair('random-order-sorted', {}, running(database({ zones: `<<keys ${letters} | sortAlpha | toJson>>` }), bucket())),

  pair('bump-alone', pinned('v0.12.2', 'v0.6.7', database(), bucket()), declared),
  pair(
    'bump-with-deletion',
    pinned('v0.12.2', 'v0.6.7', database(), bucket()),
    pinned('v0.12.2', 'v0.7.0', database()),
  ),
  pair(
    'bump-with-update',
    pinned('v0.12.1', 'v0.7.0', database(), bucket()),
    pinned('v0.12.2', 'v0.7.0', database({ zone: 'b' }), bucket()),
  ),
  pair(
    'bump-with-creation',
    patches('v0.10.7', [plain]),
    patches('v0.10.8', [plain, { name: 'bucket', base: cloud('Bucket') }]),
  ),
  pair('pin-before-secrets', patches('v0.8.2', [plain]), patches('v0.8.2', [withDetails])),
  pair('pin-before-secret-input', patches('v0.8.2', [plain]), patches('v0.8.2', [withDetails], secretInput)),
  pair('pin-with-secret-input', patches('v0.10.8', [plain]), patches('v0.10.8', [withDetails], secretInput)),
  pair('pin-raised-to-secrets', patches('v0.8.2', [withDetails]), patches('v0.10.8', [withDetails])),
  pair('pin-lowered-from-secrets', patches('v0.10.8', [withDetails]), patches('v0.8.2', [withDetails])),

  pair('function-misnamed', declared, { pipeline: [declared.pipeline[0], readyStep('PAIR-auto-ready')] }),
  pair('function-gone', declared, { more: [declared.more[0]] }),
  pair('function-renamed', declared, {
    pipeline: [declared.pipeline[0], readyStep('PAIR-health')],
    more: [declared.more[0], functionOf('PAIR-health', 'auto-ready', 'v0.7.0')],
  }),
  pair('environment-edited', fromEnvironment, { more: [environment('south')] }),
  pair('environment-gone', fromEnvironment, { more: [] }),
  pair('template-broken', {}, running(database(), '{{ end }}')),
  pair('template-fails', { flavour: 'claim' }, running(database(), '{{ fail "no" }}')),

  pair('operation-unparsable', nightly(), nightly('{{ if }}')),
  pair('operation-fails', operation('Operation'), operation('Operation', undefined, '{{ fail "no" }}')),
  pair('operation-edited', nightly(), nightly('{{- $unused := 1 }}')),
  pair('operation-unscheduled', nightly(), operation('CronOperation', {})),

  pair('activation-missing', { ...gear, ...activating('gears') }, gearAndLever),
  pair('activation-added', { ...gear, ...activating('gears') }, { ...gearAndLever, ...activating('gears', 'levers') }),
  pair('activation-by-wildcard', { ...gear, ...activating('*') }, gearAndLever),
  pair('activation-withdrawn', { ...gearAndLever, ...activating('gears', 'levers') }, activating('gears')),
];
