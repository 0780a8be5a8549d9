import { isUtf8 } from 'node:buffer';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { Parser, type ReadEntry } from 'tar';
import { fromRoot } from '../../functions/sources.ts';
import type { Bundle } from '../../support/bundle.ts';
import { messageOf } from '../../support/errors.ts';
import { MAX_FILES } from '../files/tree.ts';

export const MAX_UNPACKED_BYTES = 256_000_000;
const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);

export interface ArchiveEntry {
  readonly path: string;
  readonly type: ReadEntry['type'];
  readonly content: Buffer;
  /** Of a link. */
  readonly target: string;
}

/** The text files of an archive. Nothing is written to disk and links are left out, so no entry can reach outside it. */
export async function unpack(archive: Buffer): Promise<Bundle> {
  const texts = (await readArchive(archive)).filter(({ type, content }) => type === 'File' && isUtf8(content));
  return new Map(texts.map(({ path, content }) => [path, content.toString()]));
}

/** A tar archive, which may be gzipped. */
export async function readArchive(archive: Buffer): Promise<ArchiveEntry[]> {
  try {
    return await readTar(
      isGzip(archive) ? await promisify(gunzip)(archive, { maxOutputLength: MAX_UNPACKED_BYTES }) : archive,
    );
  } catch (error) {
    if (error instanceof RangeError)
      throw new Error(`it unpacks to more than ${MAX_UNPACKED_BYTES / 1e6} MB`, { cause: error });
    throw new Error(`its archive cannot be read: ${messageOf(error)}`, { cause: error });
  }
}

const isGzip = (bytes: Buffer): boolean => bytes.subarray(0, 2).equals(GZIP_MAGIC);

function readTar(tar: Buffer): Promise<ArchiveEntry[]> {
  // The parser would inflate it too, with no limit.
  if (isGzip(tar)) throw new Error('it is compressed twice');
  const entries: ArchiveEntry[] = [];
  return new Promise((resolve, reject) => {
    const parser = new Parser({
      strict: true,
      zstd: false,
      brotli: false,
      onReadEntry: (entry) => {
        const chunks: Buffer[] = [];
        entry.on('end', () => {
          const { path, type, linkpath = '' } = entry;
          entries.push({ path: fromRoot(path), type, content: Buffer.concat(chunks), target: linkpath });
          if (entries.length > MAX_FILES) parser.abort(new Error('it holds too many files'));
        });
        entry.on('data', (chunk) => chunks.push(chunk));
      },
    });
    parser.on('error', reject).on('end', () => resolve(entries));
    parser.end(tar);
  });
}
