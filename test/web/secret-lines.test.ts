import { expect, it } from 'vitest';
import { textOf } from '../../src/web/code/yaml-lines.ts';
import { rowsOf } from '../../src/web/diff/rows.ts';
import { checkFiles, composing } from '../support/check.ts';
import { managed, xr } from '../support/manifests.ts';

const KEPT = 'never-changes-11';
const items = (password, other) => ['first', password, 'between', KEPT, 'more', other];
const forms = {
  'a list': items,
  'a JSON policy': (...values) => JSON.stringify({ Statement: [{ Resource: items(...values) }] }, null, 2),
  'plain text': (...values) =>
    items(...values)
      .map((item) => `allow "${item}"\n`)
      .join(''),
};

const markedIn = (fields) => rowsOf(fields).flatMap((row) => (row.kind === 'change' ? textOf(row.after) : []));

it.each(Object.keys(forms))('marks the line of a changed secret in %s, and no unchanged one', async (form) => {
  const files = (password, other) => ({
    'xr.yaml': xr(),
    'secret.yaml': { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' }, stringData: { password, token: KEPT } },
    'composition.yaml': composing(managed('db', { policy: forms[form](password, other) })),
  });
  const markedWith = async (other) => {
    const report = await checkFiles(files('battery-staple-77', other), files('correct-horse-42', 'old'));
    expect(JSON.stringify(report)).not.toMatch(/battery|horse|never-changes/);
    return markedIn(report.cases[0].changes[0].fields);
  };
  expect(await markedWith('old')).toEqual([expect.stringContaining('[secret]')]);
  expect(await markedWith('new')).toEqual([expect.stringContaining('[secret]'), expect.stringContaining('new')]);
});

it('marks only the secrets of a list that an earlier release stored', () => {
  const list = ['first', '[secret]', 'last'];
  expect(markedIn([{ path: 'args', before: list, after: list }])).toEqual(['  - "[secret]"']);
});
