import { describe, expect, it } from 'vitest';
import { database, kclStep, patchStep } from '../../diagnostics/support.ts';
import { actionsOf, checkEdit, checkFiles, reasonsOf } from '../../support/check.ts';
import { autoReady, composition, environmentStep, managed, templateStep, xr } from '../../support/manifests.ts';
import { checkComposition, defining, flag, generatedIn, guarded, heldIn, text, withDb } from './support.ts';

const object = (properties) => ({ type: 'object', properties });
const loses = (fields) => [`An XR with ${fields} would lose Database "replica".`];

describe('a removed block that no example reaches', () => {
  it.each([
    ['$xr.spec.ha', { ha: flag }, 'spec.ha: true'],
    ['eq $xr.spec.tier "gold"', { tier: { ...text, enum: ['bronze', 'gold'] } }, 'spec.tier: "gold"'],
    ['eq ($xr.spec.stage | default "") "production"', { stage: text }, 'spec.stage: "production"'],
    ['hasPrefix "eu-" ($xr.spec.place | default "")', { place: text }, 'spec.place: "eu-example"'],
    ['gt (int ($xr.spec.gigabytes | default 0)) 500', { gigabytes: { type: 'integer' } }, 'spec.gigabytes: 501'],
    [
      'dig "backup" "enabled" false $xr.spec',
      { backup: object({ enabled: flag }), logs: object({ enabled: flag }) },
      'spec.backup.enabled: true',
    ],
    [
      'has "audit" ($xr.spec.features | default list)',
      { features: { type: 'array', items: text } },
      'spec.features[0]: "audit"',
    ],
    [
      'and $xr.spec.ha (eq ($xr.spec.stage | default "") "live")',
      { ha: flag, stage: text },
      'spec.ha: true and spec.stage: "live"',
    ],
    ['eq (dig "labels" "tier" "" $xr.metadata) "gold"', {}, 'metadata.labels.tier: "gold"'],
    [
      'eq (dig "annotations" "example.org/ha" "" $xr.metadata) "yes"',
      {},
      'metadata.annotations[example.org/ha]: "yes"',
    ],
    ['semverCompare ">=14.0" ($xr.spec.engine | default "1.0")', { engine: text }, 'spec.engine: "14.0"'],
    ['hasSuffix "-prod" $xr.metadata.name', {}, 'metadata.name: "example-prod"'],
    [
      'eq (dig "tags" "pci" "" $xr.spec) "yes"',
      { tags: { type: 'object', additionalProperties: text } },
      'spec.tags.pci: "yes"',
    ],
    ['$xr.spec.ha', undefined, 'spec.ha: true'],
  ])('is found behind %s', async (condition, properties, fields) => {
    const report = await checkComposition(properties, withDb(guarded(condition)), withDb());
    expect(heldIn(report)).toEqual(loses(fields));
  });

  it('is found behind nested conditions and a variable', async () => {
    const before = withDb(
      '{{- $stage := $xr.spec.stage | default "dev" }}',
      '{{- if eq $stage "live" }}{{ if not $xr.spec.small }}',
      guarded('eq ($xr.spec.plan | default "") "pro"'),
      '{{- end }}{{ end }}',
    );
    const report = await checkComposition({ stage: text, small: flag, plan: text }, before, withDb());
    expect(heldIn(report)).toEqual(loses('spec.stage: "live" and spec.plan: "pro"'));
  });

  it('is found in KCL, once for all the items of a list', async () => {
    const keyed = (prefix) =>
      composition([
        kclStep(`_users = option("params").oxr.spec?.users or []
items = [{apiVersion = "db.example.org/v1", kind = "User", metadata.name = "${prefix}-" + user.name} for user in _users if user?.role == "admin"]`),
        autoReady,
      ]);
    const users = { type: 'array', items: { ...object({ name: text, role: text }), required: ['name'] } };
    expect(heldIn(await checkComposition({ users }, keyed('old'), keyed('new')))).toEqual([
      'An XR with spec.users[0].name: "example" and spec.users[0].role: "admin" would lose User "old-example".',
    ]);
  });

  it("is found behind a provider's status, and says what it assumes", async () => {
    const gate = guarded('eq (dig "resources" "db" "resource" "status" "atProvider" "state" "" .observed) "up"');
    const [found] = generatedIn(await checkComposition({}, withDb(gate), withDb()));
    expect([actionsOf(found), found.assume]).toEqual([
      ['delete replica!'],
      ['status.atProvider.state of "db" reported as "up"'],
    ]);
  });

  it('is found behind a field of an EnvironmentConfig that is in no file', async () => {
    const inStage = (stage) =>
      composition([
        environmentStep('cluster'),
        templateStep(
          '{{- $env := index .context "apiextensions.crossplane.io/environment" }}',
          guarded(`and $xr.spec.ha (eq $env.stage "${stage}")`),
        ),
      ]);
    expect(heldIn(await checkComposition({ ha: flag }, inStage('prod'), inStage('live')))).toEqual(
      loses('spec.ha: true and data.stage of the EnvironmentConfig set to "prod"'),
    );
  });

  it('comes with an XR that shows the same once it is pasted', async () => {
    const sides = [{ ha: flag, other: text }, withDb(guarded('$xr.spec.ha')), withDb()] as const;
    const [found] = generatedIn(await checkComposition(...sides));
    const pasted = await checkComposition(...sides, { 'xr.yaml': found.xr });
    expect([pasted.cases.map(actionsOf), reasonsOf(pasted)]).toEqual([[['delete replica!']], ['destructive']]);
  });

  it('passes where a snapshot has no such XR', async () => {
    const snapshot = { 'live.yaml': xr({}, { name: 'live' }) };
    const report = await checkComposition({ ha: flag }, withDb(guarded('$xr.spec.ha')), withDb(), {}, { snapshot });
    expect([report.verdict, report.groups[0].summary]).toEqual([
      'passed',
      expect.stringContaining('no live XR is like this'),
    ]);
  });

  it('keeps its fingerprint through an unrelated edit', async () => {
    const fingerprintOf = async (properties, ...more) =>
      (await checkComposition(properties, withDb(...more, guarded('$xr.spec.ha')), withDb(...more))).groups[0]
        .fingerprint;
    expect(await fingerprintOf({ cache: flag, ha: flag }, guarded('$xr.spec.cache', 'cache'))).toBe(
      await fingerprintOf({ ha: flag }),
    );
  });
});

