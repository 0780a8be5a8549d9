import { describe, expect, it } from 'vitest';
import { loadRelevant } from '../../src/fetch/files/load.ts';
import { MAX_FILES } from '../../src/fetch/files/tree.ts';
import { readSides } from '../../src/fetch/folder.ts';
import { folder, named } from './repository.ts';

describe('the files that are read', () => {
  it.each([
    {
      title: 'are manifests and function sources',
      read: named(
        'a.yaml',
        'b.yml',
        'c.json',
        'k/main.k',
        'k/kcl.mod',
        'k/kcl.mod.lock',
        'd.tmpl',
        'e.gotmpl',
        '_f.tpl',
      ),
      unread: named('.env', 'tls.key', 'README.md', 'main.go', 'functions/fn/main.py'),
    },
    {
      title: 'include the text of embedded functions',
      read: named('p/upbound.yaml', 'p/functions/fn/main.py'),
      unread: {
        ...named('p/functions/fn/.env', 'p/functions/fn/prod.env', 'p/functions/.venv/a.py', 'p/functions/fn/id_rsa'),
        'p/functions/fn/binary': Buffer.from([127, 69, 0, 1]),
      },
    },
    {
      title: 'include template folders',
      read: {
        'composition.yaml': 'input: {fileSystem: {dirPath: "/templates/db/"}}',
        'broken.yaml': 'dirPath: [docs',
        ...named('templates/db/main.txt', 'image/templates/db/deep/more'),
        'templates/db/wide.txt': Buffer.from('\ufeffkind: A', 'utf16le'),
      },
      unread: named('templates/db/.swap', 'templates/dbx/other.txt', 'docs/a.txt'),
    },
    {
      title: 'include what the settings mention, but no keys',
      read: {
        'crosscheck.yaml': `
          paths: [apis]
          tests: [{ expected: ./golden.out }, { expected: .vendored/ }]
          functions: [{ tls: { key: client-private } }]`,
        ...named('golden.out', '.vendored/lib/a.txt'),
      },
      unread: named('apis/notes.txt', 'client-private', '.vendored/signing.pem'),
    },
    {
      title: 'can be narrowed, apart from the settings',
      read: named('crosscheck.yaml', 'apis/a.yaml'),
      unread: named('b.yaml', 'docs/crosscheck.yaml'),
      isWanted: (file) => file.startsWith('apis/'),
    },
  ])('$title', async ({ read, unread, isWanted }) => {
    const { head } = await readSides(folder({ ...read, ...unread }), undefined, { narrow: async () => isWanted });
    expect([...head.keys()]).toEqual(Object.keys(read).sort());
  });

  it('are refused unread when there are too many', async () => {
    const entries = new Map(Array.from({ length: MAX_FILES + 1 }, (_, index) => [`${index}.yaml`, { kind: 'file' }]));
    const asked = [];
    const read = async (paths) => {
      asked.push(...paths);
      return new Map();
    };
    await expect(loadRelevant({ list: async () => entries, read }, '')).rejects.toThrow(
      /limit of 100,000 files.*"paths"/,
    );
    expect(asked).toEqual([]);
  });
});
