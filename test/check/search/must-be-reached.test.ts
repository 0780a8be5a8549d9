import { describe, expect, it } from 'vitest';
import { database, kclStep, patchStep } from '../../diagnostics/support.ts';
import { checkEdit } from '../../support/check.ts';
import { autoReady, composition, xr, xrd } from '../../support/manifests.ts';
import { checkComposition, defining, heldIn, keyed, text, withDb } from './support.ts';

const tier = { ...text, enum: ['dev', 'live'], default: 'dev' };
const patching = (resources, options?) => composition([patchStep(resources), autoReady], options);
const tiered = (value) => ({ ...database, spec: { forProvider: { tier: value } } });

describe('a resource that waits for a required patch', () => {
  const waiting = (value) => ({
    name: 'grant',
    base: tiered(value),
    patches: [
      { fromFieldPath: 'status.key', toFieldPath: 'spec.forProvider.key', policy: { fromFieldPath: 'Required' } },
    ],
  });
  const publishing = (name, base, fromFieldPath) => ({
    name,
    base,
    patches: [{ type: 'ToCompositeFieldPath', fromFieldPath, toFieldPath: 'status.key' }],
  });
  const files = { 'xrd.yaml': xrd({ status: { key: text } }), 'xr.yaml': xr() };

  it('is not reached while it is left out', async () => {
    const report = await checkEdit(
      { ...files, 'c.yaml': patching([waiting('a')]) },
      { 'c.yaml': patching([waiting('b')]) },
    );
    expect(heldIn(report)).toEqual([expect.stringMatching(/^No XR reaches the changed line \d+ of c.yaml/)]);
  });

  it('is reached through the outputs of a nested XR', async () => {
    const child = publishing('child', { apiVersion: 'example.org/v1', kind: 'XChild', spec: {} }, 'status.key');
    const report = await checkEdit(
      {
        ...files,
        'child-xrd.yaml': xrd({ kind: 'XChild', status: { key: text } }),
        'child.yaml': patching([publishing('db', tiered('a'), 'status.atProvider.keyId')], { kind: 'XChild' }),
        'c.yaml': patching([child, waiting('a')]),
      },
      { 'c.yaml': patching([child, waiting('b')]) },
    );
    expect([report.verdict, ...report.groups.map(({ summary }) => summary)]).toEqual([
      'passed',
      expect.stringMatching(
        /^An XR with status.atProvider.keyId of "child\/db" .* would change .*tier on Database "grant"/,
      ),
    ]);
  });
});

describe("an entry of a patch's map", () => {
  const mapping = (map) =>
    patching([
      {
        name: 'db',
        base: tiered('a'),
        patches: [
          { fromFieldPath: 'spec.tier', toFieldPath: 'spec.forProvider.tier', transforms: [{ type: 'map', map }] },
        ],
      },
    ]);
  const all = { dev: 's', live: 'l', test: 'm' };

  it('can go if the XRD has no such choice', async () => {
    expect(heldIn(await checkComposition({ tier }, mapping(all), mapping({ dev: 's', live: 'l' })))).toEqual([]);
  });

  it('is missed if the XRD has it', async () => {
    expect(heldIn(await checkComposition({ tier }, mapping(all), mapping({ dev: 's', test: 'm' })))).toEqual([
      'An XR with spec.tier: "live" would fail.',
    ]);
  });
});

describe('a refusal that no XR reaches', () => {
  const never = 'eq (sha256sum $xr.metadata.name) "0"';
  const kcl = (...lines) =>
    composition([kclStep(['_name = option("params").oxr.metadata.name', ...lines, 'items = []'].join('\n'))]);

  it.each([
    ['removed from a line', withDb(`{{- if ${never} }}{{ fail "no" }}{{ end }}`), withDb()],
    ['removed with its block', withDb(`{{- if ${never} }}`, '{{- fail "no" }}', '{{- end }}'), withDb()],
    [
      'reworded',
      withDb(`{{- if ${never} }}`, '{{- fail "no" }}', '{{- end }}'),
      withDb(`{{- if ${never} }}`, '  {{- fail (printf "not %s" $xr.kind) }}', '{{- end }}'),
    ],
    ['removed from KCL', kcl('if len(_name) > 999:', '    assert False, "no"'), kcl()],
  ])('needs no approval when it is %s', async (_, before, after) => {
    expect(heldIn(await checkComposition({}, before, after))).toEqual([]);
  });

  it.each([
    ['added', withDb(), withDb(`{{- if ${never} }}{{ fail "no" }}{{ end }}`)],
    [
      'put in the place of other code',
      withDb(`{{- if ${never} }}`, '{{- $_ := 1 }}', '{{- end }}'),
      withDb(`{{- if ${never} }}`, '{{- fail "no" }}', '{{- end }}'),
    ],
    [
      'given another condition',
      withDb(`{{- if ${never} }}{{ fail "no" }}{{ end }}`),
      withDb(`{{- if ${never.replace('"0"', '"1"')} }}{{ fail "no" }}{{ end }}`),
    ],
  ])('needs approval when it is %s', async (_, before, after) => {
    expect(heldIn(await checkComposition({}, before, after))).toEqual([expect.stringMatching(/^No XR .* is unknown/)]);
  });
});

