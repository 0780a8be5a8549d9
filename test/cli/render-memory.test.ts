import { expect, it } from 'vitest';
import { workspace } from '../support/cli.ts';
import { composition, templateStep, xr } from '../support/manifests.ts';
import { kclStep } from '../support/runaways.ts';

const lists = templateStep('{{ $all := list }}{{ range until 100 }}{{ $all = append $all (until 400000) }}{{ end }}');
const copies = templateStep(
  '{{ $a := dict }}{{ range until 22 }}{{ $a = dict "a" $a "b" $a }}{{ end }}{{ $_ := deepCopy $a }}',
);
const maps = kclStep('maps = [{a = [i]} for j in range(1000) for i in range(3000)]');

it.each([
  ['render', 'long lists', lists],
  ['render', 'one call that copies without end', copies],
  ['explain', 'KCL', maps],
])('%s stops %s at the memory limit, and names it', async (command, _, step) => {
  const { run } = workspace({ 'xr.yaml': xr(), 'c.yaml': composition([step]) });
  expect(await run([command, 'xr.yaml', 'c.yaml'], { CROSSCHECK_RENDER_MEGABYTES: '64' })).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/^[^\n]+memory limit of 64 MB, which CROSSCHECK_RENDER_MEGABYTES sets[^\n]+\n$/),
  });
});
