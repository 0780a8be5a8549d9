import { describe, expect, it } from 'vitest';
import { kclStep } from '../../diagnostics/support.ts';
import { checkEdit, databaseCrd } from '../../support/check.ts';
import { autoReady, composition, environmentStep, managed, templateStep, xr } from '../../support/manifests.ts';
import { checkComposition, defining, flag, guarded, heldIn, text, withDb } from './support.ts';

const kclDatabase = (name) => `{apiVersion = "db.example.org/v1", kind = "Database", metadata.name = ${name}}`;
const observed = (...keys) => `(dig "resources" "db" ${keys.map((key) => `"${key}"`).join(' ')} dict .observed)`;

describe('a list that is made up', () => {
  it('is tried longer than a new limit', async () => {
    const looping = (list) =>
      composition([
        environmentStep('cluster'),
        templateStep(
          '{{- $env := index .context "apiextensions.crossplane.io/environment" }}',
          `{{- range $index, $_ := ${list} }}`,
          managed('KEY').replace('KEY', 'db{{ $index }}'),
          '{{- end }}',
        ),
        autoReady,
      ]);
    const report = await checkComposition(
      {},
      looping('$env.peers'),
      looping('slice $env.peers 0 (min 2 (len $env.peers) | int)'),
    );
    expect(heldIn(report)).toEqual([
      'An XR with 3 items in data.peers of the EnvironmentConfig would lose Database "db2".',
    ]);
  });

  it('is no text whose characters KCL loops over', async () => {
    const looping = (end) =>
      composition([
        kclStep(`_servers = option("params").ocds?.db?.Resource?.status?.atProvider?.servers or []
items = [${kclDatabase('"db"')}] + [${kclDatabase('"n" + str(index)')} for index, _ in _servers${end}]`),
        autoReady,
      ]);
    expect(heldIn(await checkComposition({}, looping(''), looping('[:2]')))).toEqual([
      'An XR with 3 items in status.atProvider.servers of "db" would lose Database "n2".',
    ]);
  });
});

describe('a document within text', () => {
  it.each([
    ['a key', '$status.policy | default "{}" | fromJson', 'eq ($doc.mode | toString) "ha"'],
    ['a path', '$status.policy | default "{}" | fromJson', 'dig "Source" "Port" "" $doc'],
    ['base64', '$status.policy | default "e30=" | b64dec | fromJson', '$doc.replicated'],
  ])('is made up from what the code reads: %s', async (_, decoded, condition) => {
    const preamble = `{{- $status := ${observed('resource', 'status', 'atProvider')} }}\n{{- $doc := ${decoded} }}`;
    const report = await checkComposition({}, withDb(preamble, guarded(condition)), withDb(preamble));
    expect(heldIn(report)).toEqual([
      expect.stringMatching(
        /^An XR with status.atProvider.policy of "db" reported as .* would lose Database "replica"/,
      ),
    ]);
  });
});

it('gives connection details to code that asks whether there are any', async () => {
  const writing = managed('db', {}, { spec: { writeConnectionSecretToRef: { name: 'db', namespace: 'default' } } });
  const reading = (...pieces) =>
    composition([
      kclStep(
        `_details = option("params").ocds?.db?.ConnectionDetails or {}\n_items = []\n${pieces.join('\n')}\nitems = _items`,
      ),
      templateStep(writing),
      autoReady,
    ]);
  const before = reading('if "password" in _details:', `    _items += [${kclDatabase('"user"')}]`);
  expect(heldIn(await checkComposition({}, before, reading()))).toEqual([
    expect.stringMatching(/^An XR with connectionDetails.password of "db" .* would lose Database "user"/),
  ]);
});

describe('text under a pattern', () => {
  const minor = '# {{ index (splitList "." $xr.spec.version) 1 }}';
  const checkWith = (pattern, version) =>
    checkComposition({ version: { ...text, pattern, default: version } }, withDb(), withDb(minor), {
      'xr.yaml': xr({ version }),
    });

  it('is tried in each form that the pattern spells out', async () => {
    expect(heldIn(await checkWith('^\\d+(\\.\\d+)?$', '16.2'))).toEqual(['An XR with spec.version: "1" would fail.']);
  });

  it('is free text where the pattern only lists characters', async () => {
    expect(heldIn(await checkWith('^[0-9.]+$', '16.2'))).toEqual([]);
  });
});

