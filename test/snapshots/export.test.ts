import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { locate, readManifests } from '../../src/manifests/manifest.ts';
import { Cutter } from '../../src/snapshots/export/cutter.ts';
import { snapshotsOfFiles } from '../../src/tasks/snapshots/clusters-of-files.ts';
import { ExportReader } from '../../src/tasks/snapshots/export-reader.ts';
import { exportText, inChunks } from '../../src/tasks/snapshots/export-text.ts';
import { inMemory } from '../../src/tasks/snapshots/open-snapshot.ts';
import { yaml } from '../support/manifests.ts';
import { inProcess, liveResource, liveXr, manifestsIn, snapshotOf } from '../support/snapshots.ts';

const list = (items) => ({ apiVersion: 'v1', items, kind: 'List', metadata: { resourceVersion: '' } });
const asKubectl = (value) => stringify(value, { version: '1.1', indentSeq: false, aliasDuplicateObjects: false });
const inHalves = (items, print) => [items.slice(0, 1), items.slice(1)].map((some) => print(list(some))).join('');
const asJson = (value) => `${JSON.stringify(value, null, 4)}\n`;
const asFlow = (value) =>
  stringify(value, {
    collectionStyle: 'flow',
    defaultStringType: 'QUOTE_DOUBLE',
    defaultKeyType: 'PLAIN',
    aliasDuplicateObjects: false,
  });

const FORMS = {
  'a YAML List': (items) => asKubectl(list(items)),
  'a YAML List with indented items': (items) => `# exported\n---\n${yaml(list(items))}`,
  'a YAML stream': (items) => yaml(...items),
  'a YAML sequence': (items) => asKubectl(items),
  'a JSON List': (items) => asJson(list(items)),
  'a minified JSON List': (items) => JSON.stringify(list(items)),
  'a JSON array': asJson,
  'JSON lines': (items) => items.map((item) => JSON.stringify(item)).join('\n'),
  'appended JSON Lists': (items) => inHalves(items, asJson),
  'flow style': (items) => `---\n${asFlow(list(items))}`,
};
const SAVINGS = {
  'as it is': (text) => Buffer.from(text),
  'by cmd.exe': (text) => Buffer.from(text.replaceAll('\n', '\r\n')),
  'by Out-File': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
  'by Windows PowerShell': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'by gzip': (text) => gzipSync(text),
};

async function read(bytes, size = bytes.length) {
  async function* chunks() {
    for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
  }
  const reader = new ExportReader(inProcess);
  await reader.read('fleet.yaml', exportText('fleet.yaml', chunks()));
  return manifestsIn(await inMemory('', reader.pack()));
}
const objectsOf = (manifests) => manifests.map(({ object }) => object);
const byName = (objects) => objects.toSorted((left, right) => left.metadata.name.localeCompare(right.metadata.name));

