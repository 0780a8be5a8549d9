import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { defining, flag, text } from '../check/search/support.ts';
import { workspace } from '../support/cli.ts';
import { xr } from '../support/manifests.ts';

const resource = (key) =>
  `{apiVersion: db.example.org/v1, kind: Database, metadata: {annotations: {gotemplating.fn.crossplane.io/composition-resource-name: ${key}}}}`;
const COMPOSITION = `apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: app}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XApp}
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
          {{- $spec := .observed.composite.resource.spec }}
          ${resource('db')}
          {{- if $spec.ha }}
          ---
          ${resource('replica')}
          {{- end }}
          {{- if eq (dig "resources" "db" "resource" "status" "atProvider" "state" "" .observed) "available" }}
          ---
          ${resource('user')}
          {{- end }}
          {{- if eq (sha256sum (toString $spec.size)) "abc" }}
          ---
          ${resource('rare')}
          {{- end }}
          {{- if eq (toString $spec.size) "huge" }}{{ fail "too large" }}{{ end }}
`;
const lineOf = (part) => COMPOSITION.split('\n').findIndex((line) => line.includes(part)) + 1;
const repository = () =>
  workspace({
    'xrd.yaml': defining({ ha: flag, size: { ...text, enum: ['small', 'huge'] } }),
    'xr.yaml': xr(),
    'c.yaml': COMPOSITION,
  });
const coverageOf = async (space, ...flags) =>
  JSON.parse((await space.crosscheck('coverage', '--format', 'json', ...flags)).stdout);
const reachers = ({ compositions: [{ lines }] }) =>
  ['db', 'replica', 'user', 'rare'].map((key) => lines.find(({ line }) => line === lineOf(`name: ${key}}`)).reachedBy);

describe('crosscheck coverage', () => {
  it('tells what examples and generated XRs reach, and a valid XR that fails', async () => {
    const report = await coverageOf(repository());
    expect(reachers(report)).toEqual(['examples', 'generated', 'generated', 'nothing']);
    expect(report.compositions[0].failures).toMatchObject([
      { subject: 'An XR with spec.size: "huge"', line: lineOf('too large'), xr: { spec: { size: 'huge' } } },
    ]);
    expect(report.compositions[0].branches).toContainEqual({
      file: 'c.yaml',
      line: lineOf('$spec.ha'),
      branch: 'makes $spec.ha true',
      reachedBy: 'generated',
    });
  });

  it('prints text and lcov', async () => {
    const space = repository();
    const [{ stdout: shown, code }, { stdout: lcov }] = await Promise.all([
      space.crosscheck('coverage'),
      space.crosscheck('coverage', '--format', 'lcov'),
    ]);
    expect(code).toBe(0);
    expect(shown).toContain(`Nothing reaches line ${lineOf('name: rare')} of c.yaml`);
    expect(shown).toContain('An XR with spec.size: "huge" fails');
    expect(lcov).toMatch(new RegExp(`^TN:\nSF:c.yaml\n.*\nDA:${lineOf('name: rare')},0\n.*\nend_of_record\n$`, 's'));
  });

  it('writes examples that reach it all and pass a check, and keeps a file that was edited', async () => {
    const space = repository();
    await coverageOf(space, '--write', 'generated');
    expect(reachers(await coverageOf(space))).toEqual(['examples', 'examples', 'examples', 'nothing']);
    expect((await space.crosscheck('check')).code).toBe(0);

    const [name] = readdirSync(path.join(space.dir, 'generated'));
    space.write({ [`generated/${name}`]: '# mine\n' });
    const { code, stderr } = await space.crosscheck('coverage', '--write', 'generated');
    expect([code, readFileSync(path.join(space.dir, 'generated', name), 'utf8')]).toEqual([2, '# mine\n']);
    expect(stderr).toContain('is not one that "coverage" wrote');
  });

  it('says so when there is no Composition', async () => {
    const { code, stderr } = await workspace({ 'xr.yaml': xr() }).crosscheck('coverage');
    expect([code, stderr]).toEqual([2, expect.stringContaining('there is no Composition')]);
  });
});