describe('an XR that would fail', () => {
  const mapping = (map) => {
    const patches = [
      { fromFieldPath: 'spec.size', toFieldPath: 'spec.forProvider.size', transforms: [{ type: 'map', map }] },
    ];
    return composition([patchStep([{ name: 'db', base: database, patches }])]);
  };

  it('needs approval, and does not fail the check', async () => {
    const report = await checkComposition({ size: text }, mapping({ small: 's', large: 'l' }), mapping({ small: 's' }));
    expect([report.verdict, heldIn(report)]).toEqual(['needs-approval', ['An XR with spec.size: "large" would fail.']]);
  });

  it('passes if only made-up text makes it fail', async () => {
    const strict = '{{- with $xr.spec.address }}{{ if not (contains "/" .) }}{{ fail "no mask" }}{{ end }}{{ end }}';
    expect((await checkComposition({ address: text }, withDb(), withDb(strict))).verdict).toBe('passed');
  });
});

describe('a narrower XRD', () => {
  it.each([
    ['a whole number', { type: 'number' }, { type: 'integer' }, 'spec.value: 0.5'],
    [
      'a set',
      { type: 'array', items: text },
      { type: 'array', items: text, 'x-kubernetes-list-type': 'set' },
      'spec.value[0]: "example" and spec.value[1]: "example"',
    ],
    ['a choice', { ...text, enum: ['a', 'b'] }, { ...text, enum: ['a'] }, 'spec.value: "b"'],
    ['a bound', { type: 'integer', maximum: 10 }, { type: 'integer', maximum: 5 }, 'spec.value: 10'],
    ['a pattern', { ...text, pattern: '^[a-zA-Z]+$' }, { ...text, pattern: '^[a-z]+$' }, 'spec.value: "A"'],
    [
      'a rule',
      { type: 'integer' },
      { type: 'integer', 'x-kubernetes-validations': [{ rule: 'self > 0' }] },
      'spec.value: 0',
    ],
    [
      'a required field',
      object({ owner: text }),
      { ...object({ owner: text }), required: ['owner'] },
      'spec.value: {}',
    ],
  ])('comes with an XR that %s now refuses', async (_, before, after, fields) => {
    const base = { 'xrd.yaml': defining({ value: before }), 'xr.yaml': xr(), 'c.yaml': withDb() };
    const report = await checkEdit(base, { 'xrd.yaml': defining({ value: after }) });
    expect(heldIn(report)).toEqual([`An XR with ${fields} would be refused.`]);
  });

  it('shows what a removed field does to resources', async () => {
    const base = { 'xrd.yaml': defining({ ha: flag }), 'xr.yaml': xr(), 'c.yaml': withDb(guarded('$xr.spec.ha')) };
    expect(heldIn(await checkEdit(base, { 'xrd.yaml': defining({}) }))).toEqual(loses('spec.ha: true'));
  });
});

