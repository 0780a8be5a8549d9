import { remembered } from '../../support/remembered.ts';
import type { FileTree } from '../files/tree.ts';
import type { Submodule } from '../git/commit-tree.ts';
import { MirrorError } from './command.ts';
import type { Mirror } from './mirror.ts';
import type { Workspace } from './workspace.ts';

/** Fetches the submodules of one check, each into a mirror of its own. */
export class SubmoduleMirrors {
  readonly #workspace: Workspace;
  /** By address and commit, if the fetch succeeded. */
  readonly #fetched = new Map<string, Promise<Mirror | undefined>>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  /** Without `mayFetch`, only what was fetched before can be opened: a fork must not choose what the token reads. */
  opener(
    rights: { readonly mayFetch: boolean },
    parentUrl: string,
  ): (submodule: Submodule) => Promise<FileTree | undefined> {
    return async ({ url, commit }) => {
      const cloneUrl = url === undefined ? undefined : submoduleUrl(parentUrl, url);
      const key = `${cloneUrl} ${commit}`;
      if (cloneUrl === undefined || !(rights.mayFetch || this.#fetched.has(key))) return undefined;
      const mirror = await remembered(this.#fetched, key, () => this.#fetch(cloneUrl, commit));
      return mirror?.tree(commit, this.opener(rights, cloneUrl));
    };
  }

  async #fetch(cloneUrl: string, commit: string): Promise<Mirror | undefined> {
    try {
      const mirror = await this.#workspace.open(cloneUrl, commit);
      await mirror.fetch(commit, 'HEAD');
      return mirror;
    } catch (error) {
      if (error instanceof MirrorError && !error.retryable) return undefined;
      throw error;
    }
  }
}

/**
 * Where to fetch a submodule from, if that is its parent's own server. The token is sent there, so no other scheme,
 * host or port will do. An SSH address on the parent's host is fetched in the parent's way.
 */
export function submoduleUrl(parentUrl: string, written: string): string | undefined {
  const parent = new URL(`${parentUrl.replace(/\/+$/, '')}/`);
  const isRelative = /^\.\.?\//.test(written);
  if (parent.protocol === 'file:' && !isRelative) return undefined;
  const ssh = URL.parse(written.replace(/^([\w.-]+@[\w.-]+):\/?/, 'ssh://$1/'));
  const isOwnSsh = ssh?.protocol === 'ssh:' && ssh.hostname === parent.hostname;
  const url = isOwnSsh
    ? URL.parse(ssh.pathname, parent.href)
    : URL.parse(written, isRelative ? parent.href : undefined);
  if (url === null || url.protocol !== parent.protocol || url.host !== parent.host) return undefined;
  return url.password || url.search || url.hash ? undefined : `${url.protocol}//${url.host}${url.pathname}`;
}
