import { createHash } from 'node:crypto';
import { decodeBase64 } from '../../languages/go/base64.ts';
import { toBytes, toText } from '../../languages/go/bytes.ts';
import { show, sprintf } from '../../languages/go/format.ts';
import { marshalJson } from '../../languages/go/json.ts';
import { compileRegexp } from '../../languages/go/regexp.ts';
import { Slice, type Value } from '../../languages/go/value.ts';
import { checkStringSize } from '../../languages/limits.ts';
import { toSimpleLower, toSimpleUpper } from '../../languages/text/case.ts';
import type { Path } from '../../support/location.ts';
import { attempt, Crash, Fault } from '../fault.ts';
import { quoteText } from '../quote.ts';
import type { Dialect } from './dialect.ts';
import type { TransformSpec } from './input.ts';

type Spec = Required<TransformSpec>['string'];

/** Strings here are Go's, and hold bytes. */
export function transformString(spec: Spec, input: Value, at: Path, dialect: Dialect): string {
  const { type = '' } = spec;
  const operand = <Field extends keyof Spec>(field: Field): NonNullable<Spec[Field]> => {
    const value = spec[field];
    if (value === undefined) throw new Fault(`string transform of type ${type} ${field} is not set`, at);
    return value;
  };
  switch (type) {
    case 'Format':
      return sprintf(toBytes(operand('fmt')), [input]);
    case 'Convert':
      return convertString(operand('convert'), input, [...at, 'convert']);
    case 'TrimPrefix':
      return trimPrefix(show(input), toBytes(operand('trim')));
    case 'TrimSuffix':
      return trimSuffix(show(input), toBytes(operand('trim')));
    case 'Regexp':
      return extract(operand('regexp'), show(input), [...at, 'regexp']);
    case 'Join':
      return join(toBytes(operand('join').separator ?? ''), input, at, dialect);
    case 'Replace':
      return replaceAll(operand('replace'), show(input));
    default:
      throw new Fault(`type ${type} is not supported for string transform type`, [...at, 'type']);
  }
}

function trimPrefix(text: string, prefix: string): string {
  return text.startsWith(prefix) ? text.slice(prefix.length) : text;
}

function trimSuffix(text: string, suffix: string): string {
  return text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text;
}

function extract({ match = '', group = 0 }: Required<Spec>['regexp'], text: string, at: Path): string {
  const groups = attempt(at, 'could not compile regexp', () => compileRegexp(match)).findSubmatch(toText(text));
  if (groups && group < 0) throw new Crash('the regexp group is negative; use 0 for the whole match', [...at, 'group']);
  const found = groups?.[group];
  if (found === undefined) throw new Fault(`regexp ${quoteText(match)} had no matches for group ${group}`, at);
  return toBytes(found);
}

function join(separator: string, input: Value, at: Path, dialect: Dialect): string {
  if (!(input instanceof Slice)) throw new Fault('could not parse input array', at);
  const joined = input.items.map(show).join(separator);
  // The function puts a separator after the last item too, and then takes off a single byte.
  return dialect === 'native' || input.items.length === 0 ? joined : joined + separator.slice(0, -1);
}

function replaceAll({ search = '', replace = '' }: Required<Spec>['replace'], text: string): string {
  // An empty search matches between characters, not bytes, and at both ends.
  const pieces = search ? text.split(toBytes(search)) : ['', ...Array.from(toText(text), toBytes), ''];
  checkStringSize(pieces.length * replace.length);
  return pieces.join(toBytes(replace));
}

function convertString(conversion: string, input: Value, at: Path): string {
  const asJson = (): string => attempt(at, 'cannot marshal to JSON', () => marshalJson(input));
  const hashed = (): Buffer => Buffer.from(typeof input === 'string' ? input : asJson(), 'latin1');
  const digest = (algorithm: string): string =>
    attempt(at, 'cannot generate hash', () => createHash(algorithm).update(hashed()).digest('hex'));
  switch (conversion) {
    case 'ToUpper':
      return toBytes(toSimpleUpper(toText(show(input))));
    case 'ToLower':
      return toBytes(toSimpleLower(toText(show(input))));
    case 'ToJson':
      return asJson();
    case 'ToBase64':
      return Buffer.from(show(input), 'latin1').toString('base64');
    case 'FromBase64':
      return attempt(at, 'string is not valid base64', () => decodeBase64(show(input)).toString('latin1'));
    case 'ToSha1':
      return digest('sha1');
    case 'ToSha256':
      return digest('sha256');
    case 'ToSha512':
      return digest('sha512');
    case 'ToAdler32':
      return attempt(at, 'unable to generate Adler checksum', () => String(adler32(hashed())));
    default:
      throw new Fault(`type ${conversion} is not supported for string convert`, at);
  }
}

function adler32(bytes: Buffer): number {
  const modulus = 65_521;
  let low = 1;
  let high = 0;
  for (const byte of bytes) {
    low = (low + byte) % modulus;
    high = (high + low) % modulus;
  }
  return high * 65_536 + low;
}
