import type { Position } from '../../support/location.ts';

/** A scalar as it was written. The reader reuses this object: copy from it, and do not keep it. */
export interface Scalar {
  /** The content, with escapes and folding applied. */
  readonly text: string;
  /** Written without quotes and not as a block. A missing value is an empty plain scalar. */
  readonly plain: boolean;
  /** Such as `!!str` or `!custom`. */
  readonly tag: string | undefined;
  readonly offset: number;
}

/**
 * The rules that give YAML syntax its meaning. The reader calls them as it goes, so values are built in one pass.
 * Any of them may throw a `Refusal`. Offsets are into the text as `normalize` leaves it.
 */
export interface Dialect<Value, Key = unknown, Mapping = unknown> {
  scalar(scalar: Scalar): Value;
  list(items: Value[], offset: number): Value;
  key(scalar: Scalar): Key;
  /** A list or a mapping in the place of a key. */
  collectionKey(collection: Value, offset: number): Key;
  startMapping(offset: number): Mapping;
  /** Adds an entry, and so decides about duplicates and `<<`. `aliased` says that the value is an aliased collection. */
  set(mapping: Mapping, key: Key, value: Value, aliased: boolean): void;
  endMapping(mapping: Mapping): Value;
  /** What an alias to a collection yields. Without this rule, it yields the very same value. */
  copy?(collection: Value): Value;
  /** The message of the `YamlError` for a fault. */
  word(fault: Fault): string;
  /** How many more tokens the modelled library scans ahead, which decides the first of two faults. Default: 0. */
  readonly lookahead?: number;
}

export interface Fault {
  /** Whether a token was malformed, a token was out of place, or neither. */
  readonly stage: 'scanner' | 'parser' | 'value';
  readonly problem: string;
  /** Where libyaml stands when it notices. */
  readonly noticed: Position;
  /** The start of the token or collection that it is reading. */
  readonly context: Position;
}

/** Thrown by a dialect for well-formed YAML that it cannot take. A syntax error anywhere in the document comes first. */
export class Refusal extends Error {
  readonly offset: number;

  constructor(problem: string, offset: number) {
    super(problem);
    this.offset = offset;
  }
}