describe('an export', () => {
  it('gives the objects and lines that reading it whole does, however it is printed, saved and delivered', async () => {
    const awkward = fc.constantFrom(
      '- a',
      'items:',
      '---',
      '"items": [',
      '}]',
      '\\',
      '"',
      "it's",
      ' # b',
      '\n',
      'é😀',
      'kind: List',
    );
    const note = fc.array(awkward, { maxLength: 5 }).map((parts) => `x${parts.join('')}x`);
    const cases = fc.tuple(
      fc.array(note, { minLength: 2, maxLength: 4 }),
      fc.constantFrom(...Object.values(FORMS)),
      fc.constantFrom(...Object.values(SAVINGS)),
      fc.integer({ min: 1, max: 200 }),
    );
    const property = fc.asyncProperty(cases, async ([notes, print, save, size]) => {
      const items = notes.map((text, index) => liveXr(`xr-${index}`, { text, items: [{ text }, [text]] }));
      const text = print(items);
      const found = await read(save(text), size);
      expect(byName(objectsOf(found))).toEqual(items);
      const lines = (manifests) => manifests.map((manifest) => locate(manifest).line);
      expect(lines(found)).toEqual(lines(readManifests('fleet.yaml', text)));
    });
    await fc.assert(property, { seed: 19, numRuns: 150 });
  });

  it('may be Lists that the shell has appended to each other', async () => {
    const items = [liveXr('a'), liveXr('b')];
    expect(objectsOf(await read(Buffer.from(inHalves(items, asKubectl))))).toEqual(items);
  });

  it.each(['a YAML List', 'a minified JSON List', 'flow style'])('is never held whole if it is %s', async (form) => {
    const items = Array.from({ length: 5 }, (_, index) => liveXr(`xr-${index}`, { filler: 'x'.repeat(600_000) }));
    const text = FORMS[form](items);
    const cutter = new Cutter();
    const pieces = [...[...inChunks(text)].flatMap((chunk) => cutter.add(chunk)), ...cutter.end()];
    expect(pieces.map(({ itemLines }) => itemLines?.length)).toEqual([2, 2, 1, undefined]);
    expect(byName(objectsOf(await read(Buffer.from(text))))).toEqual(items);
  });

  it.each(['a YAML List', 'a JSON List', 'a JSON array'])('is refused if it is %s that was cut short', async (form) => {
    const text = FORMS[form]([liveXr('a'), liveXr('b')]);
    for (const end of [text.indexOf('uid-b'), text.lastIndexOf('Ready')])
      await expect(read(Buffer.from(text.slice(0, end)))).rejects.toThrow(/cut short/);
  });

  it('is refused in another encoding', async () => {
    await expect(read(Buffer.from(yaml(liveXr('café')), 'latin1'))).rejects.toThrow(/neither UTF-8 nor UTF-16/);
  });
});

describe('a snapshot', () => {
  const fleet = (size) =>
    ['a', 'b'].flatMap((name) => [
      liveXr(name),
      liveResource(liveXr(name), 'db', { spec: { size: name === 'b' ? size : 1 } }),
    ]);
  async function filesOf(objects) {
    const reader = new ExportReader(inProcess);
    await reader.read('fleet.yaml', [yaml(...objects)]);
    const files = [];
    for await (const [path, text] of reader.pack()) files.push(`${path} ${text}`);
    return files;
  }

  it('differs from the last only in its index and the part of the XR that changed', async () => {
    const [before, after] = [await filesOf(fleet(1)), await filesOf(fleet(2).toReversed())];
    expect(after.filter((file) => !before.includes(file)).map((file) => /^\w+/.exec(file)[0])).toEqual([
      'parts',
      'index',
    ]);
  });

  it('keeps an object once, and of its managers only those that an apply meets', async () => {
    const entry = (manager, field) => ({ manager, operation: 'Apply', fieldsV1: { [field]: {} } });
    const managedFields = [{ ...entry('crossplane', 'f:spec'), time: 'now' }, entry('provider', 'f:status')];
    const xr = liveXr('a', {}, { managedFields });
    const kept = await manifestsIn(
      await snapshotOf({ one: [xr, liveResource(xr, 'db', { metadata: { managedFields } })], two: xr }),
    );
    expect(kept.map(({ object }) => object.metadata.managedFields)).toEqual([
      [entry('crossplane', 'f:spec')],
      undefined,
    ]);
  });
});

describe('files that name no cluster', () => {
  const clustersOf = async (files) => {
    const given = Object.entries(files).map(([path, objects]) => ({ path, text: [yaml(...objects)] }));
    return (await snapshotsOfFiles(inProcess, given)).map(({ cluster }) => cluster);
  };
  const [prod, test] = ['1', '2'].map((uid) => liveXr('shop', {}, { uid }));

  it('are one cluster, unless they have different objects under one name', async () => {
    expect(await clustersOf({ 'xrs.yaml': [prod], 'more.yaml': [prod, liveResource(prod, 'db')] })).toEqual(['']);
    expect(await clustersOf({ 'test.yaml': [test], 'out/prod.json.gz': [prod] })).toEqual(['prod', 'test']);
    expect(await clustersOf({ 'prod/fleet.yaml': [prod], 'test/fleet.yaml': [test] })).toEqual(['prod', 'test']);
  });

  it('are refused if they could be either', async () => {
    const files = { 'prod.yaml': [prod], 'test.yaml': [test], 'managed.yaml': [liveResource(prod, 'db')] };
    await expect(clustersOf(files)).rejects.toThrow(/--snapshot prod=FILE/);
  });
});
