import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readUserFile } from '../../src/manifests/yaml/user-file.ts';
import { writeYaml } from '../../src/manifests/yaml/write.ts';
import { inertText, inertYaml, jsonText } from '../../src/reports/runner-commands.ts';
import { composing } from '../support/check.ts';
import { workspace } from '../support/cli.ts';
import { managed, xr } from '../support/manifests.ts';

/** The lines that the runners of GitHub Actions or Azure Pipelines would look up a command for. */
const obeyedIn = (output) =>
  output.split(/[\r\n]/).filter((line) => /^::[a-z].*::/i.test(line.trimStart()) || /##(vso)?\[/.test(line));

const commands = 'a\n::error::one\n  ::add-mask::two\r::warning::three ##[error]four ##vso[task.complete]five';

it('no command prints a line that a CI runner obeys', async () => {
  const template = (size) =>
    composing(
      '{{ if $xr.spec.refuse }}{{ fail $xr.spec.note }}{{ end }}',
      managed('db', { size, [commands]: 1, note: commands + size }),
    );
  const files = { 'xr.yaml': xr(), 'composition.yaml': template(1) };
  const base = workspace(files).dir;
  const { crosscheck } = workspace({
    ...files,
    'composition.yaml': template(2),
    'refused.yaml': xr({ refuse: true, note: commands }, { name: 'refused' }),
    [`${commands}.yaml`]: xr({}, { name: commands }),
  });
  const check = ['check', '--base', base];
  for (const args of [
    ...['text', 'json', 'markdown', 'junit', 'sarif'].map((format) => [...check, '--format', format]),
    [...check, '--list'],
    ['render', 'xr.yaml', 'composition.yaml'],
    ['render', 'refused.yaml', 'composition.yaml'],
    ['explain', 'refused.yaml', 'composition.yaml', '--format', 'json'],
  ]) {
    const { stdout, stderr } = await crosscheck(...args);
    expect(stdout + stderr, args.join(' ')).toContain('four');
    expect(obeyedIn(`${stdout}\n${stderr}`), args.join(' ')).toEqual([]);
  }
});

it('JSON and YAML keep their values', () => {
  const unit = fc.constantFrom(
    '::error::',
    '##[',
    '##vso[',
    '#',
    ':',
    '[',
    '\n',
    '\r',
    ' ',
    '\u00a0',
    '\u0085',
    '"',
    'word '.repeat(15),
  );
  const text = fc.string({ unit, maxLength: 8 });
  fc.assert(
    fc.property(text, text, (key, member) => {
      const value = { list: [{ [key]: member }] };
      const [json, yaml] = [jsonText(value), inertYaml(value, writeYaml)];
      expect([json, yaml, inertText(member)].flatMap(obeyedIn)).toEqual([]);
      expect(JSON.parse(json)).toEqual(value);
      expect(readUserFile('', yaml)[0].value).toEqual(readUserFile('', json)[0].value);
    }),
    { seed: 19, numRuns: 300 },
  );
});

it('an IPv6 address is left as it is', () => {
  const hosts = { hosts: '127.0.0.1 localhost\n::1 localhost\n' };
  expect(inertYaml(hosts, writeYaml)).toBe(writeYaml(hosts));
});
