import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { appendFile, type FileHandle, open } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';

/*
 * Large files in one encrypted file. Each is streamed through AES-256-GCM under a random key. After them comes an index
 * with those keys, which the operator's key seals, and then the length of that index.
 */

/** The operator's encryption key. */
export interface Sealer {
  seal(address: string, text: string): Uint8Array;
  open(address: string, sealed: Uint8Array): string;
}

export interface Contents<Notes> {
  /** The names of files in one folder. None is empty. */
  readonly files: readonly string[];
  readonly notes: Notes;
}

interface Index<Notes> {
  readonly parts: { name: string; size: number; key: string; tag: string }[];
  readonly notes: Notes;
}

const ALGORITHM = 'aes-256-gcm';
/** No key is used twice. */
const NONCE = Buffer.alloc(12);
const LENGTH_BYTES = 4;
const CHUNKS = { highWaterMark: 2 ** 20 };

/** Writes `draft`, which opens only once it has been given the name `name`. */
export async function sealFiles<Notes>(
  folder: string,
  { files, notes }: Contents<Notes>,
  { draft, name: address }: { readonly draft: string; readonly name: string },
  sealer: Sealer,
): Promise<void> {
  const index: Index<Notes> = { parts: [], notes };
  for (const name of files) {
    const key = randomBytes(32);
    const cipher = createCipheriv(ALGORITHM, key, NONCE);
    const source = createReadStream(path.join(folder, name), CHUNKS);
    await pipeline(source, cipher, createWriteStream(draft, { flags: 'a', mode: 0o600 }));
    const tag = cipher.getAuthTag().toString('hex');
    index.parts.push({ name, size: source.bytesRead, key: key.toString('hex'), tag });
  }
  const sealed = sealer.seal(address, JSON.stringify(index));
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32BE(sealed.length);
  await appendFile(draft, Buffer.concat([sealed, length]));
}

/** Throws if the file is missing, damaged or under another key. Some of its files may be in the folder by then. */
export async function unsealFiles<Notes>(file: string, folder: string, sealer: Sealer): Promise<Contents<Notes>> {
  // All is read through one handle, since another process may replace the file meanwhile.
  const handle = await open(file);
  try {
    const indexEnd = (await handle.stat()).size - LENGTH_BYTES;
    const indexStart = indexEnd - (await bytesOf(handle, indexEnd, indexEnd + LENGTH_BYTES)).readUInt32BE();
    const index = sealer.open(path.basename(file), await bytesOf(handle, indexStart, indexEnd));
    const { parts, notes } = JSON.parse(index) as Index<Notes>;
    let start = 0;
    for (const { name, size, key, tag } of parts) {
      const decipher = createDecipheriv(ALGORITHM, Buffer.from(key, 'hex'), NONCE).setAuthTag(Buffer.from(tag, 'hex'));
      await pipeline(chunksOf(handle, start, start + size), decipher, createWriteStream(path.join(folder, name)));
      start += size;
    }
    return { files: parts.map(({ name }) => name), notes };
  } finally {
    await handle.close();
  }
}

async function* chunksOf(handle: FileHandle, start: number, end: number): AsyncGenerator<Buffer> {
  for (let from = start; from < end; from += CHUNKS.highWaterMark)
    yield await bytesOf(handle, from, Math.min(from + CHUNKS.highWaterMark, end));
}

async function bytesOf(handle: FileHandle, start: number, end: number): Promise<Buffer> {
  if (start < 0) throw new Error('the file is cut short');
  return (await handle.read(Buffer.alloc(end - start), 0, end - start, start)).buffer;
}
