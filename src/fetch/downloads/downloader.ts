import { LRUCache } from 'lru-cache';
import type { Downloader, DownloadRequest } from '../../repository/downloads.ts';
import type { Bundle } from '../../support/bundle.ts';
import { unpack } from './archive.ts';
import { DownloadCache } from './cache.ts';
import { dockerCredentials } from './docker-credentials.ts';
import { generatedFiles } from './generated.ts';
import { parseGitSource, pullCommit } from './git-source.ts';
import { FORGET_MS, Network, type NetworkOptions } from './network.ts';
import { describeImage, isExact, pullFunctionCode, pullModule, pullPackage } from './oci-pull.ts';
import { parseOciReference } from './oci-reference.ts';
import { RegistryClient } from './registry.ts';

export interface DownloadOptions extends NetworkOptions {
  readonly cacheFolder: string;
  /** Use only the cache. */
  readonly offline?: boolean | undefined;
  /** Docker's config.json. */
  readonly dockerConfig?: string | undefined;
  /** The checked folder, where there is one on this machine. */
  readonly workingTree?: string | undefined;
  /** Told when a source is not in the cache, and the network is about to be used. */
  readonly onDownload?: ((source: string) => void) | undefined;
}

interface Origin {
  readonly url: URL;
  /** Whether the same name always gives the same files. */
  readonly isFixed: boolean;
  pull(): Promise<Bundle>;
}

/** How long the cache answers for a branch, a range or a tag such as `latest`. */
const FRESH_MS = 3_600_000;
const MAX_FAILURES_KEPT = 1000;
const PULLS: Partial<Record<DownloadRequest['kind'], typeof pullPackage>> = {
  module: pullModule,
  image: describeImage,
  'function-code': pullFunctionCode,
};

export function createDownloader(options: DownloadOptions): Downloader {
  const network = new Network(options);
  const cache = new DownloadCache(options.cacheFolder);
  // Those under way and those that failed, so that many processes cause one attempt.
  const attempts = new LRUCache<string, Promise<Bundle>>({ max: MAX_FAILURES_KEPT, ttl: FORGET_MS });

  async function obtain(request: DownloadRequest, name: string): Promise<Bundle> {
    const origin = originOf(request, network, options);
    network.permit(origin.url);
    const cached = await cache.read(name);
    if (cached && (origin.isFixed || options.offline || cached.ageMs < FRESH_MS)) return cached.files;
    if (options.offline) throw new Error('--offline uses only the cache, which does not have it');
    options.onDownload?.(request.source);
    try {
      const files = await origin.pull();
      await cache.write(name, files);
      return files;
    } catch (error) {
      if (cached) return cached.files;
      throw error;
    }
  }

  return async (request) => {
    if (request.kind === 'generated') return generatedFiles(options.workingTree, request.source);
    const name = `${request.kind} ${request.source}`;
    const earlier = attempts.get(name);
    if (earlier) return earlier;
    const attempt = obtain(request, name);
    attempts.set(name, attempt);
    const files = await attempt;
    attempts.delete(name);
    return files;
  };
}

function originOf({ kind, source }: DownloadRequest, network: Network, { dockerConfig }: DownloadOptions): Origin {
  if (kind !== 'module' || source.startsWith('oci://')) {
    const reference = parseOciReference(source);
    const client = new RegistryClient(reference, network, (host) => dockerCredentials(dockerConfig, host));
    const pull = PULLS[kind] ?? pullPackage;
    return {
      url: reference.registry,
      isFixed: isExact(reference.version),
      pull: () => pull(client, reference.version),
    };
  }
  if (/^https?:\/\//.test(source)) {
    const url = new URL(source);
    return { url, isFixed: false, pull: () => pullFile(url, network) };
  }
  const commit = parseGitSource(source);
  return {
    url: commit.url,
    isFixed: isExact(commit.ref) || /^[\da-f]{40}$/.test(commit.ref),
    pull: () => pullCommit(commit, network),
  };
}

/** One KCL file, or an archive of a module. */
async function pullFile(url: URL, network: Network): Promise<Bundle> {
  const { status, body } = await network.request(url);
  if (status !== 200) throw new Error(`${url.host} answers with status ${status}`);
  if (/\.(tar|tgz|tar\.gz)$/.test(url.pathname)) return unpack(body);
  if (url.pathname.endsWith('.k')) return new Map([['main.k', body.toString()]]);
  throw new Error('it is neither a .k file nor a tar archive');
}
