import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { InputError } from '../../support/errors.ts';

type Bytes = AsyncIterable<Uint8Array>;

const CHUNK_CHARACTERS = 2 ** 18;

/** The text of an export as it arrives. It may be gzipped, and Windows PowerShell's `>` writes UTF-16. */
export async function* exportText(name: string, saved: Bytes): AsyncGenerator<string> {
  const outer = await peek(saved, 2);
  const { start, all } =
    outer.start.toString('hex', 0, 2) === '1f8b' ? await peek(gunzipped(name, outer.all), 2) : outer;
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[start.toString('hex', 0, 2)] ?? 'utf-8';
  const decoder = new TextDecoder(encoding, { fatal: true });
  const decode = (bytes?: Uint8Array): string => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw new InputError('unreadable-export', `${name} is neither UTF-8 nor UTF-16. Save it as UTF-8.`);
    }
  };
  for await (const bytes of all) yield decode(bytes);
  yield decode();
}

export function* inChunks(text: string): Generator<string> {
  for (let start = 0; start < text.length; start += CHUNK_CHARACTERS) yield text.slice(start, start + CHUNK_CHARACTERS);
}

/** At least the first `length` bytes, if there are that many, and the whole stream again. */
async function peek(bytes: Bytes, length: number): Promise<{ start: Buffer; all: Bytes }> {
  const iterator = bytes[Symbol.asyncIterator]();
  let start = Buffer.alloc(0);
  while (start.length < length) {
    const next = await iterator.next();
    if (next.done) break;
    start = Buffer.concat([start, next.value]);
  }
  async function* all(): Bytes {
    yield start;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { start, all: all() };
}

async function* gunzipped(name: string, bytes: Bytes): Bytes {
  try {
    yield* pipeline(Readable.from(bytes), createGunzip({ chunkSize: CHUNK_CHARACTERS }), () => {});
  } catch (error) {
    const isOfZlib = error instanceof Error && 'code' in error && String(error.code).startsWith('Z_');
    throw isOfZlib ? new InputError('unreadable-export', `${name} is gzipped, but damaged or cut short.`) : error;
  }
}
