import { UnsupportedError } from '../../support/errors.ts';
import { lazyUnicodePattern } from '../lazy.ts';
import { parseAddress, parseNetwork } from '../text/ip.ts';
import { whyNotRequestUri } from './request-uri.ts';
import { isDate, isDateTime, readDuration } from './times.ts';

type Check = (text: string) => boolean;

const checks = new Map<string, Check>([
  ['bsonobjectid', matches(/^[\da-f]{24}$/i)],
  ['byte', (text) => text.length % 4 === 0 && /^[A-Za-z\d+/]+={0,2}$/.test(text)],
  ['cidr', (text) => parseNetwork(withoutLeadingZeros(text)) !== undefined],
  ['creditcard', isCardNumber],
  ['date', isDate],
  ['datetime', isDateTime],
  ['duration', (text) => readDuration(text) !== undefined],
  ['email', isEmail],
  ['hexcolor', matches(/^#?(?:[\da-f]{3}){1,2}$/i)],
  ['hostname', isHostname],
  ['ipv4', (text) => text.includes('.') && parseAddress(withoutLeadingZeros(text)) !== undefined],
  ['ipv6', (text) => parseAddress(text)?.bits === 128],
  ['isbn', (text) => isIsbn10(text) || isIsbn13(text)],
  ['isbn10', isIsbn10],
  ['isbn13', isIsbn13],
  ['mac', isHardwareAddress],
  ['password', () => true],
  ['rgbcolor', isRgbColour],
  ['ssn', matches(/^\d{3}[- ]\d\d[- ]\d{4}$/)],
  ['uri', (text) => whyNotRequestUri(text) === undefined],
  ['uuid', matches(/^[\da-f]{8}(?:-?[\da-f]{4}){3}-?[\da-f]{12}$/i)],
  ['uuid3', matches(/^[\da-f]{8}-?[\da-f]{4}-?3[\da-f]{3}-?[\da-f]{4}-?[\da-f]{12}$/i)],
  ['uuid4', matches(/^[\da-f]{8}-?[\da-f]{4}-?4[\da-f]{3}-?[89ab][\da-f]{3}-?[\da-f]{12}$/i)],
  ['uuid5', matches(/^[\da-f]{8}-?[\da-f]{4}-?5[\da-f]{3}-?[89ab][\da-f]{3}-?[\da-f]{12}$/i)],
]);

/** The test for an OpenAPI `format`, if Kubernetes enforces it. The test may throw an `UnsupportedError`. */
export function formatCheck(format: string): Check | undefined {
  return checks.get(format.replaceAll('-', ''));
}

function matches(pattern: RegExp): Check {
  return (text) => pattern.test(text);
}

/** Kubernetes still admits the `010.0.0.1` that Go once did, and reads it as decimal. */
function withoutLeadingZeros(text: string): string {
  return text.replace(/\b0+(?=[\da-f])/gi, '');
}

function isHardwareAddress(text: string): boolean {
  const grouped = /^(?:[\da-f]{2}([:-])(?:[\da-f]{2}\1)+[\da-f]{2}|(?:[\da-f]{4}\.)+[\da-f]{4})$/i.test(text);
  return grouped && [12, 16, 40].includes(text.replace(/[:.-]/g, '').length);
}

const loneLabel = lazyUnicodePattern(String.raw`^[\d\p{S}\p{L}]-?[\d\p{S}\p{L}]*$`, 'u');
const innerLabel = lazyUnicodePattern(String.raw`^(?!-)[-\d\p{S}\p{L}]+(?<!-)$`, 'u');
const topLevelLabel = lazyUnicodePattern(String.raw`^\p{L}{2,}$`, 'u');

function isHostname(text: string): boolean {
  const labels = text.split('.');
  if (Buffer.byteLength(text) > 255 || labels.some((label) => Buffer.byteLength(label) > 63)) return false;
  const last = labels.pop() ?? '';
  if (labels.length === 0) return loneLabel().test(last);
  return topLevelLabel().test(last) && labels.every(matches(innerLabel()));
}

const atom = String.raw`[\w!#$%&'*+/=?^\`{|}~\u0080-\uffff-]`;
const quoted = String.raw`"(?:[ \t!#-[\]-~\u0080-\uffff]|\\[ \t!-~\u0080-\uffff])`;
const dotted = String.raw`${atom}+(?:\.${atom}+)*`;
const mailbox = String.raw`[ \t]*(?:${dotted}|${quoted}+")@[ \t]*${dotted}`;
const displayName = String.raw`(?:${atom}|[. \t]|${quoted}*")*`;
const email = new RegExp(String.raw`^(?:${mailbox}|${displayName}<${mailbox}>)[ \t]*$`);

function isEmail(text: string): boolean {
  if (!text.includes('@')) return false;
  if (/\(|@\s*\[|=\?/.test(text) || (text.includes(':') && text.includes(';'))) {
    throw new UnsupportedError('Crosscheck cannot check an address with a comment, group, literal or encoded word');
  }
  return email.test(text);
}

function isRgbColour(text: string): boolean {
  const channels = /^rgb\((.*)\)$/s.exec(text)?.[1]?.split(',') ?? [];
  const isChannel = (channel: string): boolean => /^\s*(?:0|[1-9]\d*)\s*$/.test(channel) && Number(channel) <= 255;
  return channels.length === 3 && channels.every(isChannel);
}

function isIsbn10(text: string): boolean {
  const digits = text.replace(/[\s-]/g, '');
  return /^\d{9}[\dX]$/.test(digits) && checksum(digits, (digit, index) => digit * (index + 1)) % 11 === 0;
}

function isIsbn13(text: string): boolean {
  const digits = text.replace(/[\s-]/g, '');
  return (
    /^\d{13}$/.test(digits) && checksum(digits, (digit, index) => (index % 2 === 0 ? digit : 3 * digit)) % 10 === 0
  );
}

const cardNumber =
  /^(?:4\d{12}(?:\d{3})?|5[1-5]\d{14}|6(?:011|5\d\d)\d{12}|3[47]\d{13}|3(?:0[0-5]|[68]\d)\d{11}|(?:2131|1800|35\d{3})\d{11})$/;

function isCardNumber(text: string): boolean {
  const digits = text.replace(/\D/g, '');
  const luhn = (digit: number, index: number): number =>
    (digits.length - index) % 2 === 1 ? digit : 2 * digit - (digit > 4 ? 9 : 0);
  return cardNumber.test(digits) && checksum(digits, luhn) % 10 === 0;
}

function checksum(digits: string, weigh: (digit: number, index: number) => number): number {
  return [...digits].reduce((sum, digit, index) => sum + weigh(digit === 'X' ? 10 : Number(digit), index), 0);
}
