import { describe, expect, it } from 'vitest';
import { database, kclStep, patchStep } from '../../diagnostics/support.ts';
import { checkEdit } from '../../support/check.ts';
import {
  autoReady,
  composition,
  emit,
  environmentStep,
  managed,
  templateStep,
  xr,
  xrd,
} from '../../support/manifests.ts';
import { checkComposition, defining, flag, generatedIn, guarded, heldIn, text, withDb } from './support.ts';

const integer = { type: 'integer' };
const loses = (fields) => [`An XR with ${fields} would lose Database "replica".`];
const unknown = (what) => [
  expect.stringMatching(new RegExp(`^No XR ${what}.* so the effect of that change is unknown`)),
];
const kcl = (code) => composition([kclStep(`_spec = option("params").oxr.spec\n${code}`), autoReady]);
const kclDatabase = (name, tier = '"a"') =>
  `{apiVersion = "db.example.org/v1", kind = "Database", metadata.name = "${name}", spec.forProvider.tier = ${tier}}`;
const many = { a: text, b: text, c: text, d: text, e: text, stage: text, zone: text };

describe('a value that the code is seen to look for', () => {
  it.each([
    [
      'in a helper',
      '{{- define "live" }}{{ if eq (toString .) "production" }}yes{{ end }}{{ end }}',
      'include "live" $xr.spec.stage',
      many,
      'spec.stage: "production"',
    ],
    ['that is computed', '', 'eq (toString $xr.spec.stage) (print "pro" "duction")', many, 'spec.stage: "production"'],
    [
      'in two fields at once',
      '',
      'eq (printf "%v/%v" $xr.spec.stage $xr.spec.zone) "live/north"',
      many,
      'spec.stage: "live" and spec.zone: "north"',
    ],
    ['after arithmetic', '', 'eq (mul ($xr.spec.gb | default 1) 1024) 512000', { gb: integer }, 'spec.gb: 500'],
    [
      'in a part of a field',
      '{{- $major := $xr.spec.version | default "1.0" | splitList "." | first | atoi }}{{ $least := add 7 7 }}',
      'eq $major $least',
      { version: text },
      'spec.version: "14.30.0"',
    ],
  ])('is tried %s', async (_, preamble, condition, properties, fields) => {
    const report = await checkComposition(properties, withDb(preamble, guarded(condition)), withDb(preamble));
    expect(heldIn(report)).toEqual(loses(fields));
  });

  it('is tried in a KCL lambda', async () => {
    const code = (extra) =>
      kcl(`_is = lambda given, wanted {
    given == wanted
}
_names = {top = "pro" + "duction"}
items = [${kclDatabase('db')}]${extra}`);
    const before = code(` + ([${kclDatabase('replica')}] if _is(_spec?.stage, _names.top) else [])`);
    expect(heldIn(await checkComposition(many, before, code('')))).toEqual(loses('spec.stage: "production"'));
  });

  it('selects an edited EnvironmentConfig that no example does', async () => {
    const config = (name, ha) => ({
      apiVersion: 'apiextensions.crossplane.io/v1beta1',
      kind: 'EnvironmentConfig',
      metadata: { name, labels: { stage: name } },
      data: { ha },
    });
    const selector = {
      matchLabels: [{ key: 'stage', type: 'FromCompositeFieldPath', valueFromFieldPath: 'spec.stage' }],
    };
    const step = environmentStep('');
    const selecting = {
      ...step,
      input: { ...step.input, spec: { environmentConfigs: [{ type: 'Selector', selector }] } },
    };
    const template = `${managed('db')}\n${guarded('(index .context "apiextensions.crossplane.io/environment").ha')}`;
    const report = await checkEdit(
      {
        'xrd.yaml': defining({ stage: text }, { required: ['stage'] }),
        'xr.yaml': xr({ stage: 'dev' }),
        'c.yaml': composition([selecting, templateStep(template), autoReady]),
        'dev.yaml': config('dev', false),
        'live.yaml': config('live', true),
      },
      { 'live.yaml': config('live', false) },
    );
    expect(heldIn(report)).toEqual(loses('spec.stage: "live"'));
  });
});

