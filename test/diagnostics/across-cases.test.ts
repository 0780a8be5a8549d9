import { describe, expect, it } from 'vitest';
import { checkEdit, checkFiles, codesOf, composing } from '../support/check.ts';
import { autoReady, composition, managed, xr } from '../support/manifests.ts';
import { kclDatabase, kclStep, lineOf } from './support.ts';

const xrs = (...specs) => specs.map((spec, index) => xr(spec, { name: `app${index}` }));

describe('changed lines', () => {
  // Neither condition names "gold", so no generated XR has it.
  const template = (size) =>
    composing(managed('db'), `{{ if eq (b64enc $xr.spec.tier) "Z29sZA==" }}\n{{ $size := ${size} }}\n{{ end }}`);
  const kcl = (size) =>
    composition([kclStep(kclDatabase('if _params.oxr.spec.tier[::-1] == "dlog":', `    size = ${size}`)), autoReady]);

  describe.each([
    ['a template', template],
    ['KCL', kcl],
  ])('of %s', (_, written) => {
    const edit = (...specs) =>
      checkEdit({ 'xrs.yaml': xrs(...specs), 'composition.yaml': written(20) }, { 'composition.yaml': written(50) });

    it('are listed when no case runs them', async () => {
      const { diagnostics, verdict } = await edit({ tier: 'tin' }, { tier: 'iron' });
      expect([verdict, ...codesOf({ diagnostics })]).toEqual(['needs-approval', 'unexercised-change']);
      expect(lineOf(diagnostics[0])).toContain('50');
    });

    it('need only one case to run them', async () => {
      expect((await edit({ tier: 'tin' }, { tier: 'gold' }, { tier: 'iron' })).diagnostics).toEqual([]);
    });
  });

  it('are not all the lines of a file that has moved', async () => {
    const base = { 'xrs.yaml': xrs({ tier: 'tin' }), 'old.yaml': template(20) };
    const edits = { 'old.yaml': undefined, 'new.yaml': template(20), 'xrs.yaml': xrs({ tier: 'iron' }) };
    expect((await checkEdit(base, edits)).diagnostics).toEqual([]);
  });

  it('behind an old guard come with the mock that opens it', async () => {
    const guarded = (size) =>
      composing(
        managed('db'),
        `{{ with (getComposedResource . "db").status.atProvider.endpoint }}\n{{ $url := print .host ${size} }}\n{{ end }}`,
      );
    const base = { 'xr.yaml': xr(), 'composition.yaml': guarded(1) };
    const report = await checkEdit(base, { 'composition.yaml': guarded(2) });
    const [{ code, message, fix }] = report.only.diagnostics;
    expect([code, ...codesOf(report)]).toEqual(['absent-observed-path']);
    expect(message).toContain('status.atProvider.endpoint.host of "db"');

    const mocked = await checkEdit(
      { ...base, 'crosscheck.yaml': fix.slice(fix.indexOf('\n')) },
      { 'composition.yaml': guarded(2) },
    );
    expect([...mocked.diagnostics, ...mocked.only.diagnostics]).toEqual([]);
  });
});

describe('two XRs that compose one object', () => {
  const named = (name) => ({ 'composition.yaml': composing(managed('db', {}, { metadata: { name } })) });
  const two = { 'xrs.yaml': xrs({}, {}) };

  it('are named together, as new only if the change brings it', async () => {
    const brought = await checkEdit({ ...two, ...named('{{ $xr.metadata.name }}') }, named('orders'));
    expect(brought.diagnostics).toMatchObject([
      { code: 'shared-object', message: expect.stringMatching(/^XApp\/app0 and XApp\/app1/) },
    ]);
    expect(brought.diagnostics[0].preexisting).toBeUndefined();
    expect((await checkEdit({ ...two, ...named('orders') }, {})).diagnostics).toMatchObject([{ preexisting: true }]);
  });

  it('do not include one XR in two folders', async () => {
    const report = await checkFiles({ 'a/xr.yaml': xr({ size: 1 }), 'b/xr.yaml': xr({ size: 2 }), ...named('orders') });
    expect([report.cases.length, report.diagnostics]).toEqual([2, []]);
  });
});

describe('advice on one XR of several', () => {
  it.each([0, 1])('depends on the values of that XR alone, in place %i', async (faulty) => {
    const written = composing(managed('database'), '{{ $found := getComposedResource . $xr.spec.key }}');
    const specs = [0, 1].map((index) => ({ key: index === faulty ? 'databsae' : 'database' }));
    const { cases } = await checkFiles({ 'xrs.yaml': xrs(...specs), 'composition.yaml': written });
    expect(cases.map(codesOf)).toEqual([0, 1].map((index) => (index === faulty ? ['unknown-resource-name'] : [])));
  });

  it("never has another XR's name in it", async () => {
    const written = composing(
      managed('db', {}, { metadata: { name: '{{ $xr.metadata.name }}' } }),
      '{{ $db := getComposedResource . $xr.metadata.name }}',
    );
    const { cases } = await checkFiles({ 'xrs.yaml': xrs({}, {}), 'composition.yaml': written });
    expect(cases.map(({ diagnostics }) => diagnostics[0].message.split(' ')[0])).toEqual(['"app0"', '"app1"']);
  });

  it.each([
    ['a sibling', 'subnet-a', 'subnet-b', []],
    ['a numbered sibling', 'subnet1', 'subnet2', []],
    ['another resource', 'database', 'cache', []],
    ['a mistyping', 'database', 'databsae', ['unknown-resource-name']],
  ])('knows a look-up of %s for what it is', async (_, key, name, codes) => {
    const written = composing(managed(key), `{{ $found := getComposedResource . "${name}" }}`);
    expect(codesOf((await checkFiles({ 'xr.yaml': xr(), 'composition.yaml': written })).only)).toEqual(codes);
  });
});
