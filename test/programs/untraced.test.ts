import { describe, expect, it } from 'vitest';
import { checkEdit } from '../support/check.ts';
import { composition, functionManifest, xr } from '../support/manifests.ts';
import { project } from '../support/project.ts';

const database = (size) => ({ apiVersion: 'db.example.org/v1', kind: 'Database', spec: { size } });
/** Its size is the first number in the step's script or in the function's data. */
const remote = (request, { code }) => {
  const size = Number(/\d+/.exec(request.input?.script ?? code.files?.get('functions/db/sizes.txt') ?? '')?.[0] ?? 0);
  const missed = code.files && { 'functions/db/main.js': [] };
  return { desired: { resources: { db: { resource: database(size) } } }, ...(missed && { missed }) };
};
async function holdsOf(files, edits) {
  const { groups } = await checkEdit(files, edits, { settings: { runFunctions: true }, remote });
  return groups
    .filter(({ gate }) => gate !== 'pass')
    .map(({ summary }) => /of the change to (.*?)\. It/.exec(summary)?.[1] ?? summary);
}

describe('a change that cannot be traced', () => {
  const scripted = (script) => ({
    'c.yaml': composition([{ step: 'db', functionRef: { name: 'db' }, input: { kind: 'Script', script } }]),
  });
  const at = (tag, name = 'function-python') => ({
    'fn.yaml': functionManifest('db', `example.org/acme/${name}:${tag}`),
  });
  const files = { 'xr.yaml': xr(), ...scripted('a = 1\nb = 2\n'), ...at('v1.0.0') };

  it.each([
    ['a script with no effect', scripted('a = 1\nb = 3\n'), ['the input of step "db" in c.yaml']],
    ['a script with one', scripted('a = 5\nb = 2\n'), []],
    ["a script's comments", scripted('a = 1  # one\n\nb = 2\n'), []],
    ['an image with no effect', at('v1.1.0'), ['the image example.org/acme/function-python:v1.1.0']],
  ])('to %s', async (_, edits, held) => expect(await holdsOf(files, edits)).toEqual(held));

  it.each([
    ['has no effect', 'a = 5\nb = 2\nc = 4\n', [expect.stringMatching(/^line \d+ of c.yaml$/)]],
    ['is a comment', 'a = 5\nb = 2\nc = 3  # three\n', []],
  ])('is judged by itself where a second edit %s', async (_, script, held) =>
    expect(await holdsOf({ ...files, ...scripted('a = 1\nb = 2\nc = 3\n') }, scripted(script))).toEqual(held),
  );

  it('passes between releases that a built-in knows', async () => {
    const [was, now] = ['v0.5.0', 'v0.5.1'].map((tag) => ({
      'fn.yaml': functionManifest('db', `xpkg.crossplane.io/crossplane-contrib/function-auto-ready:${tag}`),
    }));
    expect(await holdsOf({ ...files, ...was }, now)).toEqual([]);
  });

  const { 'functions/db/kcl.mod': _, 'functions/db/main.k': __, ...bare } = project();
  const withData = {
    ...bare,
    'functions/db/package.json': '{}',
    'functions/db/main.js': 'read("sizes.txt")',
    'functions/db/sizes.txt': '1 2',
  };

  it.each([
    ['data that the code names', { 'functions/db/sizes.txt': '1 3' }, ['functions/db/sizes.txt']],
    ['such data with an effect', { 'functions/db/sizes.txt': '2 2' }, []],
    ['other files', { 'functions/db/notes.txt': 'x', 'functions/db/package.json': '{"version": "2"}' }, []],
  ])('to %s', async (_, edits, held) => expect(await holdsOf(withData, edits)).toEqual(held));
});