describe('on a line that runs', () => {
  const hashed = '(eq (sha256sum (toString $xr.spec.stage)) "abc")';
  const sizes = { size: { ...text, enum: ['small', 'large'], default: 'small' } };
  const table = (entries) =>
    withDb(`{{- $tiers := dict\n${entries} }}`, managed('tiered', '{tier: {{ get $tiers $xr.spec.size }}}'));

  it('a removed comparison that never held needs approval', async () => {
    const report = await checkComposition(
      { ha: flag, stage: text },
      withDb(guarded(`or $xr.spec.ha ${hashed}`)),
      withDb(guarded('$xr.spec.ha')),
    );
    expect(heldIn(report)).toEqual(unknown('makes eq .*"abc" true in the base\'s line'));
  });

  it('a changed entry of a table is shown if an XR can look it up, and else needs approval unless the XRD rules it out', async () => {
    const before = table('"small" "a"\n"large" "b"\n"huge" "c"');
    const shown = await checkComposition(sizes, before, table('"small" "a"\n"large" "x"\n"huge" "c"'));
    expect([heldIn(shown), generatedIn(shown).map((found) => found.xr.spec)]).toEqual([[], [{ size: 'large' }]]);
    const hashed = (code) => JSON.parse(JSON.stringify(code).replace('$xr.spec.size', '(sha256sum $xr.kind)'));
    const hidden = await checkComposition(sizes, hashed(before), hashed(table('"small" "a"\n"large" "b"\n"huge" "x"')));
    expect(heldIn(hidden)).toEqual(unknown('looks up "huge" in the changed line'));
  });

  it('so does one in KCL', async () => {
    const inKcl = (huge) =>
      kcl(`_tiers = {
    small = {name = "a"}
    large = {name = "b"}
    huge = {
        name = "${huge}"
    }
}
items = [${kclDatabase('db', '_tiers[_spec.size.lower()].name')}]`);
    expect(heldIn(await checkComposition(sizes, inKcl('c'), inKcl('x')))).toEqual(unknown('looks up "huge"'));
  });

  it('a changed variable that only unreached code uses needs approval', async () => {
    const using = (key) => withDb(`{{- $key := "${key}" }}`, guarded(hashed, '{{ $key }}'));
    expect(heldIn(await checkComposition({ stage: text }, using('old'), using('new')))).toEqual(unknown('uses \\$key'));
  });

  it('a removed arm that never ran needs approval, wherever its condition is worked out', async () => {
    const code = (extra) =>
      kcl(`import crypto\n_rare = crypto.md5(str(_spec?.stage)) == "abc"\nitems = [${kclDatabase('db')}]${extra}`);
    const inKcl = await checkComposition(
      { stage: text },
      code(` + ([${kclDatabase('replica')}] if _rare else [])`),
      code(''),
    );
    expect(heldIn(inKcl)).toEqual(unknown('makes _rare true'));
    const inline = (tier) =>
      withDb(`{{- $rare := ${hashed} }}`, managed('tiered', { tier: `a{{ if $rare }}${tier}{{ end }}` }));
    expect(heldIn(await checkComposition({ stage: text }, inline('b'), inline('c')))).toEqual(
      unknown('makes \\$rare true'),
    );
  });

  it('a fallback for what the XRD always supplies needs none', async () => {
    const falling = (size) => withDb(managed('sized', `{tier: {{ $xr.spec.size | default \`${size}\` }}}`));
    expect((await checkComposition(sizes, falling('small'), falling('large'))).verdict).toBe('passed');
  });
});

describe('code that nothing refers to', () => {
  it('can be removed from a template, but not once a name is computed', async () => {
    const unused = '{{- define "old" }}\nx: {{ .y }}\n{{- end }}';
    const computed = '{{- if eq (sha256sum $xr.metadata.name) "abc" }}{{ include $xr.metadata.name . }}{{ end }}';
    expect((await checkComposition({}, withDb(unused), withDb())).verdict).toBe('passed');
    expect((await checkComposition({}, withDb(unused, computed), withDb(computed))).verdict).toBe('needs-approval');
  });

  it('can be removed from KCL', async () => {
    const items = `items = [${kclDatabase('db')}]`;
    const unused = '_inner = lambda x {\n    x + 1\n}\n_outer = lambda x {\n    _inner(x)\n}\n';
    expect((await checkComposition({}, kcl(unused + items), kcl(items))).verdict).toBe('passed');
  });

  it('can be a patch from a field that the XRD lacks', async () => {
    const patch = { type: 'FromCompositeFieldPath', fromFieldPath: 'spec.gone', toFieldPath: 'spec.tier' };
    const patched = (patches) => composition([patchStep([{ name: 'db', base: database, patches }])]);
    expect((await checkComposition({ stage: text }, patched([patch]), patched([]))).verdict).toBe('passed');
  });
});

