import { describe, expect, it } from 'vitest';
import { checkFiles, databaseCrd } from '../support/check.ts';
import { bundleOf, composition, environmentStep, xr } from '../support/manifests.ts';
import { defining, errorsOf, kcl, running, stepOf, template, testing, transform } from './mistaken-files.ts';
import { kclDatabase, kclStep, lineOf } from './support.ts';

/* Each test makes a mistake, does to the text what the fix says, and checks again. */

async function findingsOf(files) {
  const { diagnostics, cases } = await checkFiles(files, undefined, { isSearched: false });
  return [...diagnostics, ...cases.flatMap((found) => found.diagnostics)];
}

/** `replacementIn` reads from the fix what to put in place of `wrong`, on the line that the finding points at. */
async function expectMended(files, wrong, replacementIn) {
  const texts = Object.fromEntries(bundleOf(files));
  const [finding, ...others] = await findingsOf(texts);
  expect(others).toEqual([]);
  expect(lineOf(finding)).toContain(wrong);
  const right = replacementIn(finding.fix);
  const lines = texts[finding.file].split('\n');
  const mended = lines.with(
    finding.line - 1,
    lines[finding.line - 1].replace(wrong, () => right),
  );
  expect(await findingsOf({ ...texts, [finding.file]: mended.join('\n') })).toEqual([]);
  return right;
}

const meant = (fix) => /(?:Did you mean|writes it) "(.*?)"/.exec(fix)?.[1];
const written = (fix) => /Write (.*?)(?: in place of the pipe| instead)?\.$/.exec(fix)?.[1];

const withVariables = (line) => template('{{- $zones := $xr.spec.zones }}{{ $tags := $xr.spec.tags }}', line);

describe('a call in a template', () => {
  it.each([
    ['dig "team" $tags', '(dig "team" "" $tags)'],
    ['dig $xr "spec" "region" "us"', '(dig "spec" "region" "us" $xr)'],
    ['dig "spec" "region" $xr "us"', '(dig "spec" "region" "us" $xr)'],
    ['getCompositeResource', '(getCompositeResource $)'],
    ['hasKey "team" $tags', '(hasKey $tags "team")'],
    ['$tags | hasKey "team"', '(hasKey $tags "team")'],
    ['$zones | uniq | mustAppend "b"', '(mustAppend ($zones | uniq) "b")'],
    ['ternary true "a" "b"', '(ternary "a" "b" true)'],
    ['substr "text" 0 2', '(substr 0 2 "text")'],
    ['contains "a" $zones', '(has "a" $zones)'],
    ['contains $tags "team"', '(hasKey $tags "team")'],
    ['hasKey $zones "a"', '(has "a" $zones)'],
    ['get $zones 0', '(index $zones 0)'],
    ['concat "a" "b"', '(print "a" "b")'],
    ['concat $zones "b"', '(concat $zones (list "b"))'],
    ['until $xr.spec.size', '(until (int $xr.spec.size))'],
    ['b64enc $xr.spec.size', '(b64enc (toString $xr.spec.size))'],
    ['b64enc $tags', '(b64enc (toJson $tags))'],
    ['eq len $zones 2', '(eq (len $zones) 2)'],
    ['$tags.team != "a"', '(ne $tags.team "a")'],
    ['$xr.spec.size + 1', '(add $xr.spec.size 1)'],
    ['$xr.spec.size gt 1', '(gt $xr.spec.size 1)'],
    ['$xr.metadata.labels.crossplane.io/composite', '(index $xr.metadata.labels "crossplane.io/composite")'],
    ['$xr.spec.my-key.size', '(index $xr.spec "my-key").size'],
    ['$zones[0]', '(index $zones 0)'],
    ['$zones | index 0', '(index $zones 0)'],
    ['$zones | slice 0 1', '(slice $zones 0 1)'],
    ['"a" in $zones', '(has "a" $zones)'],
    ['trimSuffix $xr.spec.size "0"', '(trimSuffix "0" (toString $xr.spec.size))'],
    ['not eq 1 2', '(not (eq 1 2))'],
    ['and eq 1 1 ne 2 3', '(and (eq 1 1) (ne 2 3))'],
  ])('%s becomes %s', async (wrong, right) => {
    expect(await expectMended(withVariables(`a: {{ toJson (${wrong}) }}`), wrong, written)).toBe(right);
  });

  it.each([
    ['replace "-" "a"', '(replace OLD NEW TEXT)'],
    ['"a" | regexReplaceAll "a" 1', '(regexReplaceAll PATTERN TEXT NEW)'],
    ['trunc 1 "a" "b"', '(trunc NUMBER TEXT)'],
    ['dig "spec" "zones" 0 "" $xr', 'with "index"'],
    ['$tags | nindent 2', '"toYaml" before "nindent"'],
  ])('%s, which has no sure repair, is told %s', async (wrong, hint) => {
    const [error] = await errorsOf(withVariables(`a: {{ ${wrong} }}`));
    expect(error.fix).toContain(hint);
  });

  it.each(['a: {{ $region }}', 'a: {{ upper $region }}', 'a: {{ eq $region "eu" }}'])(
    'to dig with no default is blamed for %s',
    async (use) => {
      const files = template('{{- $region := dig "spec" "region" $xr }}', use);
      await expectMended(files, '"region"', (fix) => /write (.*) in place of/.exec(fix)?.[1]);
    },
  );

  it('to dig is not blamed where its default is no key', async () => {
    const [finding] = await findingsOf(template('a: {{ dig "spec" "tags" "none" $xr }}'));
    expect(finding.fix).toContain('toJson');
  });
});

