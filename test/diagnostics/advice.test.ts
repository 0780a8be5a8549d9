import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { checkEdit, checkFiles, databaseCrd } from '../support/check.ts';
import { functionManifest, templateStep, xr, xrd } from '../support/manifests.ts';
import { renderFiles } from '../support/render.ts';
import {
  composingType,
  defining,
  errorsOf,
  filtering,
  kcl,
  patch,
  running,
  template,
  testing,
  transform,
  withInput,
} from './mistaken-files.ts';
import { expectSnippetsToParse, parseSnippet, snippetsOf } from './snippets.ts';
import { kclStep, lineOf } from './support.ts';

// The files, then parts of the first line, of the fix and of the line that is pointed at.
// prettier-ignore
const MISTAKES = [
  [template('a: {{ $xr.spec.region | qoute }}'), '"qoute", which is not a function', 'Did you mean "quote"?', 'qoute'],
  [template('a: {{ required "x" .a }}'), 'a function of Helm', 'fail', 'required'],
  [template('a: {{ $clas }}'), '$clas is not declared', 'Did you mean "$class"?', '$clas'],
  [template('a: {{ $other }}'), '$other is not declared', 'Declare it first', '$other'],
  [
    template('{{ if 1 }}{{ $b := 1 }}{{ end }}', 'a: {{ $b }}'),
    '$b is not declared',
    'before the block',
    'a: {{ $b }}',
  ],
  [template('a: {{ $xr.spec.region }', 'b: c'), 'not closed', '"}}"', 'a: {{'],
  [template('a: {{ $xr.spec.region', 'b: {{ "c" }}'), 'not closed', '"}}"', 'a: {{'],
  [template('{{- if $xr.spec.size }}', 'a: b'), 'This "if" has no "end"', '{{- end }}', '{{- if'],
  [
    template('{{- range $xr.spec.zones }}', '  {{- with . }}', 'a: b', '{{- end }}'),
    'This "with"',
    '{{- end }}',
    'with',
  ],
  [template('a: {{ $xr.spec.my-key }}'), 'cannot have a "-"', 'index', 'my-key'],
  [template('{{ if $xr.spec.size == 1 }}{{ end }}'), 'no operators', '(eq $xr.spec.size 1)', '=='],
  [template('a: {{ $xr.spec.tier | lower }}'), 'spec.tier of the XR, which is not set', 'default ""', 'lower'],
  [template('{{ $r := $xr.spec.regoin }}', 'a: {{ lower $r }}'), 'spec.regoin', 'Did you mean "region"', 'lower'],
  [template('a: {{ eq $xr.spec.size "10" }}'), 'a whole number with text', '"toString"', 'eq'],
  [template('{{- range $xr.spec.zones }}', 'a: {{ .observed }}', '{{- end }}'), 'the dot', '"$.observed"', '.observed'],
  [template('a: {{ .Values.region | upper }}'), 'reads .Values', '.observed.composite.resource', '.Values'],
  [template('a: {{ include "labels" }}'), 'takes 2 arguments', '(include "labels" .)', 'include'],
  [template('a: {{ index $xr.spec.zones "0" }}'), 'is indexed', 'without quotes', 'index'],
  [kcl('a = _params.oxr.spec.zones.append("b")'), 'has no "append"', 'spec.zones + [ITEM]', 'append'],
  [
    patch({ fromFieldPath: 'spec.a', transforms: { type: 'map' } }),
    'cannot be of type object',
    'as a list',
    'transforms',
  ],
  [testing({ assert: ['size(resources) == "1"'] }), 'is false', 'without quotes', 'size('],
  [template('a: {{ $xr.spec.zones.0 }}'), 'reads an item', '(index LIST 0)', 'zones.0'],
  [template('{{ with 1 }}{{ else if 2 }}{{ end }}'), '"else if"', '{{ else }}{{ if', 'else if'],
  [template('a: {{ join $xr.spec.zones "," }}'), 'is given a list', '(join "," $xr.spec.zones)', 'join'],
  [kcl('a = f"{_params}-db"'), 'does not parse', 'no f-strings', 'f"'],
  [kcl('a = int(_params.oxr.spec.region)'), 'not a number', 'strip any unit', 'int('],
  [running(kclStep('_f = lambda x, y {\n    x + y\n}\n_a = _f(1)')), 'takes 2', 'each parameter', '_f(1)'],
  [
    transform({ type: 'string', string: { type: 'Regexp', regexp: { match: '^us' } } }),
    'does not match',
    'every value',
    'regexp',
  ],
  [withInput({ inline: 'a: b' }), 'of type string', 'as an object', 'inline'],
  [filtering('observed.composite = 1'), 'does not parse', '==', 'expression'],
  [filtering('observed.composite.resource.spec.ha == true'), 'reads "ha"', 'has(', 'expression'],
  [filtering('observed.composite.resource.spec.size'), 'to give a boolean', '== true', 'expression'],
  [
    { ...template('a: b'), ...defining({ region: { type: 'string', enum: ['eu1', 'eu2'] } }) },
    'spec.region',
    'one of eu1 and eu2',
    'eu',
  ],
  [template('a: {{ printf "%sGi" 1 }}'), 'complaint of "printf"', '"%v"', 'printf'],
  [template('a: |', '  {{ toPrettyJson $xr.spec }}'), 'text block', '"nindent N"', 'toPrettyJson'],
  [
    { ...template('a: b'), ...defining({}), 'xr.yaml': { ...xr(), apiVersion: 'example.org/v2' } },
    'does not exist',
    'a version that',
    'example.org/v2',
  ],
  [template('a: b', '  c: d'), 'indented too far', 'Line it up', 'c: d'],
  [template('a: {{ "x: y" }}'), 'a value with ": " in it', '"quote"', 'x: y'],
  [
    running(templateStep('---\napiVersion: a.b/v1\nkind: Queue')),
    'kind Queue with no resource name',
    'setResourceName',
    'a.b/v1',
  ],
  [withInput({ source: 'inline' }), '"inline" is not a value', 'Did you mean "Inline"?', 'source: inline'],
  [withInput({ inline: undefined, inlne: {} }), 'a field "inlne"', 'Did you mean "inline"?', 'inlne'],
  [kcl('a = _parms.oxr'), '"_parms" is not defined', 'Did you mean "_params"?', '_parms'],
  [kcl('a = 1 if 1 = 2 else 3'), 'does not parse', '"=="', 'if 1'],
  [template('{{ template "a" . }}'), 'No template is called "a".', '"define"', 'template "a"'],
  [patch({ fromFieldPath: 'spec.a', transforms: ['map'] }), 'of type string', 'each item of "transforms"', '- map'],
  [template('{{ /* a */ }}'), 'A comment of a template', '{{/* TEXT */}}', '/* a'],
  [template('a: "{{ quote 1 }}"'), 'after a closing quote', 'once', 'quote'],
  [template('a: b', '{{ set (dict) "a" 1 }}', 'c: d'), "Go's own notation", '$_ :=', 'set'],
  [kcl('a = {b.io/c-d = 1}'), '"b" is not defined', '"b.io/c-d"', 'b.io'],
  [kcl('a = all x in [1]: x'), 'does not parse', 'in braces', 'all x'],
  [transform({ type: 'map', map: { pairs: { eu: 'a' } } }), 'no entry', 'without "pairs"', 'map:'],
  [template('{{ range $i := $xr.spec.zones }}{{ index $xr.spec.zones $i }}{{ end }}'), 'indexed', '$i, $item', 'range'],
  [kcl('a = "{}{}".format(1)'), 'fewer values', 'for each', 'format'],
  [kcl('a = [x for x in [] if x not None]'), 'does not parse', '"is not None"', 'not None'],
  [transform({ type: 'math', math: { type: 'Multiply', multiply: 1.5 } }), 'of type number', 'a whole number', '1.5'],
  [patch({ type: 'PatchSet', name: 'a' }), 'a field "name"', '"patchSetName"', 'name: a'],
  [template('a: {{ toYaml $xr.spec.zones }}'), 'a list on the line of its key', 'nindent', 'toYaml'],
  [running(kclStep('_m = {a = "b"}\n_a = _m.get("a")')), 'no method "get"', '(_m[KEY] or DEFAULT)', '_m.get'],
  [template('a: {{ lower $xr.spec.parameters.region }}'), 'is not set', 'without "parameters"', 'parameters'],
  [template('a: {{ lower $xr.spec.team }}'), 'is not set', '"team" is under "tags"', 'team'],
  [withInput({ source: true }), 'of type boolean', 'in quotes', 'source'],
  [kcl('a = true'), '"true" is not defined', '"True"', 'true'],
  [kcl('a = base64.encode("a")'), '"base64" is not defined', 'import base64', 'base64'],
  [kcl('a = _params.oxr.spec.tier.lower()'), 'spec.tier of the XR', '"?."', 'tier'],
  [kcl('a = {'), 'This "{" is not closed', '"}"', 'a = {'],
  [kcl('a = True && False'), 'does not parse', '"and"', '&&'],
  [kcl('a = "a".uper()'), 'no "uper"', 'Did you mean "upper"?', 'uper'],
  [patch({ type: 'FromCompositeFieldpath' }), 'is not a value', '"FromCompositeFieldPath"?', 'Fieldpath'],
  [patch({ toFieldPath: 'spec.a' }), '"fromFieldPath" is missing', 'Add "fromFieldPath"', 'toFieldPath'],
  [transform({ type: 'string', string: { fmt: '%s' } }), '"type" is missing', 'Format', 'string:'],
  [transform({ type: 'map', map: { us: 'a' } }), 'no entry for "eu"', 'fallbackValue', 'map:'],
  [transform({ type: 'math', math: { type: 'Multiply', multiply: 2 } }), 'needs a number', 'toType: int64', 'math:'],
  [composingType('example.org/v1', 'XAp'), 'names XAp', 'kind: XApp }', 'kind: XAp'],
  [composingType('exampel.org/v1', 'XApp'), 'exampel.org/v1', 'apiVersion: example.org/v1', 'exampel.org'],
  [composingType('example.org/v2', 'XApp'), 'example.org/v2', 'apiVersion: example.org/v1', 'example.org/v2'],
  [
    { ...template('a: b'), ...defining({ region: { type: 'string', enum: ['us', 'EU'] } }) },
    'spec.region',
    '"EU"?',
    'eu',
  ],
  [
    { ...template('size: "1"'), 'crd.yaml': databaseCrd({ size: { type: 'integer' } }) },
    'size',
    'without quotes',
    'size',
  ],
  [testing({ assert: ['resources.db.spec.forProvider.size == 2'] }), 'is false', 'change the test', '== 2'],
  [testing({ assert: ['resources.db.spec.forProvider.sise == 1'] }), 'no such key', 'Did you mean "size"?', 'sise'],
  [testing({ assert: ['resources.db.kind = "a"'] }), 'cannot be evaluated', '"=="', 'kind ='],
  [testing({ fails: true }), 'should fail', 'change the test', 'fails'],
].map(([files, cause, fix, line]) => ({ files, cause, fix, line }));