describe('a generated XR that rendered on the base', () => {
  it('is held if it never settles on the head', async () => {
    const restless = `{{- if and $xr.spec.ha (not (dig "resources" "flag" nil .observed)) }}\n${managed('flag')}\n{{- end }}`;
    const report = await checkComposition({ ha: flag }, withDb(), withDb(restless));
    expect(heldIn(report)).toEqual(['An XR with spec.ha: true would fail.']);
    expect(generatedIn(report)[0].diagnostics[0].code).toBe('does-not-settle');
  });

  it('is not held for text that the code names, but never compares it with', async () => {
    const labelled = (value) =>
      withDb(`{{- if and $xr.spec.stage "Not/A/Label" }}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: default, labels: {stage: "${value}"}, annotations: {gotemplating.fn.crossplane.io/composition-resource-name: c}}}
{{- end }}`);
    const report = await checkComposition({ stage: text }, labelled('any'), labelled('{{ $xr.spec.stage }}'));
    expect([
      heldIn(report),
      generatedIn(report)
        .map(({ status }) => status)
        .sort(),
    ]).toEqual([[], ['changed', 'failed']]);
  });
});

describe('a template in a quoted string', () => {
  const quoted = (...pieces) => JSON.stringify(withDb(...pieces));
  const rare = (key) => guarded('eq (sha256sum $xr.metadata.name) "abc"', key);

  it('is covered by its own lines, and not by those of the file', async () => {
    const check = (...after) => checkComposition({}, quoted(managed('a'), rare('x')), quoted(...after));
    expect((await check(managed('a', { tier: 'b' }), rare('x'))).verdict).toBe('passed');
    expect(heldIn(await check(managed('a'), rare('y')))).toEqual(unknown('reaches the changed line 1'));
  });
});

describe('an XR that plain samples are not like', () => {
  const list = (items) => ({ type: 'array', items });
  const each = (over, key, skip = '') => withDb(`{{- range $i, $item := ${over} }}${skip}`, managed(key), '{{- end }}');
  const item = { type: 'object', properties: { name: text, off: flag }, required: ['name'] };

  it.each([
    [
      'long text',
      { xs: list(text) },
      each('$xr.spec.xs', 'x-{{ $item }}'),
      each('$xr.spec.xs', 'x-{{ trunc 20 $item }}'),
    ],
    [
      'a key with a capital',
      { xs: { type: 'object', additionalProperties: text } },
      each('$xr.spec.xs', 'x-{{ $i }}'),
      each('$xr.spec.xs', 'x-{{ lower $i }}'),
    ],
    [
      'a list out of order',
      { xs: list(text) },
      each('$xr.spec.xs', 'x-{{ $i }}-{{ $item }}'),
      each('sortAlpha ($xr.spec.xs | default list)', 'x-{{ $i }}-{{ $item }}'),
    ],
    [
      'an item that is switched off before another',
      { xs: list(item) },
      each('$xr.spec.xs', 'x-{{ $item.name }}', '{{ if $item.off }}{{ continue }}{{ end }}'),
      each('$xr.spec.xs', 'x-{{ $item.name }}', '{{ if $item.off }}{{ break }}{{ end }}'),
    ],
    [
      'a choice in capitals',
      { stage: text },
      withDb(guarded('eq (lower (toString $xr.spec.stage)) "live"')),
      withDb(guarded('eq (toString $xr.spec.stage) "live"')),
    ],
    [
      'a provider that is not Synced',
      {},
      withDb(guarded('eq (dig "resources" "db" dict .observed | getResourceCondition "Synced").Status "False"')),
      withDb(),
    ],
  ])('shows a loss: %s', async (_, properties, before, after) => {
    expect(heldIn(await checkComposition(properties, before, after))).toEqual([
      expect.stringMatching(/^An XR with .* would lose/),
    ]);
  });

  it('fails on a new list of allowed values', async () => {
    const strict =
      '{{- with $xr.spec.stage }}{{ if not (has . (list "dev" "live")) }}{{ fail "no" }}{{ end }}{{ end }}';
    expect(heldIn(await checkComposition({ stage: text }, withDb(), withDb(strict)))).toEqual([
      'An XR with spec.stage: "example" would fail.',
    ]);
  });

  it('is shown, and not held, if it fails but only the head admits it', async () => {
    const sized = (...choices) => defining({ size: { ...text, enum: choices } });
    const refusing = withDb('{{- if eq (toString $xr.spec.size) "b" }}{{ fail "no entry" }}{{ end }}');
    const report = await checkEdit(
      { 'xrd.yaml': sized('a'), 'xr.yaml': xr(), 'c.yaml': refusing },
      { 'xrd.yaml': sized('a', 'b') },
    );
    expect([report.verdict, report.groups.map(({ summary }) => summary)]).toEqual([
      'passed',
      ['An XR with spec.size: "b" would fail, but none can exist yet.'],
    ]);
  });
});

