import { createPrivateKey, type KeyObject, sign } from 'node:crypto';
import type * as Nist from '@noble/curves/nist.js';
import { own } from '../../../../manifests/json.ts';
import { UnsupportedError } from '../../../../support/errors.ts';
import type { Entropy } from '../../../entropy.ts';
import { GoError } from '../../../go/errors.ts';
import { define, type FunctionTable } from '../../../go/function.ts';
import { lazyLibrary } from '../../../lazy.ts';
import { element, objectId, sequence, tags } from './der.ts';
import { generateDsaKey, generateEcdsaKey, generateEd25519Key, generateRsaKey } from './key-generation.ts';
import { decodePem, encodePem } from './pem.ts';

const nist = lazyLibrary<typeof Nist>('@noble/curves/nist.js');

export const keyFunctions: FunctionTable = {
  genPrivateKey: define(['string'], (type, context) => generatePem(type, context.entropy())),
};

function generatePem(type: string, entropy: Entropy): string {
  switch (type) {
    case '':
    case 'rsa':
      return formatKey(generateRsaKey(4096, entropy));
    case 'ecdsa':
      return formatKey(generateEcdsaKey(entropy));
    case 'ed25519':
      return formatKey(generateEd25519Key(entropy));
    case 'dsa':
      return encodePem({ type: 'DSA PRIVATE KEY', der: generateDsaKey(entropy) });
    default:
      return `Unknown type ${type}`;
  }
}

export function formatKey(key: KeyObject): string {
  const type = key.asymmetricKeyType === 'rsa' ? 'pkcs1' : key.asymmetricKeyType === 'ec' ? 'sec1' : 'pkcs8';
  return key.export({ type, format: 'pem' }).toString();
}

const parsingSteps: Readonly<Record<string, string>> = {
  'PRIVATE KEY': 'decoding PEM as PKCS#8',
  'RSA PRIVATE KEY': 'parsing RSA private key from PEM',
  'EC PRIVATE KEY': 'parsing EC private key from PEM',
  'DSA PRIVATE KEY': 'parsing DSA private key from PEM',
};

export function parseKey(text: string): KeyObject {
  const block = decodePem(text);
  if (block === undefined) throw new GoError('no PEM data in input');
  const step = own(parsingSteps, block.type);
  if (step === undefined) {
    const problem = block.type.endsWith(' PRIVATE KEY')
      ? 'invalid private key type'
      : 'no private key data in PEM block of type';
    throw new GoError(`${problem} ${block.type}`);
  }
  try {
    return createPrivateKey(encodePem(block));
  } catch {
    throw new GoError(`${step}: malformed private key`);
  }
}

interface Signer {
  /** The DER of an X.509 `AlgorithmIdentifier`. */
  readonly algorithm: Buffer;
  sign(message: Buffer): Uint8Array;
}

const curves = {
  prime256v1: { name: 'p256', algorithm: '1.2.840.10045.4.3.2' },
  secp384r1: { name: 'p384', algorithm: '1.2.840.10045.4.3.3' },
  secp521r1: { name: 'p521', algorithm: '1.2.840.10045.4.3.4' },
} as const;

/** Signs with the algorithm that Go picks for the key, and gives the same signature every time. */
export function signerFor(key: KeyObject): Signer {
  switch (key.asymmetricKeyType) {
    case 'rsa':
      return {
        algorithm: sequence(objectId('1.2.840.113549.1.1.11'), element(tags.null)),
        sign: (message) => sign('sha256', message, key),
      };
    case 'ed25519':
      return { algorithm: sequence(objectId('1.3.101.112')), sign: (message) => sign(null, message, key) };
    case 'ec':
      return ecdsaSigner(key);
    default:
      throw new GoError('x509: certificate private key does not implement crypto.Signer');
  }
}

/** Node's ECDSA signatures are random, so this uses the deterministic ones of RFC 6979. */
function ecdsaSigner(key: KeyObject): Signer {
  const curveName = key.asymmetricKeyDetails?.namedCurve ?? '';
  const curve = own<(typeof curves)[keyof typeof curves]>(curves, curveName);
  if (curve === undefined)
    throw new UnsupportedError(`signing a certificate on the curve ${curveName} is not supported`);
  const secret = Buffer.from(key.export({ format: 'jwk' }).d ?? '', 'base64url');
  return {
    algorithm: sequence(objectId(curve.algorithm)),
    sign: (message) => nist()[curve.name].sign(message, secret, { format: 'der' }),
  };
}
