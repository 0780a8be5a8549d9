import { checkedCloneUrl } from '../../fetch/mirror/names.ts';
import { InputError } from '../../support/errors.ts';
import type { Repository } from '../forge.ts';

export type Addresses = Pick<Repository, 'forge' | 'slug' | 'cloneUrl' | 'apiUrl'>;

const KNOWN_HOSTS: readonly (readonly [RegExp, Repository['forge']])[] = [
  [/^(?:github\.com|.+\.ghe\.com)$/, 'github'],
  [/^gitlab\.com$/, 'gitlab'],
  [/^(?:gitea\.com|codeberg\.org)$/, 'gitea'],
];

/** What follows the repository in the address of one of its pages. */
const PAGE_PARTS = {
  github: /(?<=^\/[^/]+\/[^/]+)\/.*/,
  gitlab: /\/-\/.*/,
  gitea: /(?<=\/[^/]+\/[^/]+)\/(?:src|commits?|pulls|issues|settings)(?:\/.*)?$/,
};

/**
 * Works out what is not given from `cloneUrl`. Without a `slug`, that may be any address that people copy: of one of the
 * repository's pages, or for SSH.
 */
export function completeAddresses(given: Partial<Addresses> & Pick<Addresses, 'cloneUrl'>): Addresses {
  const url = checkedCloneUrl(given.slug === undefined ? overHttps(given.cloneUrl.trim()) : given.cloneUrl);
  const forge = given.forge ?? KNOWN_HOSTS.find(([host]) => host.test(url.hostname))?.[1];
  if (forge === undefined) throw missing('forge, which is github, gitlab or gitea', '--forge');
  if (given.slug !== undefined && given.apiUrl !== undefined)
    return { forge, slug: given.slug, cloneUrl: given.cloneUrl, apiUrl: given.apiUrl };
  if (url.protocol === 'file:') throw missing('slug and apiUrl', '--slug and --api-url');

  const path = url.pathname.replace(PAGE_PARTS[forge], '').replace(/(?:\.git)?\/*$/, '');
  // Gitea can be served under a path. So can GitLab, but there a path cannot be told from a group.
  const slug = given.slug ?? (forge === 'gitea' ? path.split('/').slice(-2).join('/') : path.slice(1));
  const root = url.origin + (path.endsWith(`/${slug}`) ? path.slice(0, -slug.length - 1) : '');
  return {
    forge,
    slug,
    // Without `.git` GitLab redirects, which a fetch does not follow.
    cloneUrl: given.slug === undefined ? `${url.origin}${path}.git` : given.cloneUrl,
    apiUrl: given.apiUrl ?? apiUrlOf(forge, root, url),
  };
}

function overHttps(address: string): string {
  return address
    .replace(/^ssh:\/\/(?:[\w.-]+@)?([\w.-]+)(?::\d+)?\//, 'https://$1/')
    .replace(/^[\w.-]+@([\w.-]+):\/?/, 'https://$1/');
}

function apiUrlOf(forge: Repository['forge'], root: string, { hostname }: URL): string {
  if (forge !== 'github') return `${root}/api/${forge === 'gitlab' ? 'v4' : 'v1'}`;
  const isHostedByGitHub = KNOWN_HOSTS.some(([host, kind]) => kind === 'github' && host.test(hostname));
  return isHostedByGitHub ? `https://api.${hostname}` : `${root}/api/v3`;
}

function missing(fields: string, flags: string): InputError {
  return new InputError(
    'invalid-repository',
    `The repository's address does not tell its ${fields}. Give that too: on the command line, with ${flags}.`,
  );
}