describe('new code that the XRD rules out', () => {
  const properties = {
    size: { ...text, enum: ['small', 'large'], default: 'small' },
    gb: { ...integer, minimum: 1, maximum: 100, default: 10 },
    stage: text,
  };
  const verdictOf = async (...pieces) => (await checkComposition(properties, withDb(), withDb(...pieces))).verdict;
  const refusing = (condition) => `{{- if ${condition} }}\n{{ fail "no" }}\n{{- end }}`;

  it.each([
    [refusing('not (has $xr.spec.size (list "small" "large"))')],
    ['{{- $gb := int $xr.spec.gb }}', refusing('or (lt $gb 1) (gt $gb 100)')],
    [
      '{{- if eq $xr.spec.size "small" }}\n{{- else if eq $xr.spec.size "large" }}\n{{- else }}\n{{ fail "no" }}\n{{- end }}',
    ],
  ])('passes: %s', async (...pieces) => {
    expect(await verdictOf(...pieces)).toBe('passed');
  });

  it('passes in KCL', async () => {
    const code = (more) => kcl(`_extra = []\n${more}items = [${kclDatabase('db')}] + _extra`);
    const dead = `if _spec.size == "huge":\n    _extra = [${kclDatabase('replica')}]\n`;
    expect((await checkComposition(properties, code(dead), code(''))).verdict).toBe('passed');
  });

  it.each([
    [refusing('and (eq $xr.spec.size "large") (eq (sha256sum (toString $xr.spec.stage)) "abc")')],
    [
      '{{- $spec := $xr.spec }}',
      '{{- if eq (sha256sum (toString $xr.spec.stage)) "abc" }}{{ $_ := set $spec "size" "huge" }}{{ end }}',
      refusing('eq $xr.spec.size "huge"'),
    ],
    [
      '{{- $size := $xr.spec.size }}',
      '{{- if eq (sha256sum (toString $xr.spec.stage)) "abc" }}{{ $size = "huge" }}{{ end }}',
      refusing('eq $size "huge"'),
    ],
  ])('is not taken for such if anything else has a say: %s', async (...pieces) => {
    const before = withDb(...pieces.slice(0, -1));
    expect((await checkComposition(properties, before, withDb(...pieces))).verdict).toBe('needs-approval');
  });
});

describe('a generated XR', () => {
  it("is led by the conditions of a nested XR's Composition", async () => {
    const parent = (spec) =>
      withDb(
        emit('child', { apiVersion: 'example.org/v1', kind: 'XChild', spec }).replace('"GB"', '{{ $xr.spec.gb }}'),
      );
    const child = composition([templateStep(guarded('gt (int $xr.spec.gb) 500')), autoReady], { kind: 'XChild' });
    const report = await checkComposition({ gb: { ...integer, default: 1 } }, parent({ gb: 'GB' }), parent({}), {
      'child.yaml': child,
    });
    expect(heldIn(report)).toEqual(['An XR with spec.gb: 501 would lose Database "child/replica".']);
  });

  it("shows what the XR's status loses", async () => {
    const reporting = (status) =>
      withDb(`{{- if $xr.spec.ha }}\n---\n{apiVersion: example.org/v1, kind: XApp, status: ${status}}\n{{- end }}`);
    const files = {
      'xrd.yaml': xrd({ spec: { properties: { ha: flag } }, status: { mode: text } }),
      'c.yaml': reporting('{mode: ha}'),
    };
    const { verdict, groups } = await checkEdit(files, { 'c.yaml': reporting('{mode: two}') });
    expect([verdict, groups[0].summary]).toEqual([
      'passed',
      expect.stringMatching(/^An XR with spec.ha: true would .*status.mode/),
    ]);
  });

  it('gets its stand-ins even if the first example is invalid', async () => {
    const needing = (...pieces) =>
      composition([environmentStep('cluster'), templateStep(managed('db'), ...pieces), autoReady]);
    const report = await checkComposition({ ha: flag }, needing(guarded('$xr.spec.ha')), needing(), {
      'xr.yaml': xr({ ha: 'yes' }),
    });
    expect(heldIn(report)).toContain(loses('spec.ha: true')[0]);
  });
});