describe('an ordinary mistake', () => {
  it.each(MISTAKES)('is told as $cause, with the fix $fix', async ({ files, cause, fix, line }) => {
    const [error, ...others] = await errorsOf(files);
    expect(others).toEqual([]);
    expect(error.message.split('\n')[0]).toContain(cause);
    expect(error.fix).toContain(fix);
    expect(lineOf(error)).toContain(line);
    expectSnippetsToParse(error.fix);
  });

  it("keeps its code, and upstream's text below the plain sentence", async () => {
    const { failure, diagnostics } = await renderFiles(template('a: {{ qoute 1 }}'));
    expect(failure.message).toMatch(/^pipeline step .* function "qoute" not defined$/);
    expect(diagnostics[0].code).toBe('fatal-result');
    expect(diagnostics[0].message.split('\n').slice(1)).toEqual([failure.message]);
  });

  it('is still the old one after lines move and a guess changes', async () => {
    const report = await checkEdit(template('a: {{ $clas }}'), template('{{ $claz := 1 }}', 'a: {{ $clas }}'));
    expect(report.only.diagnostics).toMatchObject([{ preexisting: true }]);
  });

  it('points into the file that has the open block, not the last of the folder', async () => {
    const [error] = await errorsOf({
      ...withInput({ source: 'FileSystem', inline: undefined, fileSystem: { dirPath: 'templates' } }),
      'templates/a.tmpl': '# a\n{{ if true }}\n',
      'templates/b.tmpl': '# b\n',
    });
    expect(error).toMatchObject({ file: 'templates/a.tmpl', line: 2 });
  });

  it('names the file that cannot be read, where that is why a Composition is missing', async () => {
    const errors = await errorsOf({
      ...template('a: b'),
      ...defining({}),
      'composition.yaml': 'kind: Composition\nspec: %',
    });
    expect(errors.find(({ code }) => code === 'no-composition').fix).toContain('Mend composition.yaml first');
  });

  it('does not blame the Composition of a sibling kind', async () => {
    const [error] = await errorsOf({ ...composingType('example.org/v1', 'XApi'), 'api.yaml': xrd({ kind: 'XApi' }) });
    expect(error).toMatchObject({ code: 'no-composition', file: 'xr.yaml' });
  });

  it('names the compositeTypeRef where there is no XRD to tell who is right', async () => {
    const files = { ...composingType('example.org/v1', 'XAp'), 'xrd.yaml': undefined };
    await expect(checkFiles(files)).rejects.toThrow('correct the compositeTypeRef at composition.yaml:8');
  });
});

