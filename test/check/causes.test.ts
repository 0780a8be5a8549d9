import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { blame } from '../../src/check/causes/blame.ts';
import { splitEdit } from '../../src/check/causes/split-edit.ts';
import { editsBetween } from '../../src/diff/lines.ts';
import { writeYaml } from '../../src/manifests/yaml/write.ts';
import { checkJunit } from '../../src/reports/check-junit.ts';
import { checkMarkdown } from '../../src/reports/check-markdown.ts';
import { checkSarif } from '../../src/reports/check-sarif.ts';
import { checkText } from '../../src/reports/check-text.ts';
import { painter } from '../../src/reports/terminal.ts';
import { checkEdit } from '../support/check.ts';
import { environmentStep, xr, xrd } from '../support/manifests.ts';

const HEADER = `apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: app}
spec:
  compositeTypeRef: {apiVersion: ${xr().apiVersion}, kind: XApp}
  mode: Pipeline
  pipeline:
    - step: resources
      functionRef: {name: function-go-templating}
      input:
        apiVersion: gotemplating.fn.crossplane.io/v1beta1
        kind: GoTemplate
        source: Inline
        inline:
          template: |
            {{- $xr := .observed.composite.resource }}`;
const written = (...lines) =>
  `${[HEADER, ...lines.flat().map((line) => `            ${line}`)].join('\n')}\n    - {step: ready, functionRef: {name: function-auto-ready}}\n`;
const database = (key, ...fields) => [
  '---',
  'apiVersion: db.example.org/v1',
  'kind: Database',
  `metadata: {annotations: {gotemplating.fn.crossplane.io/composition-resource-name: "${key}"}}`,
  'spec:',
  '  forProvider:',
  '    region: north',
  ...fields.map((field) => `    ${field}`),
];
const fleetOf = (...specs) =>
  Object.fromEntries(specs.map((spec, n) => [`xr-${n}.yaml`, xr(spec, { name: `app-${n}` })]));
const edit = (before, after, files = fleetOf({})) => checkEdit({ ...files, 'c.yaml': before }, { 'c.yaml': after });
const addedBy = ({ causes }) =>
  causes.flatMap(({ diff }) => diff.filter((line) => line.startsWith('+')).map((line) => line.slice(1).trim()));
const ofReason = ({ groups }, wanted) => groups.find(({ reason }) => reason === wanted);

