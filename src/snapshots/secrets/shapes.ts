import { isUtf8 } from 'node:buffer';
import { isList, isObject, type Json, mapValues } from '../../manifests/json.ts';

/** Makes up the parts of a secret that are not its syntax. `name` is that of the key or field which holds the part. */
export interface Inventor {
  /** Letters and digits, as many as the text has characters. */
  word(text: string, name: string): string;
  /** A number below `limit`, to stand for the text. */
  number(text: string, limit: number): number;
  bytes(length: number): Buffer;
}

const PASSWORD_NAME = /pass|pwd/i;
/** Parsers choose a type by these, and they are the same in every file of one format. */
const TYPE_NAME = /^(apiVersion|kind)$/;
const MAX_DEPTH = 20;
/** A longer text has none of the forms in `ofValue`, so no pattern runs long. */
const LONGEST_FORM = 4096;

const PEM_MARKER = /^-----(BEGIN|END) [A-Z\d ]+-----$/;
const SECTION = /^\[[\w .-]+\]$/;
/** A line of YAML, INI or a .env file. The lone `=` at the end of a line of base64 is no assignment. */
const ASSIGNMENT = /^((?:- +)?(?:export +)?([A-Za-z_][\w.-]{0,63}) *(?::(?: +|$)|= *(?=[^=])))(.*)$/s;
const CONNECTION_STRING = /^[A-Za-z][A-Za-z_ ]{1,31}=[^;]+(;\s*[A-Za-z][A-Za-z_ ]{1,31}=[^;]*)+;?$/;
const KEYWORD_STRING = /^[a-z_]{2,31}=\S+( [a-z_]{2,31}=\S+)+$/;
const URL_PARTS = /^((?:jdbc:)?[a-z][a-z\d+.-]{1,31}:\/\/)(?:([^:/\s]*)(?::(\S*))?@)?([^@?\s]*)(?:\?(\S*))?$/;
const ADDRESS = /^\d{1,3}(?:\.\d{1,3}){3}(\/\d{1,2})?$/;
const TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d/;
const DATE = /^\d{4}-\d\d-\d\d$/;
const VERSION = /^v\d+(?:\.\d+){1,2}$/;
/** A duration or a quantity. */
const MEASURE = /^(?:(?:\d{1,6}(?:ms|[smh])){1,3}|\d{1,6}[KMGT]i)$/;
/** The partition and the service say what type of thing it names. */
const ARN_TYPE = /^arn:aws[a-z-]{0,10}:[a-z\d-]{1,30}:/;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const BASE64 = /^(?:[A-Za-z\d+/]{4})+(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/;
/** Words with the marks that code splits at: a host and port, an ARN, an email address, a list, or `user:password`. */
const COMPOUND = /^[\w+=*-]+(?:[.:,/@]+[\w+=*-]+)+\.?$/;

/**
 * A stand-in for a secret that parses as the secret does. It keeps syntax: the keys of JSON, YAML and INI, the scheme
 * of a URL and the markers of PEM. Every value in between is made up.
 */
export function standInFor(secret: Buffer, name: string, inventor: Inventor): Buffer {
  return isUtf8(secret)
    ? Buffer.from(new Shaper(inventor).ofText(secret.toString(), name))
    : inventor.bytes(secret.length);
}

class Shaper {
  readonly #inventor: Inventor;
  #depth = 0;

  constructor(inventor: Inventor) {
    this.#inventor = inventor;
  }

  ofText(text: string, name: string): string {
    if (this.#depth >= MAX_DEPTH) return this.#inventor.word(text, name);
    this.#depth++;
    const shaped = inWhiteSpace(text, (content) => {
      const json = /^[{[]/.test(content) ? parsed(content) : undefined;
      if (json !== undefined) return JSON.stringify(this.#ofJson(json, name, 0));
      return content.includes('\n') ? this.#ofLines(content, name) : this.#ofLoneLine(content, name);
    });
    this.#depth--;
    return shaped;
  }

  #ofJson(value: Json, name: string, depth: number): Json {
    if (typeof value === 'string') return this.ofText(value, name);
    if (typeof value === 'number') return Number(this.#inventor.word(String(value).replace(/\D/g, ''), name));
    if (depth >= MAX_DEPTH) return null;
    if (isList(value)) return value.map((item) => this.#ofJson(item, name, depth + 1));
    if (!isObject(value)) return value;
    return mapValues(value, (member, key) =>
      TYPE_NAME.test(key) && typeof member === 'string' ? member : this.#ofJson(member, key, depth + 1),
    );
  }

  #ofLines(text: string, name: string): string {
    let pemName: string | undefined;
    const ofLine = (line: string): string => {
      if (PEM_MARKER.test(line)) {
        pemName = line.includes('BEGIN') ? (line.includes('PRIVATE') ? 'privateKey' : '') : undefined;
        return line;
      }
      if (pemName !== undefined) return this.#ofBase64(line, pemName);
      if (line === '---' || SECTION.test(line)) return line;
      if (line.startsWith('#')) return '#';
      const [, item = '', rest = ''] = /^(- +)?(.*)$/s.exec(line) ?? [];
      return this.#ofAssignment(line) ?? item + this.#ofScalar(rest, name);
    };
    return text
      .split('\n')
      .map((line) => inWhiteSpace(line, ofLine))
      .join('\n');
  }

  /** By itself, `a=b` is more likely a password than a file, unless its key's name says that it is one. */
  #ofLoneLine(line: string, name: string): string {
    const isFile = /(\.|^)(env|ini|conf|properties|ya?ml|toml)$/i.test(name);
    return (isFile ? this.#ofAssignment(line) : undefined) ?? this.#ofValue(line, name);
  }

  #ofAssignment(line: string): string | undefined {
    const [, start, key = '', value = ''] = ASSIGNMENT.exec(line) ?? [];
    if (start === undefined) return undefined;
    return start + (TYPE_NAME.test(key) ? value : this.#ofScalar(value, key));
  }

  #ofScalar(written: string, name: string): string {
    if (/^(\{\}|\[\]|[|>][+-]?|null|~|)$/.test(written)) return written;
    const [, quote = '', content = written] = /^(["'])(.*)\1$/s.exec(written) ?? [];
    return quote + this.ofText(content, name) + quote;
  }

  #ofValue(text: string, name: string): string {
    // One of two values is no secret, and code that reads it takes a branch by it.
    if (/^(true|false)$/i.test(text)) return text;
    if (text.length > LONGEST_FORM) return this.#ofBase64(text, name);
    const url = URL_PARTS.exec(text);
    if (url) return this.#ofUrl(url);
    // Even the places of a password's punctuation would help to guess it.
    if (PASSWORD_NAME.test(name)) return this.#inventor.word(text, name);
    if (CONNECTION_STRING.test(text)) return this.#ofPairs(text, ';');
    if (KEYWORD_STRING.test(text)) return this.#ofPairs(text, ' ');
    if (TIME.test(text)) return '2024-01-01T00:00:00Z';
    if (DATE.test(text)) return '2024-01-01';
    if (VERSION.test(text) || MEASURE.test(text))
      return text.replaceAll(/\d+/g, (digits) => this.#inventor.word(digits, name));
    const arnType = ARN_TYPE.exec(text)?.[0];
    if (arnType) return arnType + this.#ofWords(text.slice(arnType.length), name);
    if (UUID.test(text)) return this.#ofUuid(text, name);
    const address = ADDRESS.exec(text);
    if (address) return this.#ofAddress(text, address[1]);
    if (BASE64.test(text) && text.length >= 8) {
      const decoded = Buffer.from(text, 'base64').toString('latin1');
      const isText = /^[ -~\s]+$/.test(decoded);
      return isText ? Buffer.from(this.ofText(decoded, name)).toString('base64') : this.#ofBase64(text, name);
    }
    return COMPOUND.test(text) ? this.#ofWords(text, name) : this.#inventor.word(text, name);
  }

  #ofUrl([, scheme = '', user, password, place = '', query]: RegExpExecArray): string {
    const secret = password === undefined ? '' : `:${this.#inventor.word(password, 'password')}`;
    const login = user === undefined ? '' : `${this.#inventor.word(user, secret ? 'user' : 'token')}${secret}@`;
    return scheme + login + this.#ofWords(place, '') + (query === undefined ? '' : `?${this.#ofPairs(query, '&')}`);
  }

  #ofPairs(text: string, separator: string): string {
    const ofPair = (pair: string): string => {
      const valueAt = pair.indexOf('=') + 1;
      return pair.slice(0, valueAt) + this.ofText(pair.slice(valueAt), pair.slice(0, Math.max(valueAt - 1, 0)).trim());
    };
    return text.split(separator).map(ofPair).join(separator);
  }

  #ofWords(text: string, name: string): string {
    return text.replace(/(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?![\w.])|[^.:,/@]+/g, (word) =>
      ADDRESS.test(word) ? this.#ofAddress(word, undefined) : this.#inventor.word(word, name),
    );
  }

  #ofUuid(text: string, name: string): string {
    const digits = [...this.#inventor.word(text, name)].map((letter) => (letter.charCodeAt(0) % 16).toString(16));
    return digits.map((digit, index) => (text[index] === '-' ? '-' : digit)).join('');
  }

  /** A network keeps its size, and its address has no host bits. */
  #ofAddress(text: string, size: string | undefined): string {
    const hosts = 2 ** (32 - Math.min(Number(size?.slice(1) ?? 32), 32));
    const address = Math.floor((10 * 2 ** 24 + this.#inventor.number(text, 2 ** 24)) / hosts) * hosts;
    return [24, 16, 8, 0].map((shift) => (address >>> shift) & 255).join('.') + (size ?? '');
  }

  #ofBase64(text: string, name: string): string {
    const padding = text.endsWith('==') ? '==' : text.endsWith('=') ? '=' : '';
    const word = this.#inventor.word(text, name);
    // Strict decoders want the bits before the padding to be zero.
    return padding ? `${word.slice(0, -padding.length - 1)}A${padding}`.slice(-text.length) : word;
  }
}

function inWhiteSpace(text: string, change: (content: string) => string): string {
  const content = text.trim();
  if (content === '') return text;
  const start = text.length - text.trimStart().length;
  return text.slice(0, start) + change(content) + text.slice(start + content.length);
}

function parsed(text: string): Json | undefined {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}