describe('a snippet to paste', () => {
  it.each(readdirSync('docs').filter((file) => file.endsWith('.md')))('parses in docs/%s', (file) => {
    for (const [, block] of readFileSync(`docs/${file}`, 'utf8').matchAll(/^```yaml\n([^]*?)^```/gm))
      expect(
        parseAllDocuments(block).flatMap(({ errors }) => errors),
        block,
      ).toEqual([]);
  });

  it('is refused by this test if it does not parse', () => {
    for (const snippet of ['version: >=v0.6.0', '{{ if }}', 'if a: ...']) expect(() => parseSnippet(snippet)).toThrow();
  });

  it('has a range of versions in quotes', async () => {
    const pinning = (version) => ({
      'fn.yaml': functionManifest('function-go-templating', `a.io/b/function-go-templating:${version}`),
    });
    const { only } = await checkEdit({ ...template('a: b'), ...pinning('>=v0.6.0') }, pinning('v9.0.0'));
    const [snippet] = only.diagnostics.flatMap(({ fix }) => snippetsOf(fix));
    expect(parseSnippet(snippet).functions[0].version).toBe('>=v0.6.0');
  });

  it('guards a first reconcile in KCL', async () => {
    const [error] = await errorsOf(kcl('a = _params.ocds.db.Resource.status.id'));
    expect(snippetsOf(error.fix)).toHaveLength(1);
    expectSnippetsToParse(error.fix);
  });
});