describe('the causes of a group', () => {
  const replica = (condition) => ['# A copy', `{{- if ${condition} }}`, ...database('replica'), '{{- end }}'];
  const strict = 'eq $xr.spec.stage "production"';
  const [before, after] = [
    written(database('db'), replica('true')),
    written(database('db', 'backup: daily'), replica(strict)),
  ];

  it('are its own lines, with the values that they read', async () => {
    const report = await edit(before, after, fleetOf({ stage: 'prod', size: 1 }, { stage: 'production' }));
    const line = after.split('\n').findIndex((text) => text.includes(strict)) + 1;
    expect(ofReason(report, 'destructive').causes).toMatchObject([
      { file: 'c.yaml', line, reads: [{ path: 'spec.stage', values: ['prod'] }] },
    ]);
    expect(addedBy(ofReason(report, 'change'))).toEqual(['backup: daily']);
    expect(checkText(report, { paint: painter(false) })).toContain(
      `Because of c.yaml:${line}, where spec.stage is "prod"`,
    );
    const [alert] = JSON.parse(checkSarif(report, { version: '1' })).runs[0].results;
    expect(alert.locations[0].physicalLocation).toMatchObject({
      artifactLocation: { uri: 'c.yaml' },
      region: { startLine: line },
    });
  });

  it('name no value that only shares a line with a use of their variable', async () => {
    const keeping = (days) =>
      written(
        `{{- $days := ${days} }}`,
        database('db', 'logs: {zone: {{ $xr.spec.zone }}, days: {{ max $days $xr.spec.least }} }'),
      );
    const report = await edit(keeping(3), keeping(5), fleetOf({ zone: 'a', least: 1 }));
    expect(ofReason(report, 'change').causes).toMatchObject([{ reads: [{ path: 'spec.least' }] }]);
  });

  it('are found for a generated XR', async () => {
    const files = {
      ...fleetOf({ stage: 'production' }),
      'xrd.yaml': xrd({ spec: { properties: { stage: { type: 'string', default: 'dev' } } } }),
    };
    const group = ofReason(await edit(before, after, files), 'generated');
    expect([addedBy(group), group.areCausesUnsure]).toEqual([[`{{- if ${strict} }}`], undefined]);
  });

  it('of a generated XR are not those of a loss that a real XR shows', async () => {
    const spare = (condition) => ['# A spare', `{{- if ${condition} }}`, ...database('spare'), '{{- end }}'];
    const { groups } = await edit(
      written(database('db'), replica('true'), spare('$xr.spec.spare')),
      written(database('db'), replica('false'), spare('false')),
      { ...fleetOf({}), 'xrd.yaml': xrd({ spec: { properties: { spare: { type: 'boolean' } } } }) },
    );
    expect(groups.map(({ reason, causes }) => [reason, causes.map(({ diff }) => diff[0].trim())])).toEqual([
      ['destructive', ['# A copy']],
      ['generated', ['# A spare']],
    ]);
  });

  it('include the edits that one depends on, and no others', async () => {
    const report = await edit(
      written(database('db'), '# A copy', database('replica')),
      written(
        '{{- $wanted := false }}',
        database('db', 'backup: daily'),
        '# A copy',
        '{{- if $wanted }}',
        database('replica'),
        '{{- end }}',
      ),
    );
    expect(addedBy(ofReason(report, 'destructive'))).toEqual([
      '{{- $wanted := false }}',
      '{{- if $wanted }}',
      '{{- end }}',
    ]);
    expect(addedBy(ofReason(report, 'change'))).toEqual(['backup: daily']);
  });

  it('are both of two edits that would each be enough', async () => {
    const nested = (outer, inner) => written(database('db'), `{{- if ${outer} }}`, replica(inner), '{{- end }}');
    const report = await edit(nested('true', 'true'), nested('false', '0'));
    expect(addedBy(ofReason(report, 'destructive'))).toEqual(['{{- if false }}', '{{- if 0 }}']);
  });

  it('are each XR’s own part of some edited data', async () => {
    const settings = (days) => `context:\n  dev:\n    days: ${days + 1}\n  prod:\n    days: ${days + 2}\n`;
    const composition = written(database('db', 'days: {{ (index $.context $xr.spec.stage).days }}'));
    const config = (days) =>
      `apiVersion: apiextensions.crossplane.io/v1beta1\nkind: EnvironmentConfig\nmetadata: {name: all}\n${settings(days).replace('context', 'data')}`;
    const loading = composition
      .replace('  pipeline:\n', `  pipeline:\n    - ${JSON.stringify(environmentStep('all'))}\n`)
      .replace('$.context', '$.context "apiextensions.crossplane.io/environment"');
    const { groups } = await checkEdit(
      { ...fleetOf({ stage: 'dev' }, { stage: 'prod' }), 'c.yaml': loading, 'e.yaml': config(10) },
      { 'e.yaml': config(20) },
    );
    expect(groups.map((group) => [group.cases, addedBy(group)])).toEqual([
      [['XApp/app-0'], ['days: 21']],
      [['XApp/app-1'], ['days: 22']],
    ]);
  });

  it('can be in an XR, beside an edit to its Composition that does nothing', async () => {
    const sized = (comment) => written(comment, database('db', 'size: {{ $xr.spec.size }}'));
    const files = (size, comment) => ({
      'xrs.yaml': [xr({ size }, { name: 'a' }), xr({ size: 1, note: size }, { name: 'b' })]
        .map((each) => writeYaml(each))
        .join('---\n'),
      'c.yaml': sized(comment),
    });
    const { groups } = await checkEdit(files(1, '# Old'), files(2, '# New'));
    expect(groups.map((group) => [group.cases, addedBy(group)])).toEqual([
      [['XApp/a'], ['size: 2']],
      [['XApp/b'], ['note: 2']],
    ]);
  });

  it('show the old and new values of a rule, and a protected field says that it is', async () => {
    const rules = (field) => `policy:\n  protect:\n    - { kind: Database, field: ${field} }\n`;
    const base = {
      ...fleetOf({}),
      'c.yaml': written(database('db', 'tier: a')),
      'crosscheck.yaml': rules('spec.forProvider.tier'),
    };
    const report = await checkEdit(base, {
      'c.yaml': written(database('db', 'tier: b')),
      'crosscheck.yaml': rules('spec.other'),
    });
    expect(ofReason(report, 'protected').changes[0].reason).toContain(
      'crosscheck.yaml protects spec.forProvider.tier.',
    );
    expect(ofReason(report, 'rules').causes[0].diff.slice(1)).toEqual([
      '-  - { kind: Database, field: spec.forProvider.tier }',
      '+  - { kind: Database, field: spec.other }',
    ]);
  });

  it('mask a value that only a run shows to be secret', async () => {
    const kept = written(
      'apiVersion: v1',
      'kind: Secret',
      'metadata: {namespace: a, annotations: {gotemplating.fn.crossplane.io/composition-resource-name: s}}',
      'stringData: {a: "{{ $xr.spec.motto }}"}',
    );
    const { groups } = await checkEdit(
      { 'c.yaml': kept, ...fleetOf({ motto: 'hunter2-old' }) },
      fleetOf({ motto: 'hunter2-new' }),
    );
    expect(groups[0].causes[0].diff).toEqual([' spec:', '-  motto: [secret]', '+  motto: [secret]']);
  });

  it('keep a secret masked', async () => {
    const secret = (value) => [
      '---',
      'apiVersion: v1',
      'kind: Secret',
      'metadata: {namespace: a, annotations: {gotemplating.fn.crossplane.io/composition-resource-name: s}}',
      'stringData:',
      '  a: one',
      `  b: ${value}`,
    ];
    const report = await edit(written(secret('hunter2-old')), written(secret('hunter2-new')));
    expect(report.groups[0].causes).toHaveLength(1);
    expect(JSON.stringify(report.groups)).not.toContain('hunter2');
  });
});