describe('a harmless change', () => {
  it('is shown where only a generated XR has it', async () => {
    const sized = (size) => withDb(`{{- if $xr.spec.ha }}\n${managed('replica', { size })}\n{{- end }}`);
    const report = await checkComposition({ ha: flag }, sized(1), sized(2));
    expect([report.verdict, generatedIn(report).map(actionsOf)]).toEqual(['passed', [['update replica']]]);
  });

  it('is not shown again where an example has it', async () => {
    const report = await checkComposition({ ha: flag }, withDb(), withDb(managed('cache')));
    expect(report.cases).toHaveLength(1);
  });

  it('may add a switch that drops a resource, since no XR has it yet', async () => {
    const base = { 'xrd.yaml': defining({}), 'xr.yaml': xr(), 'c.yaml': withDb(managed('replica')) };
    const edits = { 'xrd.yaml': defining({ single: flag }), 'c.yaml': withDb(guarded('not $xr.spec.single')) };
    expect(await checkEdit(base, edits)).toMatchObject({ verdict: 'passed', groups: [] });
  });

  it('may drop what only an XR that the XRD forbids would have', async () => {
    const rules = [{ rule: '!(has(self.ha) && self.ha) || (has(self.large) && self.large)' }];
    const base = {
      'xrd.yaml': defining({ ha: flag, large: flag }, { 'x-kubernetes-validations': rules }),
      'xr.yaml': xr(),
      'c.yaml': withDb(guarded('$xr.spec.ha')),
    };
    const report = await checkEdit(base, { 'c.yaml': withDb(guarded('and $xr.spec.ha $xr.spec.large')) });
    expect(report).toMatchObject({ verdict: 'passed', groups: [] });
  });
});