describe('a name from another language', () => {
  it.each([
    ['base64encode', template('a: {{ base64encode "a" }}')],
    ['.zone', template('a: {{ $zone := "a" }}{{ upper .zone }}')],
    ['gte', template('a: {{ gte 1 2 }}')],
    ['string', kcl('a = string(1)')],
    ['toUpper', kcl('a = _params.oxr.spec.region.toUpper()')],
    ['zoen', kcl('a = [zoen for zone in ["a"]]')],
    ['dumps', running(kclStep(`import json\n${kclDatabase('a = json.dumps({})')}`))],
    ['nmae', running(kclStep(`schema A:\n    name: str\n${kclDatabase('a = A {nmae = "a"}')}`))],
  ])('%s is mended by the name that is offered', (wrong, files) => expectMended(files, wrong, meant));

  it.each([
    ['_params.oxr.spec.zones.length', 'a = $'],
    ['_params.oxr.spec.region.length', 'a = $'],
    ['_params.oxr.spec.zones.join(",")', 'a = $'],
    ['_params.oxr.spec.tags.cost-centre', 'a = $'],
    ['_params.oxr.metadata.labels.crossplane.io/composite', 'a = $'],
    ['_params.oxr.spec.tags.keys()', 'a = [x for x in $]'],
  ])('as in %s is mended by what KCL has for it', (wrong, line) =>
    expectMended(kcl(line.replace('$', wrong)), wrong, written),
  );
});

describe("a value of a step's input in the wrong case", () => {
  const defaults = { apiVersion: 'apiextensions.crossplane.io/v1beta1', kind: 'EnvironmentConfig' };
  const after = (step) => ({
    'xr.yaml': xr(),
    'composition.yaml': composition([step, ...running(stepOf('a: b'))['composition.yaml'].spec.pipeline]),
    'env.yaml': { ...defaults, metadata: { name: 'defaults', labels: { stage: 'prod' } }, data: {} },
  });
  const loading = (source) => {
    const step = environmentStep('defaults');
    return after({ ...step, input: { ...step.input, spec: { environmentConfigs: [source] } } });
  };
  const selecting = (mode, type) =>
    loading({ type: 'Selector', selector: { mode, matchLabels: [{ type, key: 'stage', value: 'prod' }] } });
  const cidr = {
    apiVersion: 'cidr.fn.crossplane.io/v1beta1',
    kind: 'Parameters',
    cidrFunc: 'cidrNetmask',
    prefix: '10.0.0.0/8',
  };

  it.each([
    ['reference', loading({ type: 'reference', ref: { name: 'defaults' } })],
    ['single', selecting('single', 'Value')],
    ['value', selecting('Single', 'value')],
    ['resources', running(kclStep(kclDatabase('a = 1'), { target: 'resources' }))],
    [
      'input',
      transform({
        type: 'match',
        match: { patterns: [{ type: 'literal', literal: 'a', result: 'b' }], fallbackTo: 'input' },
      }),
    ],
    ['cidrNetmask', after({ step: 'cidr', functionRef: { name: 'function-cidr' }, input: cidr })],
  ])('is told once for %s, whether or not the function refuses it', (wrong, files) =>
    expectMended(files, wrong, meant),
  );
});