describe('lines that touch', () => {
  const guarded = (condition, ...fields) =>
    written(database('db', ...fields), `{{- if ${condition} }}`, database('replica'), '{{- end }}');

  it.each([
    ['both change', guarded('true', 'backup: weekly')],
    ['one is added', guarded('true')],
    ['one is renamed', guarded('true', 'snapshots: daily')],
  ])('are two causes if they have nothing to do with each other, where %s', async (_, before) => {
    const report = await edit(before, guarded('false', 'backup: daily'));
    expect(ofReason(report, 'destructive').causes.map(({ diff }) => diff)).toEqual([
      ['-{{- if true }}', '+{{- if false }}'],
    ]);
    expect(addedBy(ofReason(report, 'change'))).toEqual(['backup: daily']);
  });

  it('are one cause if both matter', async () => {
    const { groups } = await edit(written(database('db', 'a: 1', 'b: 1')), written(database('db', 'a: 2', 'b: 2')));
    expect(groups).toMatchObject([{ causes: [{ diff: [' region: north', '-a: 1', '-b: 1', '+a: 2', '+b: 2'] }] }]);
    expect(groups[0].areCausesUnsure).toBeUndefined();
  });

  it('are split into parts that make up the change, in order', () => {
    const lines = fc.array(fc.constantFrom('a: 1', 'a: 2', 'b: 1', '---', '', '{{ if x }}', '{{ if y }}'), {
      size: 'medium',
    });
    fc.assert(
      fc.property(lines, lines, (was, now) => {
        const parts = editsBetween(was, now).flatMap((each) => splitEdit(each, was, now));
        const undone = [...now];
        for (const { base, head } of parts.toReversed())
          undone.splice(head.start, head.end - head.start, ...was.slice(base.start, base.end));
        expect(undone).toEqual(was);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe('the causes of an error', () => {
  const sized = (sizes, ...fields) =>
    written(
      `{{- $sizes := dict ${sizes} }}`,
      database('db', ...fields),
      '{{- if not (get $sizes $xr.spec.size) }}{{ fail "no such size" }}{{ end }}',
    );
  const errorOf = ({ cases }, index = 0) => cases[index].diagnostics.find(({ severity }) => severity === 'error');

  it('are the lines that broke it, in every format, with the values of all its XRs', async () => {
    const after = sized('"s" 1', 'backup: daily');
    const report = await edit(sized('"s" 1 "m" 2 "l" 3'), after, fleetOf({ size: 'm' }, { size: 'l' }, { size: 's' }));
    const line = after.split('\n').findIndex((text) => text.includes('dict')) + 1;
    expect(errorOf(report, 1).causes).toMatchObject([{ line, reads: [{ path: 'spec.size', values: ['l'] }] }]);
    const because = `Because of c.yaml:${line}, where spec.size is`;
    expect(checkText(report, { paint: painter(false) })).toContain(`${because} "m" or "l"`);
    expect(checkMarkdown(report)).toContain(because);
    expect(checkJunit(report)).toContain(because);
    const [alert] = JSON.parse(checkSarif(report, { version: '1' })).runs[0].results;
    const lines = [...alert.locations, ...alert.relatedLocations].map((at) => at.physicalLocation.region.startLine);
    expect(lines).toEqual([line, errorOf(report).line]);
  });

  it('are not those of another error that it hides', async () => {
    const failing = (first, second) =>
      written(
        `{{- if ${first} }}{{ fail "one" }}{{ end }}`,
        database('db'),
        `{{- if ${second} }}{{ fail "two" }}{{ end }}`,
      );
    const report = await edit(failing(false, false), failing(true, true));
    expect(addedBy(errorOf(report))).toEqual(['{{- if true }}{{ fail "one" }}{{ end }}']);
  });

  it('are found where the error moves with the lines above it', async () => {
    const report = await edit(
      written(database('db', 'a: 1')),
      written('# One', '# Two', database('db', 'a: {{ qoute 1 }}')),
    );
    expect([addedBy(errorOf(report)), errorOf(report).areCausesUnsure]).toEqual([['a: {{ qoute 1 }}'], undefined]);
  });

  it('are none if it would fail without the only edit too', async () => {
    const report = await checkEdit(
      { ...fleetOf({}), 'c.yaml': written(database('db', 'a: 1')) },
      { 'c.yaml': written(database('db', 'a: 2')), 'crosscheck.yaml': { tests: [{ name: 'no', assert: ['false'] }] } },
    );
    expect([errorOf(report).code, errorOf(report).causes]).toEqual(['assertion-failed', undefined]);
  });
});

describe('one edit', () => {
  it('shows the values that XRs gain with no arrow from nothing', async () => {
    const [before, after] = [written(database('db')), written(database('db', 'zone: {{ $xr.spec.zone }}'))];
    const report = await edit(before, after, fleetOf({ zone: 'a' }, { zone: 'b' }));
    expect(checkText(report, { paint: painter(false) })).toMatch(/^ +"b" in XApp\/app-1$/m);
  });

  const zones = (tier) => written('{{- range $xr.spec.zones }}', database('db-{{ . }}', `tier: ${tier}`), '{{- end }}');
  const fleet = fleetOf(
    { zones: ['a'], size: 's' },
    { zones: ['a', 'b'], size: 's' },
    { zones: ['a', 'b', 'c'], size: 'l' },
  );

  it('is one group, which says how many XRs have each change', async () => {
    const { groups, summary } = await edit(zones('old'), zones('new'), fleet);
    expect(summary).toBe('3 XRs change spec.forProvider.tier on 6 Database resources between them.');
    expect(groups).toHaveLength(1);
    expect(groups[0].changes.map(({ resource, xrs }) => [resource, xrs])).toEqual([
      ['db-a', undefined],
      ['db-b', 2],
      ['db-c', 1],
    ]);
  });

  it('shows where the values differ', async () => {
    const { groups } = await edit(zones('old'), zones('{{ $xr.spec.size }}'), fleet);
    expect(groups[0].changes[0].fields).toMatchObject([
      { after: 's', xrs: 2, variants: [{ after: 'l', xrs: 1, case: 'XApp/app-2' }] },
    ]);
  });

  it('shows where the content of a new resource differs, in more than the name of its XR', async () => {
    const rule = database('rule', 'size: {{ $xr.spec.size }}', 'label: for-{{ $xr.metadata.name }}');
    const report = await edit(written(database('db')), written(database('db'), rule), fleet);
    expect(report.groups[0].changes).toMatchObject([
      {
        shownAs: 'XApp/app-0',
        differences: [{ path: 'spec.forProvider.size', after: 's', xrs: 2, variants: [{ after: 'l' }] }],
      },
    ]);
    expect(checkText(report, { paint: painter(false) })).toContain('"l" in XApp/app-2');
  });

  it('has a fingerprint that covers the values of every XR', async () => {
    const fingerprintWith = async (size) =>
      (await edit(zones('old'), zones('{{ $xr.spec.size }}'), { ...fleet, ...fleetOf({ zones: ['a'], size }) }))
        .groups[0].fingerprint;
    expect(await fingerprintWith('s')).not.toBe(await fingerprintWith('m'));
  });

  it('is not said to add a field that some XR has already', async () => {
    const report = await edit(
      written(database('db', '{{ if eq $xr.spec.size "l" }}days: 30{{ end }}')),
      written(database('db', 'days: 1')),
      fleet,
    );
    expect(report.summary).toBe('3 XRs change spec.forProvider.days on Database "db".');
  });

  it('that renames a Usage has a fingerprint that covers what the new one protects', async () => {
    const usage = (key, name) =>
      written(
        'apiVersion: protection.crossplane.io/v1beta1',
        'kind: ClusterUsage',
        `metadata: {annotations: {gotemplating.fn.crossplane.io/composition-resource-name: ${key}}}`,
        `spec: {reason: keep, of: {apiVersion: a.example.org/v1, kind: A, resourceRef: {name: ${name}}}}`,
      );
    const fingerprintFor = async (name) =>
      ofReason(await edit(usage('old', 'prod'), usage('new', name)), 'destructive').fingerprint;
    expect(await fingerprintFor('staging')).not.toBe(await fingerprintFor('scratch'));
  });

  it('that removes XRs keeps apart those whose real resources stay', async () => {
    const composition = written(database('db'), '  deletionPolicy: {{ $xr.spec.policy }}');
    const xrs = ['Orphan', 'Delete', 'Delete'].map((policy, n) => xr({ policy }, { name: `app-${n}` }));
    const { groups } = await checkEdit({ 'c.yaml': composition, 'xrs.yaml': xrs }, { 'xrs.yaml': undefined });
    expect(groups.map(({ summary, changes }) => [summary, changes[0].destructive])).toEqual([
      ['2 XRs are removed.', true],
      ['1 XR is removed, but no real resource is deleted.', false],
    ]);
  });
});

it('blames exactly the parts that an effect needs, whatever they depend on', async () => {
  const parts = [0, 1, 2, 3, 4, 5, 6, 7];
  const needs = fc.array(fc.subarray(parts, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 3 });
  // The second of a pair does not work without the first, as a variable's use without its definition.
  const dependency = fc.subarray(parts, { minLength: 2, maxLength: 2 });
  await fc.assert(
    fc.asyncProperty(needs, dependency, async (ofEffects, [first, second]) => {
      const experiment = async (undone) =>
        undone.includes(first) && !undone.includes(second)
          ? undefined
          : new Set(
              ofEffects.flatMap((needed, effect) => (needed.some((part) => undone.includes(part)) ? [] : `${effect}`)),
            );
      const blamed = await blame(parts, Object.keys(ofEffects), experiment, () => true);
      const expected = ofEffects.map((needed) =>
        parts.filter((part) => needed.includes(part) || (part === first && needed.includes(second))),
      );
      expect([...blamed.values()]).toEqual(expected);
    }),
    { seed: 1, numRuns: 300 },
  );
});
