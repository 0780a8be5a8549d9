import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import type { FieldChange } from '../../diff/change.ts';
import type { Implementation, StepTrace } from '../../engine/pipeline/trace.ts';
import type { Write } from '../../functions/inspection.ts';
import type { Json } from '../../manifests/json.ts';

/** What to explain. A field with no resource is one of the XR. */
export interface Question {
  readonly resource?: string | undefined;
  readonly field?: string | undefined;
}

/** How a render came about. Plain data, with secrets masked. */
export interface Explanation {
  /** The key that it is limited to. */
  readonly resource?: string;
  readonly steps: readonly StepExplanation[];
  /** What the pipeline puts on the XR. Both are empty if it failed. */
  readonly conditions: readonly ConditionSet[];
  readonly events: readonly EventSent[];
  readonly hasClaim: boolean;
  readonly field?: FieldExplanation;
  readonly diagnostics: readonly Diagnostic[];
}

export interface Place {
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
}

export interface StepExplanation extends Place {
  readonly step: string;
  readonly function: string;
  readonly status: StepTrace['status'];
  readonly runner?: Implementation;
  readonly added: readonly ResourceEffect[];
  readonly changed: readonly ResourceEffect[];
  readonly removed: readonly ResourceEffect[];
  readonly composite: readonly FieldChange[];
  /** The keys of the context that it set, changed or removed. */
  readonly context: readonly string[];
  readonly conditions: readonly (Place & { readonly expression: string; readonly holds: boolean })[];
  readonly results: readonly (Place & {
    readonly severity: 'fatal' | 'warning' | 'normal';
    readonly message: string;
  })[];
}

export interface ResourceEffect extends Place {
  readonly resource: string;
  readonly kind: string;
  /** Empty for a resource that is removed, or added unless it is the one asked about. */
  readonly fields: readonly FieldChange[];
  /** Present if the step changed the resource's readiness. */
  readonly ready?: 'True' | 'False' | 'Unspecified';
}

export interface ConditionSet {
  /** Absent for Crossplane's own. */
  readonly step?: string;
  readonly type: string;
  readonly status: string;
  readonly reason: string;
  readonly message: string;
  /** Whether a claim gets it, if there is one. */
  readonly reachesClaim: boolean;
}

export interface EventSent {
  readonly severity: 'Normal' | 'Warning';
  readonly reason: string;
  readonly message: string;
  readonly reachesClaim: boolean;
}

export interface FieldExplanation {
  readonly path: string;
  /** Absent if the result has no such field. */
  readonly value?: Json;
  /** In order, so the last decides. */
  readonly writes: readonly FieldWrite[];
}

export interface FieldWrite extends Place {
  /** `function` is a step that cannot be looked into. `skipped-patch` found no source, and wrote nothing. */
  readonly via: Write['via'] | 'skipped-patch' | 'function' | 'crossplane';
  readonly step?: string;
  /** Absent if it removed the field. */
  readonly value?: Json;
  readonly overwrote?: Json;
  /** Why, where the line does not say. */
  readonly reason?: string;
  readonly excerpt?: string;
}
