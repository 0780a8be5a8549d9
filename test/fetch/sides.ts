import { pathToFileURL } from 'node:url';
import { readBundles } from '../../src/cli/check/bundles.ts';
import { fetchSides } from '../../src/fetch/mirror/sides.ts';
import { checkedSides } from '../../src/fetch/sides.ts';
import { Cipher } from '../../src/store/cipher.ts';
import { checkFiles, composing } from '../support/check.ts';
import { managed, xr, yaml } from '../support/manifests.ts';
import { folder, git } from './repository.ts';

export const cipher = new Cipher('a key for tests');

export const app = (name) => yaml(xr({}, { name }));
export const composed = ({ version = '15', size = 'small', replica = true } = {}) =>
  yaml(composing(managed('db', { version, a: 1, b: 2, c: 3, size }), ...(replica ? [managed('replica')] : [])));
export const platform = (prefix = '') => ({
  [`${prefix}composition.yaml`]: composed(),
  [`${prefix}xr.yaml`]: app('shop'),
});

export const baseOf = async (dir, base) => (await readBundles(dir, { base })).base;

export function check(sides) {
  const { head, base, notes } = checkedSides(sides);
  return checkFiles(Object.fromEntries(head), base && Object.fromEntries(base), { notes });
}

/** As the command checks the working tree. */
export const checkLocally = async (dir, base = 'main', flags = {}) => check(await readBundles(dir, { base, ...flags }));

/** As the service reads a pull request of the checked-out commit into `main`. */
export function fetchPullRequest(dir, options = {}, settings = {}) {
  const mirror = {
    cacheDir: folder(),
    project: 'a',
    cloneUrl: pathToFileURL(dir).href,
    token: '',
    cipher,
    ...settings,
  };
  const commit = git(dir, 'rev-parse', 'HEAD');
  return fetchSides(
    mirror,
    { kind: 'pull-request', commit, fetchRef: 'refs/pull/1/head', baseBranch: 'main' },
    options,
  );
}

/** Both ways to check a committed change, given the repository and the folder in it. */
export const WAYS = [
  { way: 'locally', checkBranch: (dir, inner = '') => checkLocally(`${dir}/${inner}`) },
  { way: 'in the service', checkBranch: async (dir, inner) => check(await fetchPullRequest(dir, { folder: inner })) },
];

export const statusesOf = ({ cases }) => cases.map(({ id, status }) => `${id} ${status}`);
export const heldBy = ({ groups }) => groups.filter(({ gate }) => gate !== 'pass');