describe('an output that the mock provider lacks', () => {
  const base = { ...database, spec: { forProvider: {} } };
  const publishes = {
    type: 'ToCompositeFieldPath',
    fromFieldPath: 'status.atProvider.network[0].groupId',
    toFieldPath: 'status.groupId',
  };
  const waits = {
    fromFieldPath: 'status.groupId',
    toFieldPath: 'spec.forProvider.group',
    policy: { fromFieldPath: 'Required' },
  };
  const patching = (...more) => composition([patchStep([{ name: 'db', base, patches: [publishes] }, ...more])]);

  it('is assumed when a patch reads it, so that what waits for it is seen to go', async () => {
    const report = await checkComposition(undefined, patching({ name: 'replica', base, patches: [waits] }), patching());
    expect(heldIn(report)).toEqual([
      expect.stringMatching(/network\[0\]\.groupId of "db" .* would lose Database "replica"/),
    ]);
  });
});

describe('text that loses its quotes', () => {
  it('is shown as a number, and passes', async () => {
    const writing = (value) => withDb(managed('other', { tier: 'TIER' }).replace(/"?TIER"?/, value));
    const tier = '$xr.spec.stage | default "a"';
    const report = await checkComposition({ stage: text }, writing(`{{ ${tier} | quote }}`), writing(`{{ ${tier} }}`));
    expect(report.verdict).toBe('passed');
    expect(generatedIn(report)).toMatchObject([{ changes: [{ fields: [{ before: '1234', after: 1234 }] }] }]);
  });
});

describe('a block behind several fields', () => {
  const code = (...lines) =>
    kcl([`items = [${kclDatabase('db')}]`, ...lines].join('\n').replaceAll('items', '_items') + '\nitems = _items');
  const block = (condition) => `if ${condition}:\n    items += [${kclDatabase('replica')}]`;

  it('is reached when the last of them ends a KCL condition', async () => {
    const report = await checkComposition(
      { ha: flag, paused: flag, backup: flag },
      code(block('_spec.ha and not _spec.paused and _spec.backup')),
      code(),
    );
    expect(heldIn(report)).toEqual(loses('spec.ha: true and spec.backup: true'));
  });

  it('is reached when the change adds them all', async () => {
    const names = ['a', 'b', 'c', 'd', 'e', 'f'];
    const store = { type: 'object', properties: Object.fromEntries(names.map((name) => [name, text])) };
    const report = await checkEdit(
      { 'xrd.yaml': defining({ ha: flag }), 'xr.yaml': xr(), 'c.yaml': code() },
      {
        'xrd.yaml': defining({ ha: flag, store }),
        'c.yaml': code(block(names.map((name) => `_spec.store?.${name}`).join(' and '))),
      },
    );
    expect(heldIn(report)).toEqual([]);
    expect(generatedIn(report)).toMatchObject([{ changes: [{ action: 'create', resource: 'replica' }] }]);
  });
});

describe('removing a block behind a field that the XRD does not declare', () => {
  const removing = (condition, properties) => checkComposition(properties, withDb(guarded(condition)), withDb());

  it('passes, since no XR can have the field', async () => {
    expect(heldIn(await removing('and $xr.spec.zone $xr.spec.legacy', { zone: text }))).toEqual([]);
  });

  it.each([
    [
      'the object is open',
      '($xr.spec.extra).legacy',
      { extra: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
    ],
    ['Crossplane adds it', '$xr.spec.publishConnectionDetailsTo', { zone: text }],
    ['another field is enough', 'or $xr.spec.zone $xr.spec.legacy', { zone: text }],
  ])('is held if %s', async (_, condition, properties) => {
    expect(heldIn(await removing(condition, properties))).toHaveLength(1);
  });
});
