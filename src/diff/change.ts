import type { Json } from '../manifests/json.ts';

/** One field that differs. `before` is absent when the field is new, and `after` when it is gone. */
export interface FieldChange {
  readonly path: string;
  readonly before?: Json;
  readonly after?: Json;
  /** For text of several lines: the lines that differ, in unified format. */
  readonly lines?: readonly string[];
}

export interface ResourceChange {
  /** The key. Inside a nested XR it is `outer/inner`. */
  readonly resource: string;
  readonly apiVersion: string;
  readonly kind: string;
  readonly action: 'create' | 'update' | 'delete' | 'abandon';
  readonly destructive: boolean;
  /** For an update: the fields that force a replacement, which a provider refuses. Such an update is destructive. */
  readonly replacing?: readonly string[];
  /** Set if it only writes down what the cloud had chosen, and so forces nothing where the values are the same. */
  readonly unlessSame?: boolean;
  /** What a cluster does, where the action alone does not say. */
  readonly reason?: string;
  readonly fields: readonly FieldChange[];
}
