import { homedir } from 'node:os';
import path from 'node:path';
import type { DownloadOptions } from '../fetch/downloads/downloader.ts';
import { withoutPassword } from '../functions/sources.ts';
import { printable } from '../reports/terminal.ts';
import type { Downloader } from '../repository/downloads.ts';
import { printAside } from './output.ts';

/** A downloader whose code is loaded on first use, since most runs download nothing. */
export function lazyDownloader(options: DownloadOptions): Downloader {
  let loading: Promise<Downloader> | undefined;
  return async (request) => {
    loading ??= import('../fetch/downloads/downloader.ts').then(({ createDownloader }) => createDownloader(options));
    return (await loading)(request);
  };
}

/** For a command, which has its user's cache and logins. */
export function localDownloader(workingTree: string, offline: boolean | undefined): Downloader {
  return lazyDownloader(localDownloadOptions(workingTree, offline));
}

export function localDownloadOptions(workingTree: string, offline: boolean | undefined): DownloadOptions {
  const { CROSSCHECK_CACHE_DIR, XDG_CACHE_HOME, DOCKER_CONFIG } = process.env;
  return {
    workingTree,
    offline,
    cacheFolder: CROSSCHECK_CACHE_DIR || path.join(XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'crosscheck'),
    dockerConfig: path.join(DOCKER_CONFIG || path.join(homedir(), '.docker'), 'config.json'),
    onDownload: (source) => printAside(`Downloading ${printable(withoutPassword(source))}\n`),
  };
}
