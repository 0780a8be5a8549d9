import type { Json } from '../manifests/json.ts';

/** What is known of the kinds in one API group, which is the same for its cluster-scoped and namespaced forms. */
export type GroupTable = Readonly<Record<string, KindFacts>>;

export interface KindFacts {
  /** Those of `spec.forProvider`. One that is not listed is changed in place. */
  readonly fields: Fields;
  /** The fields that the provider does not copy from the real resource into a spec that lacks them. */
  readonly notLateInitialised?: readonly string[];
  /** False where it is not known to copy any. */
  readonly lateInitialises?: boolean;
  /** Set where a field that is not listed may force a replacement all the same. */
  readonly isPartial?: true;
}

export type Fields = Readonly<Record<string, FieldFacts>>;

/**
 * `set` and `unset` go from and to nothing. To `raise` is to make a number or version greater, to turn a switch on, or
 * to add an item, and to `lower` is the opposite.
 */
export type Edit = 'set' | 'unset' | 'raise' | 'lower';

/** Whether going from one value to another forces a replacement. `block` has the field's neighbours, as they are now. */
export type Condition = (was: Json | undefined, now: Json | undefined, block: Json | undefined) => boolean;

export interface FieldFacts {
  /** Which edits force a replacement. `sometimes` depends on more than the field, and `untried` got no plan. */
  readonly forces?: 'always' | 'sometimes' | 'untried' | readonly Edit[];
  /** For a field with few values, where only some moves force a replacement: from each value, to which. */
  readonly moves?: Readonly<Record<string, readonly string[]>>;
  /** Decides in place of both, where the old value is known. */
  readonly condition?: Condition;
  /** The cloud picks a value when none is given, and keeps the one that it has. */
  readonly computed?: boolean;
  readonly default?: string | number | boolean;
  /** For a computed switch, which is otherwise taken to start off: whether the cloud may have turned it on. */
  readonly mayStartOn?: (block: Json | undefined) => boolean;
  /** The order of its items means nothing. */
  readonly unordered?: boolean;
  /** Values that differ only in case, or for an Azure location in spaces, are the same. */
  readonly caseless?: boolean;
  /** The spec cannot hold it, and names a Secret in the field that ends in `SecretRef`. */
  readonly sensitive?: boolean;
  /** The kind that it can be filled in from, and the fields beside it that ask for that. */
  readonly from?: readonly [kind: string, reference: string, selector: string];
  /** Those of a block, or of each block in a list. */
  readonly fields?: Fields;
}
