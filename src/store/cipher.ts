import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from 'node:crypto';
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

/*
 * What is sealed is a header, a nonce, an authentication tag, and UTF-8 text through Brotli and AES-256-GCM. The header
 * is a format byte: 1 under a database's first key, and under any later key 2, with four bytes that stand for that key.
 */
const HEADER_BYTES: Readonly<Record<number, number>> = { 1: 1, 2: 5 };
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Everything that is done with the encryption key. Each use has a key of its own, derived from that one. */
export class Cipher {
  /** Tells keys apart without revealing them. */
  readonly checkValue: string;
  /** Starts all that this key seals. */
  readonly header: Buffer;
  /** The hash keys of the database's earlier keys, oldest first. */
  readonly earlierHashKeys: readonly string[];
  readonly #hashKey: Buffer;
  readonly #hashKeys: readonly Buffer[];
  readonly #sealKey: Buffer;

  constructor(key: string, earlierHashKeys: readonly string[] = []) {
    const derive = (use: string): Buffer => Buffer.from(hkdfSync('sha256', key, 'crosscheck', use, 32));
    const check = derive('check');
    this.checkValue = check.toString('base64url');
    this.header = earlierHashKeys.length === 0 ? Buffer.of(1) : Buffer.of(2, ...check.subarray(0, 4));
    this.earlierHashKeys = earlierHashKeys;
    this.#hashKey = derive('hash');
    this.#hashKeys = [...earlierHashKeys.map((earlier) => Buffer.from(earlier, 'hex')), this.#hashKey];
    this.#sealKey = derive('seal');
  }

  rotatedTo(key: string): Cipher {
    return new Cipher(key, [...this.earlierHashKeys, this.#hashKey.toString('hex')]);
  }

  /** Whether a key is this one, or one that it has replaced. */
  hasUsed(key: string): boolean {
    const hashKey = new Cipher(key).#hashKey;
    return this.#hashKeys.some((used) => used.equals(hashKey));
  }

  /**
   * Keyed, so that someone who reads the database cannot test a guess at the text. Each key hashes the hash of the key
   * before it, so that a rotation can bring a hash up to date without its text, which for a token nobody has.
   */
  hash(text: string): string {
    return this.#hashKeys.reduce(hmac, text);
  }

  /** What `hash` gives for the text that had this hash under the previous key. */
  rehash(previous: string): string {
    return hmac(previous, this.#hashKey);
  }

  /** The result opens only under the same address, so rows cannot be swapped unnoticed. */
  seal(address: string, text: string): Buffer<ArrayBuffer> {
    // At this quality, handing a typical blob to another thread takes longer than compressing it.
    return this.encrypt(address, brotliCompressSync(text, { params: { [constants.BROTLI_PARAM_QUALITY]: 2 } }));
  }

  open(address: string, sealed: Uint8Array): string {
    return brotliDecompressSync(this.decrypt(address, sealed)).toString();
  }

  /** `seal` for text that is compressed already. */
  encrypt(address: string, compressed: Buffer): Buffer<ArrayBuffer> {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv('aes-256-gcm', this.#sealKey, nonce).setAAD(Buffer.from(address));
    const encrypted = [cipher.update(compressed), cipher.final()];
    return Buffer.concat([this.header, nonce, cipher.getAuthTag(), ...encrypted]);
  }

  decrypt(address: string, sealed: Uint8Array): Buffer {
    const nonceStart = HEADER_BYTES[sealed[0] ?? 0];
    if (nonceStart === undefined) throw new Error(`blob ${address} has format ${sealed[0]}, which is not known`);
    const tagStart = nonceStart + NONCE_BYTES;
    const decipher = createDecipheriv('aes-256-gcm', this.#sealKey, sealed.subarray(nonceStart, tagStart), {
      authTagLength: TAG_BYTES,
    })
      .setAAD(Buffer.from(address))
      .setAuthTag(sealed.subarray(tagStart, tagStart + TAG_BYTES));
    return Buffer.concat([decipher.update(sealed.subarray(tagStart + TAG_BYTES)), decipher.final()]);
  }
}

function hmac(text: string, key: Buffer): string {
  return createHmac('sha256', key).update(text).digest('base64url');
}
