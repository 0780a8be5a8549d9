import { expect, it } from 'vitest';
import { referencedBy } from '../../src/fetch/files/relevance.ts';
import { workspace } from '../support/cli.ts';
import { bundleOf, xr } from '../support/manifests.ts';
import { kclComposition, kclDatabase } from '../support/sources.ts';

const FILES = ['apis/policy.txt', 'policies/gold.rego', 'policies/deep/tin.rego', 'docs/guide.md', 'notes.txt'];

it.each([
  ['file.read("apis/policy.txt")', ['apis/policy.txt']],
  ["file.exists(file.modpath() + '/policy.txt')", ['apis/policy.txt']],
  ['file.read("policies/" + _tier)', ['policies/gold.rego', 'policies/deep/tin.rego']],
  ['file.read("./policies/deep/${_tier}.rego")', ['policies/deep/tin.rego']],
  ['file.read("policies/deep/{}.rego".format(_tier))', ['policies/deep/tin.rego']],
  ['file.glob("**/*.md")', ['docs/guide.md']],
  ['file.size(_name + ".txt")', ['apis/policy.txt', 'notes.txt']],
  ['"apis/policy.txt"', []],
])('KCL with %s is given %j', (expression, expected) => {
  const code = kclDatabase(expression);
  for (const files of [{ 'main.k': code }, { 'composition.json': JSON.stringify(kclComposition(code)) }])
    expect(FILES.filter(referencedBy(bundleOf(files)))).toEqual(expected);
});

it('an edit to a text file that only KCL names is a change', async () => {
  const size = 'file.read("size.txt") if file.exists("size.txt") else "none"';
  const { write, commit, crosscheck } = workspace({
    'xr.yaml': xr(),
    'composition.yaml': kclComposition(`import file\n${kclDatabase(size)}`),
    'size.txt': 'small',
  });
  commit();
  write({ 'size.txt': 'large' });
  const { stdout } = await crosscheck('check', '--base', 'HEAD', '--format', 'json');
  expect(JSON.parse(stdout).cases[0].changes[0].fields).toMatchObject([{ before: 'small', after: 'large' }]);
});
