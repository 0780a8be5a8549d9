import { createHash } from 'node:crypto';
import type * as Blake3 from '@noble/hashes/blake3.js';
import { UnsupportedError } from '../../../support/errors.ts';
import { lazyLibrary } from '../../lazy.ts';
import { asText, type Value } from '../runtime/values.ts';
import { readFile } from './file.ts';
import { type Members, native } from './native.ts';

const blake3 = lazyLibrary<typeof Blake3>('@noble/hashes/blake3.js');

export function crypto(): Members {
  const ofText = (algorithm: string): [string, Value] => [
    algorithm,
    native(['value', 'encoding?'], ([text, encoding = 'utf-8']) => {
      if (/^utf-?8$/i.test(asText(encoding))) return digest(algorithm, asText(text));
      throw new UnsupportedError(`crypto.${algorithm} supports only the encoding utf-8`);
    }),
  ];
  return {
    ...Object.fromEntries(['md5', 'sha1', 'sha224', 'sha256', 'sha384', 'sha512', 'blake3'].map(ofText)),
    filesha256: native(['filepath'], ([path], run) => digest('sha256', readFile(asText(path), run))),
    uuid: native([], (_, run) => run.entropy.forCall('crypto.uuid()').uuid()),
  };
}

function digest(algorithm: string, text: string): string {
  if (algorithm !== 'blake3') return createHash(algorithm).update(text).digest('hex');
  return Buffer.from(blake3().blake3(Buffer.from(text))).toString('hex');
}
