import { expect, it } from 'vitest';
import { completeAddresses } from '../../src/forges/set-up/addresses.ts';

const onGitHub = ['github', 'acme/apis', 'https://github.com/acme/apis.git', 'https://api.github.com'];

it.each([
  ['https://github.com/acme/apis', undefined, onGitHub],
  [' https://github.com/acme/apis.git/ ', undefined, onGitHub],
  ['https://github.com/acme/apis/tree/main/apis?tab=readme#top', undefined, onGitHub],
  ['git@github.com:acme/apis.git', undefined, onGitHub],
  ['ssh://git@github.com:22/acme/apis.git', undefined, onGitHub],
  [
    'https://acme.ghe.com/a/b',
    undefined,
    ['github', 'a/b', 'https://acme.ghe.com/a/b.git', 'https://api.acme.ghe.com'],
  ],
  ['https://example.org/a/b', 'github', ['github', 'a/b', 'https://example.org/a/b.git', 'https://example.org/api/v3']],
  [
    'https://gitlab.com/a/b/c/-/merge_requests/1',
    undefined,
    ['gitlab', 'a/b/c', 'https://gitlab.com/a/b/c.git', 'https://gitlab.com/api/v4'],
  ],
  [
    'http://example.org:3000/a/b/src/branch/main',
    'gitea',
    ['gitea', 'a/b', 'http://example.org:3000/a/b.git', 'http://example.org:3000/api/v1'],
  ],
  [
    'https://example.org/git/a/b.git',
    'gitea',
    ['gitea', 'a/b', 'https://example.org/git/a/b.git', 'https://example.org/git/api/v1'],
  ],
  [
    'https://codeberg.org/a/issues',
    undefined,
    ['gitea', 'a/issues', 'https://codeberg.org/a/issues.git', 'https://codeberg.org/api/v1'],
  ],
])('works out the settings from %s', (address, given, [forge, slug, cloneUrl, apiUrl]) => {
  expect(completeAddresses({ cloneUrl: address, forge: given })).toEqual({ forge, slug, cloneUrl, apiUrl });
});

it('finds a GitLab under a path by its slug, and changes nothing that is given in full', () => {
  const given = { forge: 'gitlab', slug: 'a/b', cloneUrl: 'https://example.org/git/a/b' };
  expect(completeAddresses(given)).toEqual({ ...given, apiUrl: 'https://example.org/git/api/v4' });
  expect(completeAddresses({ ...given, apiUrl: 'http://api' })).toEqual({ ...given, apiUrl: 'http://api' });
});

it.each([
  [{ cloneUrl: 'https://example.org/a/b' }, /does not tell its forge.*--forge/],
  [{ cloneUrl: 'file:///a/b', forge: 'gitea' }, /does not tell its slug and apiUrl.*--slug and --api-url/],
  [{ cloneUrl: 'https://me:secret@github.com/a/b' }, 'with no credentials'],
])('says what %j lacks', (given, message) => {
  expect(() => completeAddresses(given)).toThrow(message);
});
