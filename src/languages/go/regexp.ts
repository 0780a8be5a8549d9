import type * as Re2js from 're2js';
import { BoundedCache } from '../../support/bounded-cache.ts';
import { UnsupportedError } from '../../support/errors.ts';
import { remembered } from '../../support/remembered.ts';
import { lazyLibrary, lazyUnicodePattern } from '../lazy.ts';
import { checkStringSize } from '../limits.ts';
import { toBytes } from './bytes.ts';
import { GoError } from './errors.ts';

const re2js = lazyLibrary<typeof Re2js>('re2js');
const groupReference = lazyUnicodePattern(String.raw`\$(?:\$|([\p{L}\p{Nd}_]+)|\{([\p{L}\p{Nd}_]+)\})`);

const cache = new BoundedCache<GoRegexp>(500);

/** The start and end of a match, then of each group; -1 for a group that took no part. */
type Bounds = readonly [start: number, end: number, ...groups: number[]];

export interface Match {
  readonly start: number;
  readonly end: number;
  /** The whole match, then each group. One that took no part is undefined. */
  readonly groups: readonly (string | undefined)[];
  readonly named: (name: string) => string | undefined;
}

/** Go's `regexp.Regexp`, on ordinary text. A negative `limit` means no limit. */
export class GoRegexp {
  private readonly compiled: Re2js.RE2JS;
  /** The number of each named group. */
  readonly groupNumbers: ReadonlyMap<string, number>;

  constructor(compiled: Re2js.RE2JS) {
    this.compiled = compiled;
    this.groupNumbers = new Map(Object.entries(compiled.namedGroups()));
  }

  test(text: string): boolean {
    return this.compiled.test(text);
  }

  find(text: string): string | undefined {
    return this.findAll(text, 1)[0];
  }

  findAll(text: string, limit = -1): string[] {
    return this.search(text, limit).map(([start, end]) => text.slice(start, end));
  }

  /** The first match followed by its groups. A group that took no part is empty. */
  findSubmatch(text: string): string[] | undefined {
    return this.findAllSubmatches(text, 1)[0];
  }

  findAllSubmatches(text: string, limit = -1): string[][] {
    return this.matches(text, limit).map(({ groups }) => groups.map((group) => group ?? ''));
  }

  matches(text: string, limit = -1): Match[] {
    return this.search(text, limit).map((bounds) => this.matchAt(text, bounds));
  }

  /** Replaces every match, expanding `$1`, `$name`, `${name}` and `$$` in the replacement. */
  replaceAll(text: string, replacement: string): string {
    if (!replacement.includes('$')) return this.replaceAllLiteral(text, replacement);
    return this.replace(text, (bounds) => expand(replacement, this.matchAt(text, bounds)));
  }

  replaceAllLiteral(text: string, replacement: string): string {
    return this.replace(text, () => replacement);
  }

  /** At most `limit` pieces, the last of which holds the rest. An empty match at either end makes no piece. */
  split(text: string, limit = -1): string[] {
    if (limit === 0) return [];
    if (text === '') return this.compiled.pattern() === '' ? [] : [''];
    const pieces: string[] = [];
    let pieceStart = 0;
    let lastMatchStart = 0;
    for (const [start, end] of this.search(text, limit)) {
      if (pieces.length === limit - 1) break;
      if (end > 0) pieces.push(text.slice(pieceStart, start));
      pieceStart = end;
      lastMatchStart = start;
    }
    if (lastMatchStart < text.length) pieces.push(text.slice(pieceStart));
    return pieces;
  }

  private search(text: string, limit: number): Bounds[] {
    return (this.compiled.re2().findAllSubmatchIndex(text, limit) as Bounds[] | null) ?? [];
  }

  private replace(text: string, replacementFor: (bounds: Bounds) => string): string {
    let replaced = '';
    let copied = 0;
    for (const bounds of this.search(text, -1)) {
      replaced += text.slice(copied, bounds[0]) + replacementFor(bounds);
      copied = bounds[1];
      checkStringSize(replaced.length);
    }
    return replaced + text.slice(copied);
  }

  private matchAt(text: string, bounds: Bounds): Match {
    const groups: (string | undefined)[] = [];
    for (let i = 0; i < bounds.length; i += 2)
      groups.push(bounds[i] === -1 ? undefined : text.slice(bounds[i], bounds[i + 1]));
    return { start: bounds[0], end: bounds[1], groups, named: (name) => groups[this.groupNumbers.get(name) ?? -1] };
  }
}

/** A name is as long as it can be, so `$1x` means the group `1x`, and an unknown group is empty. */
function expand(replacement: string, { groups, named }: Match): string {
  return replacement.replace(groupReference(), (_, bare?: string, braced?: string) => {
    const name = bare ?? braced;
    if (name === undefined) return '$';
    return (/^(?:0|[1-9]\d*)$/.test(name) ? groups[Number(name)] : named(name)) ?? '';
  });
}

/** Throws a `GoError` such as "error parsing regexp: missing closing ): `(a`". Read its message with `toText`. */
export function compileRegexp(pattern: string): GoRegexp {
  return remembered(cache, pattern, compile);
}

function compile(pattern: string): GoRegexp {
  const { RE2JS, RE2JSSyntaxException } = re2js();
  try {
    return new GoRegexp(RE2JS.compile(pattern));
  } catch (error) {
    if (!(error instanceof RE2JSSyntaxException)) throw error;
    if (error.error === 'duplicate capture group name') {
      throw new UnsupportedError(
        `two groups with the same name are not supported in the regular expression ${pattern}`,
      );
    }
    throw new GoError(toBytes(`error parsing regexp: ${error.error}: \`${error.input ?? ''}\``));
  }
}

export function quoteMeta(text: string): string {
  return text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&');
}
