import { expect, it } from 'vitest';
import { checkFiles, composing, onceReady } from '../support/check.ts';
import { managed, xr } from '../support/manifests.ts';

const links = Array.from({ length: 40 }, (_, index) => index);
const settle = async (...pieces) =>
  (await checkFiles({ 'xr.yaml': xr(), 'composition.yaml': composing(...pieces) })).only;
const count = '(len ($.observed.resources | default dict))';
const repeated = (times) => [`{{ range $i := until (int ${times}) }}`, managed('r{{ $i }}'), '{{ end }}'];

it('a chain of 40 gated resources settles', async () => {
  const chain = links.map((index) => onceReady(`link-${index}`, managed(`link-${index + 1}`)));
  const { status, changes } = await settle(managed('link-0'), ...chain);
  expect([status, changes.length]).toEqual(['added', 41]);
});

it("so does one whose links wait for the XR's status", async () => {
  const status = `---\napiVersion: example.org/v1\nkind: XApp\nstatus: {done: {{ min 40 ${count} }}}`;
  expect((await settle(...repeated('(add1 $xr.status.done)'), status)).changes).toHaveLength(41);
});

it('and a value that is handed along 40 resources', async () => {
  const copyOf = (index) =>
    `{{ dig \`resources\` \`link-${index}\` \`resource\` \`spec\` \`forProvider\` \`id\` \`\` $.observed }}`;
  const chain = links.map((index) => managed(`link-${index + 1}`, { id: copyOf(index) }));
  const { changes } = await settle(managed('link-0', { id: 'handed-on' }), ...chain);
  expect(changes.filter((change) => JSON.stringify(change).includes('handed-on'))).toHaveLength(41);
});

it.each([
  ['oscillates', repeated(`(sub 1 ${count})`), '32 reconciles that made no progress'],
  ['grows for ever', repeated(`(add1 ${count})`), '100 reconciles that each brought something new'],
])('an XR that %s is stopped', async (_, pieces, limit) => {
  const { status, diagnostics } = await settle(...pieces);
  expect([status, diagnostics[0].message]).toEqual(['unchecked', `The XR is still changing after ${limit}.`]);
});