describe('a misspelt field', () => {
  const ofXr = (spec, more = {}) => {
    const files = { ...template('a: b'), ...defining({}), 'xr.yaml': xr(spec) };
    Object.assign(files['xrd.yaml'].spec.versions[0].schema.openAPIV3Schema.properties.spec, more);
    return files;
  };
  const { step, ...unnamed } = stepOf('a: b');

  it.each([
    ['regoin', ofXr({ regoin: 'eu' })],
    ['regoin', ofXr({ regoin: 'eu' }, { required: ['region'] })],
    ['sise', { ...template('sise: 1'), 'crd.yaml': databaseCrd({ size: { type: 'integer' } }) }],
    ['name', running({ name: step, ...unnamed })],
    ['param', kcl('a = option("param").oxr.kind')],
    ['shop', testing({ cases: 'shop', assert: ['true'] })],
    ['XApp', testing({ cases: 'XApp', assert: ['true'] })],
    ['min', { ...template('a: b'), ...defining({ count: { type: 'integer', min: 1 } }) }],
    ['int', { ...template('a: b'), ...defining({ count: { type: 'int' } }) }],
  ])('%s is told once, and mended by the name that is offered', (wrong, files) => expectMended(files, wrong, meant));

  it.each([
    [{ type: 'convert', toType: 'string' }, 'Put "toType" under "convert".'],
    [{ type: 'map', map: { eu: 'a' }, policy: {} }, '"policy" is indented too far. Line it up with "transforms".'],
    [{ type: 'string', string: { type: 'TrimPrefix', prefix: 'e' } }, 'Did you mean "trim"?'],
  ])('of the input %j is told %s', async (written, fix) => {
    expect(await errorsOf(transform(written))).toMatchObject([{ fix }]);
  });

  it('is shown its place if that is one level off', async () => {
    const files = {
      ...ofXr({ tier: 'a' }),
      ...defining({ parameters: { type: 'object', properties: { tier: { type: 'string' } } } }),
    };
    expect(await findingsOf(files)).toMatchObject([{ fix: expect.stringContaining('spec.parameters.tier') }]);
  });
});

describe('a broken rule of a schema', () => {
  it.each([
    [{ size: { type: 'integer', maximum: 5 } }, 'less than or equal to 5.'],
    [{ region: { type: 'string', pattern: '^us$' } }, "matches '^us$'."],
    [{ region: { type: 'string', maxLength: 1 } }, '"trunc 1"'],
    [{ zones: { type: 'array', items: { type: 'string' }, minItems: 2 } }, 'at least 2'],
  ])('%j is put in words', async (properties, fix) => {
    const [error] = await errorsOf({ ...template('a: b'), ...defining(properties) });
    expect(error.fix).toContain(fix);
  });
});

describe('a mistake in crosscheck.yaml', () => {
  it.each([
    ['silence: [never-ready]', 'such as { code: VALUE }'],
    ['tests: [{ name: a, assert: b }]', 'must be a list'],
    ['tests: [{ nmae: a }]', 'Did you mean "name"?'],
    ['policy: { destructive: Fail }', 'Did you mean "fail"?'],
    ['crossplane: latest', 'such as v1.17'],
    ['mocks:\n\t- kind: a', 'Indent it with spaces'],
  ])('%j is told %s', (text, hint) =>
    expect(checkFiles({ ...template('a: b'), 'crosscheck.yaml': text })).rejects.toThrow(hint),
  );
});