it('tries a list with more items than a new rule counts', async () => {
  const users = {
    type: 'array',
    maxItems: 9,
    items: { type: 'object', properties: { admin: { type: 'boolean', default: false } } },
  };
  const rule = '!has(self.users) || self.users.filter(user, user.admin).size() <= 2';
  const report = await checkEdit(
    { 'xrd.yaml': defining({ users }), 'xr.yaml': xr(), 'c.yaml': withDb() },
    { 'xrd.yaml': defining({ users }, { 'x-kubernetes-validations': [{ rule }] }) },
  );
  expect(heldIn(report)).toEqual([expect.stringMatching(/would be refused/)]);
});

it('gives two failures of one XR two fingerprints, wherever their lines are', async () => {
  const fingerprintOf = async (...pieces) => {
    const report = await checkComposition({ tier: text }, withDb(), withDb(...pieces), {
      'xr.yaml': xr({ tier: 'gold' }),
    });
    return report.groups.find(({ reason }) => reason === 'generated').fingerprint;
  };
  const upper = await fingerprintOf('# {{ $xr.spec.tier | upper }}');
  expect(await fingerprintOf('# a note', '# {{ $xr.spec.tier | upper }}')).toBe(upper);
  expect(await fingerprintOf('# {{ $xr.spec.tier | len }}')).not.toBe(upper);
});

describe('a resource that a schema refuses', () => {
  const crd = { 'crd.yaml': databaseCrd({ key: { ...text, pattern: '^key-[0-9a-f]{8}$' } }) };
  const replica = (condition) =>
    `{{- if ${condition} }}\n${managed('replica', { key: 'KEY' }).replace('KEY', '{{ $xr.spec.key }}')}\n{{- end }}`;

  it('for its made-up values may still be lost', async () => {
    const report = await checkComposition({ ha: flag, key: text }, withDb(replica('$xr.spec.ha')), withDb(), crd);
    expect(heldIn(report)).toEqual([
      expect.stringMatching(/^XRs of the Composition "xapp" may lose Database "replica"/),
    ]);
  });

  it('for every XR has no effect to show, and is held if it is edited', async () => {
    const sized = (size) => withDb(managed('replica', { key: 'none', size }));
    expect(heldIn(await checkComposition({}, sized(1), sized(2), crd))).toEqual([
      expect.stringMatching(/^XRs of the Composition "xapp" may change Database "replica"/),
    ]);
  });

  it('is no loss if it is dropped only where it was refused', async () => {
    const key = { ...text, enum: ['key-0a1b2c3d'] };
    const [before, after] = [replica('$xr.spec.ha'), replica('and $xr.spec.ha $xr.spec.key')];
    expect(heldIn(await checkComposition({ ha: flag, key }, withDb(before), withDb(after), crd))).toEqual([]);
  });
});

it('asks once when the keys that a loop makes of a list change', async () => {
  const looping = (prefix) =>
    composition([
      kclStep(`_spec = option("params").oxr.spec
_days = 30 if _spec.stage == "a/b" else 3
items = [{
    apiVersion = "db.example.org/v1"
    kind = "Database"
    metadata.annotations = {"krm.kcl.dev/composition-resource-name" = "${prefix}" + queue}
    spec.forProvider.days = _days
} for queue in _spec.queues or []]`),
      autoReady,
    ]);
  const properties = { stage: text, queues: { type: 'array', items: text } };
  const report = await checkComposition(properties, looping('log-'), looping('logs-'), {
    'xr.yaml': xr({ queues: ['jobs'] }),
  });
  expect(heldIn(report)).toEqual(['1 XR loses Database "log-jobs" and gains Database "logs-jobs".']);
});

it('takes the nearest match of a selector that wants one, as an example does', async () => {
  const selecting = (...pieces) => {
    const step = environmentStep('cluster');
    step.input.spec.environmentConfigs = [
      { type: 'Selector', selector: { matchLabels: [{ key: 'tier', type: 'Value', value: 'a' }] } },
    ];
    return composition([step, templateStep(...pieces)]);
  };
  const config = (name) => ({
    apiVersion: 'apiextensions.crossplane.io/v1beta1',
    kind: 'EnvironmentConfig',
    metadata: { name, labels: { tier: 'a' } },
    data: {},
  });
  const configs = { 'near.yaml': config('near'), 'other/far.yaml': config('far') };
  expect(heldIn(await checkComposition({ ha: flag }, selecting(guarded('$xr.spec.ha')), selecting(), configs))).toEqual(
    ['An XR with spec.ha: true would lose Database "replica".'],
  );
});
