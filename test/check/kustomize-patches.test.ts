import { describe, expect, it } from 'vitest';
import { checkEdit, composing, reasonsOf } from '../support/check.ts';
import { managed, xr } from '../support/manifests.ts';

const base = { 'composition.yaml': composing(managed('db')), 'xr.yaml': xr() };
const patched = (...patches) => ({ 'kustomization.yaml': { resources: Object.keys(base), patches } });
const inline = (kind, path) => ({ target: { kind }, patch: `- { op: remove, path: ${path} }` });

describe('a Kustomize patch', () => {
  it.each([
    ['a Composition, in a file', { ...patched({ path: 'p/cut.yaml' }), 'p/cut.yaml': composing(managed('other')) }],
    ['a Composition, inline', patched(inline('Composition', '/spec/pipeline/0'))],
    ['an XR', patched(inline('XApp', '/spec/ha'))],
  ])('is held when it changes %s', async (_, edits) => {
    expect(reasonsOf(await checkEdit(base, edits))).toEqual(['unread']);
  });

  it('is held when it is removed, but not when it stays', async () => {
    const before = { ...base, ...patched(inline('Composition', '/spec/pipeline/0')) };
    expect(reasonsOf(await checkEdit(before, patched()))).toEqual(['unread']);
    expect((await checkEdit(before, { 'xr.yaml': xr({ size: 2 }) })).verdict).toBe('passed');
  });

  it.each([
    ['another kind', inline('Deployment', '/spec/replicas')],
    ['only labels', inline('Composition', '/metadata/labels/team')],
  ])('passes when it changes %s', async (_, patch) => {
    expect((await checkEdit(base, patched(patch))).verdict).toBe('passed');
  });
});
