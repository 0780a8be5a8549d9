import type { Json } from '../manifests/json.ts';

/** One field that differs. `before` is absent when the field is new, and `after` when it is gone. */
export interface FieldChange {
  readonly path: string;
  readonly before?: Json;
  readonly after?: Json;
  /** For text of several lines: the lines that differ, in unified format. */
  readonly lines?: readonly string[];
  /** For a list, once masked: the places of the items on each side in which masking hides a difference. */
  readonly maskedItems?: { readonly before: readonly number[]; readonly after: readonly number[] };
}

export interface ResourceChange {
  /** The key. Inside a nested XR it is `outer/inner`. */
  readonly resource: string;
  readonly apiVersion: string;
  readonly kind: string;
  readonly action: 'create' | 'update' | 'delete' | 'abandon';
  readonly destructive: boolean;
  /** For an update or an adoption: the fields that force a replacement, which a provider refuses. It is then destructive. */
  readonly replacing?: readonly string[];
  /** Set if it only writes down what the cloud had chosen, and so forces nothing where the values are the same. */
  readonly unlessSame?: boolean;
  /** For an update: it is not known which fields of its kind force a replacement. */
  readonly isUncovered?: boolean;
  /** For a creation: the base could not be run, so the XR may have the resource already. */
  readonly mayExist?: boolean;
  readonly stake?: Stake;
  /** For the deletion of an Object of provider-kubernetes: what it manages. */
  readonly wraps?: Pick<ResourceChange, 'apiVersion' | 'kind'>;
  /** What a cluster does, where the action alone does not say. */
  readonly reason?: string;
  readonly fields: readonly FieldChange[];
  /** For a creation: the object whose place it takes, and the fields in which the two really differ. */
  readonly predecessor?: Counterpart & { readonly fields: readonly FieldChange[] };
  /** For a deletion or an abandonment: the object that takes its place. */
  readonly successor?: Counterpart;
}

/** A Usage that only orders deletions, one that protects a resource, or a lost object that is known to hold no data. */
export type Stake = 'order' | 'protection' | 'no-data';

/** Whether a new object manages the real resource that an old one did. */
export type Adoption = 'certain' | 'possible' | 'none';

export interface Counterpart extends Pick<ResourceChange, 'resource' | 'apiVersion' | 'kind'> {
  /** The id of its case, if that is another. */
  readonly case?: string;
  readonly adoption: Adoption;
}

/** Whether it is the coming or going of a protecting Usage that only gets another key. */
export function isRenamedUsage({ destructive, stake }: Pick<ResourceChange, 'destructive' | 'stake'>): boolean {
  return stake === 'protection' && !destructive;
}

/** For sorting: what may lose data is above any other loss, and that above the rest. */
export function gravityOf({ destructive, stake }: Pick<ResourceChange, 'destructive' | 'stake'>): number {
  if (!destructive) return 0;
  return stake === 'no-data' ? 1 : 2;
}