describe("shared code that asks for the XR's selector", () => {
  const shared = (read, tier) =>
    composition(
      [
        { ...kclStep('_xr = option("params").oxr\nitems = []'), step: 'first' },
        kclStep(`_xr = option("params").oxr
_tier = "a"
if ${read} != "aws":
    _tier = "${tier}"
items = [{apiVersion = "db.example.org/v1", kind = "Database", metadata.name = "db", spec.forProvider.tier = _tier}]`),
        autoReady,
      ],
      { labels: { cloud: 'aws' } },
    );
  const checkWith = (read) =>
    checkComposition({}, shared(read, 'b'), shared(read, 'c'), {
      'xr.yaml': xr({ compositionSelector: { matchLabels: { cloud: 'aws' } } }),
    });

  it('need not be reached where it is for another Composition', async () => {
    expect((await checkWith('_xr.spec.compositionSelector.matchLabels.cloud')).groups).toEqual([]);
  });

  it('is reached by an XR with no selector, if it allows one', async () => {
    const { groups } = await checkWith('_xr.spec?.compositionSelector?.matchLabels?.cloud');
    expect(groups.map(({ summary }) => summary)).toEqual([
      expect.stringMatching(/^An XR with no spec.compositionSelector/),
    ]);
  });
});

it('reaches the patches from fields that take the place of others', async () => {
  const reading = (...fields) =>
    patching([
      {
        name: 'db',
        base: tiered('a'),
        patches: fields.map((field) => ({ fromFieldPath: field, toFieldPath: 'spec.forProvider.tier' })),
      },
    ]);
  const report = await checkEdit(
    { 'xrd.yaml': defining({ id: text }, { required: ['id'] }), 'c.yaml': reading('spec.id') },
    {
      'xrd.yaml': defining({ name: text, alias: text }, { required: ['name'] }),
      'c.yaml': reading('spec.name', 'spec.alias'),
    },
  );
  expect(heldIn(report)).toEqual(['A minimal XApp would be refused.']);
});

describe('code that the XRD rules out', () => {
  const kcl = (code) => composition([kclStep(`_spec = option("params").oxr.spec\n${code}\nitems = []`)]);
  const table = (uses) => (value) => withDb(`{{- $sizes := dict "dev" "s" "live" "l" "test" "${value}" }}`, uses);
  const helper = (calls) => (value) =>
    kcl(
      `_size = lambda tier {\n    size = "s"\n    if tier == "test":\n        size = "${value}"\n    size\n}\n${calls}`,
    );
  const inLoop = (list, condition) => (value) =>
    withDb(`{{- range ${list} }}{{ if ${condition} }}`, keyed(`${value}{{ . }}`), '{{- end }}{{ end }}');
  const properties = { tier, note: text, users: { type: 'array', items: text } };
  const holdsOf = async (edited) => heldIn(await checkComposition(properties, edited('a'), edited('b')));
  const hidden = 'sha256sum $xr.kind';

  it.each([
    ["a template's table", table('# {{ get $sizes $xr.spec.tier }}')],
    [
      "KCL's table",
      (value) =>
        kcl(`_sizes = {\n    dev = "s"\n    live = "l"\n    test = "${value}"\n}\n_size = _sizes[_spec.tier or "dev"]`),
    ],
    ['a loop over a field that is not declared', inLoop('$xr.spec.gone', 'true')],
    ['such a loop in KCL', (value) => kcl(`_all = [\n    "${value}" + name\n    for name in _spec.gone or []\n]`)],
    ['a loop', inLoop('$xr.spec.users', 'eq $xr.spec.tier "test"')],
    ['a lambda', helper('_one = _size(_spec.tier)')],
  ])('needs no approval in %s', async (_, edited) => expect(await holdsOf(edited)).toEqual([]));

  it.each([
    ['a table with another key too', table(`# {{ get $sizes $xr.spec.tier }} {{ get $sizes (${hidden}) }}`)],
    ['a condition on the item of a loop', inLoop('$xr.spec.users', 'eq (sha256sum .) "test"')],
    ['a lambda that is given more', helper('_one = _size(_spec.tier)\n_two = _size(str(len(_spec)))')],
    ['a parameter that hides a variable', helper('tier = _spec.tier\n_one = _size(str(len(_spec)))')],
  ])('is not taken for %s', async (_, edited) =>
    expect(await holdsOf(edited)).toEqual([expect.stringMatching(/^No XR .* is unknown/)]),
  );
});
