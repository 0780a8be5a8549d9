import { createHash, hash } from 'node:crypto';
import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { createRequire } from 'node:module';
import path from 'node:path';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import type { Stamp } from '../../check/reuse/stamps.ts';
import { replaceFile } from '../../fetch/downloads/cache.ts';
import { gitLine } from '../../fetch/git/command.ts';
import type { Downloader, DownloadRequest } from '../../repository/downloads.ts';
import type { Bundle } from '../../support/bundle.ts';
import { messageOf } from '../../support/errors.ts';
import type { SentOutcome } from '../../tasks/checks/check-tasks.ts';
import type { OutcomeCache } from '../../tasks/checks/sandboxed-check.ts';

/** One for each set of shared files. A change to an XRD starts another. */
const FILES_KEPT = 8;

/** The first line of a file, which is compressed and so has a checksum. Each line after it is the outcome for one stamp. */
interface Header {
  readonly downloads: readonly (readonly [request: DownloadRequest, digest: string])[];
  readonly stamps: readonly Stamp[];
}

/** The outcomes of earlier checks on this machine. A file that cannot be read or written only costs time. */
export class OutcomeFolder implements OutcomeCache {
  readonly #folder: string;
  readonly #downloader: Downloader;
  readonly #limits: object | undefined;
  readonly #downloads: Header['downloads'][number][] = [];
  #isInUse = false;

  /** An XR that is within the sandbox's `limits` may fail under others. */
  constructor(cacheFolder: string, downloader: Downloader, limits?: object) {
    this.#limits = limits;
    this.#folder = path.join(cacheFolder, 'outcomes');
    this.#downloader = downloader;
  }

  /** The check must download through this, since its outcomes hold only while the same downloads give the same. */
  readonly download: Downloader = async (request) => {
    const answer = this.#downloader(request);
    if (this.#isInUse) this.#downloads.push([request, await digestOfAnswer(answer)]);
    return answer;
  };

  async read(name: string): Promise<SentOutcome[]> {
    this.#isInUse = true;
    try {
      const [header = '', ...lines] = String(await promisify(gunzip)(await readFile(await this.#fileOf(name)))).split(
        '\n',
      );
      const { downloads, stamps } = JSON.parse(header) as Header;
      // Where the folder is in a checkout, a branch could commit the outcomes that it would like to have.
      if (await gitLine(this.#folder, 'ls-files').catch(() => '')) return [];
      const now = await Promise.all(downloads.map(([request]) => digestOfAnswer(this.#downloader(request))));
      if (downloads.some(([, digest], index) => digest !== now[index])) return [];
      this.#downloads.push(...downloads);
      return lines.map((json, index) => ({ json, stamp: stamps[index] }));
    } catch {
      return [];
    }
  }

  async write(name: string, outcomes: readonly SentOutcome[]): Promise<void> {
    const header: Header = {
      downloads: [...new Map(this.#downloads.map((each) => [JSON.stringify(each), each])).values()],
      stamps: outcomes.flatMap(({ stamp }) => stamp ?? []),
    };
    const text = [JSON.stringify(header), ...outcomes.map(({ json }) => json)].join('\n');
    try {
      await replaceFile(await this.#fileOf(name), await promisify(gzip)(text, { level: 1 }));
      await this.#removeOldest();
    } catch {
      // See above.
    }
  }

  async #fileOf(name: string): Promise<string> {
    const build = await readFile(createRequire(import.meta.url).resolve('#sandbox'), 'utf8');
    return path.join(this.#folder, hash('sha256', JSON.stringify([name, build, process.versions, this.#limits])));
  }

  async #removeOldest(): Promise<void> {
    const names = (await readdir(this.#folder)).map((name) => path.join(this.#folder, name));
    const files = await Promise.all(names.map(async (file) => ({ file, time: (await stat(file)).mtimeMs })));
    for (const { file } of files.sort((left, right) => right.time - left.time).slice(FILES_KEPT)) await rm(file);
  }
}

function digestOfAnswer(answer: Promise<Bundle>): Promise<string> {
  const ofFiles = (files: Bundle): string => {
    const digest = createHash('sha256');
    for (const [file, text] of files) digest.update(JSON.stringify([file, text.length])).update(text);
    return digest.digest('hex');
  };
  return answer.then(ofFiles, (error: unknown) => hash('sha256', messageOf(error)));
}
