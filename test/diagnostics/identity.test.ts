import { describe, expect, it } from 'vitest';
import { checkEdit, composing, databaseCrd } from '../support/check.ts';
import { autoReady, composition, managed, observed, xr } from '../support/manifests.ts';
import { kclDatabase, kclStep } from './support.ts';

/** These work with the observed resource and fail for a new XR, which is an error beside the case's result. */
const whenNew = {
  'an action': (shift, fault) =>
    composing(shift, `{{ if not .observed.resources }}{{ fail "${fault}" }}{{ end }}`, managed('db')),
  'an included template': (shift, fault) =>
    composing(
      shift,
      `{{ define "it" }}{{ fail "${fault}" }}{{ end }}`,
      '{{ if not .observed.resources }}{{ include "it" . }}{{ end }}',
      managed('db'),
    ),
  'broken YAML': (shift, fault) =>
    composing(managed('db'), '---', shift, `{{ if not .observed.resources }}\na: 1\n  b: ${fault}\n{{ end }}`),
  KCL: (shift, fault) =>
    composition([kclStep(`${shift}\n${kclDatabase(`if not _params.ocds: host = ["${fault}"][1]`)}`), autoReady]),
};

describe.each(Object.entries(whenNew))('a failure in %s', (_, written) => {
  const base = { 'xr.yaml': xr(), 'db.yaml': observed('db'), 'composition.yaml': written('# one', 'db:5432') };

  it('stays old when its lines shift and its file moves', async () => {
    const moved = { 'composition.yaml': undefined, 'apis/app.yaml': written('# one\n# two\n# three', 'db:5432') };
    const { only, verdict } = await checkEdit(base, moved);
    expect([verdict, only.diagnostics]).toMatchObject(['passed', [{ severity: 'error', preexisting: true }]]);
    expect(Object.getOwnPropertySymbols(only.diagnostics[0])).toEqual([]);
  });

  it('is new when it is another one', async () => {
    const { verdict } = await checkEdit(base, { 'composition.yaml': written('# one', 'db:6432') });
    expect(verdict).toBe('failed');
  });
});

it('tells refusals apart by values that look like positions', async () => {
  const written = (host) => ({ 'composition.yaml': composing(managed('db', { host })) });
  const base = { 'xr.yaml': xr(), 'crd.yaml': databaseCrd({ host: { type: 'string', pattern: '^[a-z]+$' } }) };
  const { only } = await checkEdit({ ...base, ...written('db:5432') }, written('db:6432'));
  expect([only.status, only.diagnostics[0].preexisting]).toEqual(['failed', undefined]);
});
