import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';

// A folder imports only from itself and from rows above its own. See docs/architecture.md.
const pureRows = [
  ['support'],
  ['manifests'],
  ['languages'],
  ['apiserver', 'secrets'],
  ['functions'],
  ['providers'],
  ['engine'],
  ['diff', 'snapshots'],
  ['diagnostics'],
  ['config'],
  ['repository'],
  ['render'],
  ['suites'],
  ['check'],
  ['reports'],
];
const rows = [
  ...pureRows,
  ['fetch', 'remote'],
  ['programs', 'sandbox', 'forges'],
  ['tasks'],
  ['store'],
  ['jobs'],
  ['api'],
  ['web'],
  ['cli'],
];
const pureNodeModules = ['buffer', 'crypto', 'diagnostics_channel', 'module', 'path/posix', 'url', 'util'].map(
  (name) => `node:${name}`,
);
const impureGlobals = /\bprocess\.\w|\bMath\.random\(|\bDate\.now\(|\bnew Date\(\)|\bperformance\.now\(/;

const folderOf = (file) => path.relative('src', file).split(path.sep)[0];
const rowOf = (file) => rows.findIndex((row) => row.includes(folderOf(file)));
const importsOf = (text) => [...text.matchAll(/(?:\bfrom |^import |\bimport\()'([^']+)'/gm)].map((match) => match[1]);

const sources = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .filter((name) => /\.tsx?$/.test(name) && !name.includes('generated'))
  .map((name) => {
    const file = path.join('src', name);
    const text = readFileSync(file, 'utf8');
    return { file, text, imports: importsOf(text) };
  });

describe('the layers of src', () => {
  it('give every folder a row', () => {
    expect(sources.filter(({ file }) => rowOf(file) < 0).map(({ file }) => file)).toEqual([]);
  });

  it('import only from rows above', () => {
    const upward = sources.flatMap(({ file, imports }) =>
      imports
        .filter((specifier) => specifier.startsWith('.'))
        .map((specifier) => path.join(path.dirname(file), specifier))
        .filter((target) => folderOf(target) !== folderOf(file) && rowOf(target) >= rowOf(file))
        .map((target) => `${file} -> ${target}`),
    );
    expect(upward).toEqual([]);
  });

  it('have no import circles, but where grammars and values are recursive by nature', () => {
    const targets = new Map(
      sources.map(({ file, imports }) => [
        file,
        imports.filter((name) => name.startsWith('.')).map((name) => path.join(path.dirname(file), name)),
      ]),
    );
    const leadsBack = (file) => {
      const reached = new Set(targets.get(file));
      for (const next of reached) for (const target of targets.get(next) ?? []) reached.add(target);
      return reached.has(file);
    };
    expect([...targets.keys()].filter((file) => folderOf(file) !== 'languages' && leadsBack(file))).toEqual([]);
  });

  it('let the pages take only types and wording from the rest, so that they use nothing but the public API', () => {
    const wording = [
      'src/support/text.ts',
      'src/diff/outcomes.ts',
      'src/reports/check-shares.ts',
      'src/diagnostics/severities.ts',
    ];
    const leaks = sources
      .filter(({ file }) => folderOf(file) === 'web')
      .flatMap(({ file, text }) =>
        importsOf(text.replaceAll(/^(?:import|export) type [^;=]+;/gm, ''))
          .filter((name) => name.startsWith('node:') || folderOf(path.join(path.dirname(file), name)) !== 'web')
          .filter((name) => !wording.includes(path.join(path.dirname(file), name)))
          .map((name) => `${file} -> ${name}`),
      );
    expect(leaks).toEqual([]);
  });

  it('keep files, the network, the clock and chance out of the pure rows', () => {
    const impure = sources
      .filter(({ file }) => rowOf(file) < pureRows.length)
      .filter(
        ({ text, imports }) =>
          impureGlobals.test(text) ||
          imports.some((name) => name.startsWith('node:') && !pureNodeModules.includes(name)),
      );
    expect(impure.map(({ file }) => file)).toEqual([]);
  });
});