describe('code that nothing reaches', () => {
  const dead = (key) => withDb(guarded('eq (sha256sum ($xr.spec.word | default "")) "0"', key));

  it.each([
    ['changed', dead('other')],
    ['removed', withDb()],
    ['under a changed condition', withDb(guarded('eq (sha256sum ($xr.spec.word | default "")) "1"'))],
  ])('needs approval when it is %s', async (_, after) => {
    expect(heldIn(await checkComposition({ word: text }, dead('replica'), after))).toEqual([
      expect.stringMatching(/^No XR reaches the (changed|base's) lines? [\d, -]+ of c.yaml/),
    ]);
  });

  it('needs none for a comment', async () => {
    const noted = (note) =>
      withDb('{{- if false }}', `# ${note}`, `{{/* ${note} */}}`, managed('replica'), '{{- end }}');
    expect((await checkComposition({}, noted('one'), noted('two'))).verdict).toBe('passed');
  });
});

describe('a repository with no example', () => {
  const files = { 'xrd.yaml': defining({ size: text }, { required: ['size'] }), 'c.yaml': withDb() };

  it('is checked from its XRD', async () => {
    expect((await checkFiles(files)).summary).toBe('There is no example XR; 1 generated XR renders.');
    const report = await checkEdit(files, { 'c.yaml': composition([autoReady]) });
    expect(report.summary).toBe('A minimal XApp would lose Database "db".');
  });

  it('is held where no generated XR renders', async () => {
    const report = await checkFiles({ ...files, 'c.yaml': withDb('{{ fail "never" }}') });
    expect(reasonsOf(report)).toEqual(['unread']);
  });

  it('is held with the reason when a change leaves it so', async () => {
    const report = await checkEdit(
      { ...files, 'c.yaml': withDb('{{ fail "never" }}') },
      { 'c.yaml': withDb('{{ fail "still" }}') },
    );
    expect(heldIn(report)).toEqual([expect.stringMatching(/^No case reads .* No generated XR renders: .*still/)]);
  });
});

describe('an approval is not asked', () => {
  it('once for each Composition, when an XRD refuses an XR', async () => {
    const other = composition([templateStep(managed('db'))], { name: 'other' });
    const files = { 'xrd.yaml': defining({ zone: text }), 'c.yaml': withDb(), 'other.yaml': other };
    const report = await checkEdit(files, { 'xrd.yaml': defining({ zone: text }, { required: ['zone'] }) });
    expect(heldIn(report)).toEqual(['A minimal XApp would be refused.']);
  });

  it('again for each field that is dropped from an XR which is refused anyway', async () => {
    const open = { type: 'object', additionalProperties: text };
    const named = { type: 'object', required: ['name'], properties: { name: text } };
    const reading = withDb(...['kind', 'zone'].map((key) => guarded(`($xr.spec.owner).${key}`, key)));
    const report = await checkEdit(
      { 'xrd.yaml': defining({ owner: open }), 'c.yaml': reading },
      { 'xrd.yaml': defining({ owner: named }) },
    );
    expect(
      heldIn(report).filter((summary) => summary.endsWith('be refused.') && !/kind|zone/.test(summary)),
    ).toHaveLength(1);
  });

  it('for a key that only a missing value garbles', async () => {
    const keyed = managed('KEY').replace('KEY', '{{ printf `zone-%s` $xr.spec.zone }}');
    const only = (condition) => withDb(`{{- if ${condition} }}\n${keyed}\n{{- end }}`);
    const report = await checkComposition(
      { zone: text, ha: flag },
      only('$xr.spec.ha'),
      only('and $xr.spec.ha (hasKey $xr.spec "zone")'),
    );
    expect(heldIn(report)).toEqual([]);
  });
});

it('holds an id that is written over in a resource that no example has', async () => {
  const vpc = (annotations) =>
    withDb(
      `{{- if $xr.spec.ha }}\n${managed('vpc', { region: 'a' }, { apiVersion: 'ec2.aws.upbound.io/v1beta1', kind: 'VPC', metadata: { name: 'main', annotations } })}\n{{- end }}`,
    );
  const report = await checkComposition({ ha: flag }, vpc({}), vpc({ 'crossplane.io/external-name': 'main' }));
  expect(heldIn(report)).toEqual(['An XR with spec.ha: true would fail.']);
  expect(generatedIn(report)[0].diagnostics).toMatchObject([{ code: 'may-move-resource' }]);
});
