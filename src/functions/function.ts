import type { FailedCall } from '../languages/gotemplate/errors.ts';
import type { Library } from '../languages/kcl/checks/signatures.ts';
import type { Missed } from '../languages/outline/missed.ts';
import type { Position, QuotedPosition } from '../support/location.ts';
import type { Chance, Delay, Inspect, KeyReference } from './inspection.ts';
import type { Origin } from './origin.ts';
import type { RunFunctionRequest, RunFunctionResponse } from './protocol.ts';
import type { Change } from './releases/history.ts';
import type { FunctionFiles } from './sources.ts';
import type { PatchSummary, Summary } from './summary.ts';

/**
 * A composition function, built-in or remote. It never changes its request, reports the user's mistakes as results,
 * as upstream does, and throws only `UnsupportedError` or `InputError`.
 *
 * A step's `input` is the same object on every call, so work derived from it can be kept in a `WeakMap`.
 */
export type CompositionFunction = (
  request: RunFunctionRequest,
  host: FunctionHost,
) => RunFunctionResponse | Promise<RunFunctionResponse>;

/** What a function's container would give it, and a way to tell the trace what the response cannot. */
export interface FunctionHost {
  readonly files: FunctionFiles;
  /** The container's variables and flags as its manifests declare them. Never those of this process. */
  readonly env: Readonly<Record<string, string>>;
  readonly args: readonly string[];
  /** The version that the Function pins, unless its package is a fork, which may count differently. */
  readonly pinned?: string | undefined;
  /** Identifies the XR and the step. Every random value derives from it. */
  readonly seed: string;
  /** The fixed clock, in milliseconds since the epoch. */
  readonly now: number;
  /** See `Chance`. */
  readonly rotatesMaps?: boolean | undefined;
  /** The same object for all the reconciles of one case, for which a `sessionTable` can keep work for the next. */
  readonly session?: object | undefined;
  note(note: Note | Aside): void;
}

/** The host for a run that repeats another, and must add nothing to the trace. */
export function silenced(host: FunctionHost, chance?: Chance): FunctionHost {
  return { ...host, ...chance, note: () => undefined };
}

/** Something that a built-in saw while it ran. Notes feed the trace and diagnostics, and never alter output. */
export type Note =
  /** Where the fatal result that follows, or the error about to be thrown, comes from. */
  | { readonly kind: 'failure'; readonly origin: Origin }
  /** Where a warning among the results comes from. `notFound` means that a field path led to nothing. */
  | { readonly kind: 'warning'; readonly origin: Origin; readonly message: string; readonly notFound: boolean }
  | { readonly kind: 'condition'; readonly origin: Origin; readonly expression: string; readonly holds: boolean }
  /** The step's own `if`, which the engine evaluates. */
  | { readonly kind: 'step-condition'; readonly expression: string; readonly holds: boolean };

/** What a built-in tells diagnostics alone. It stays in this process, and is no part of the trace. */
export type Aside =
  | { readonly kind: 'inspectable'; readonly inspect: Inspect }
  | MissedChange
  /** Of a real function, one for each call. */
  | { readonly kind: 'missed-code'; readonly missed: Missed }
  | { readonly kind: 'key-patterns'; readonly references: () => readonly KeyReference[] }
  | { readonly kind: 'delays'; readonly delays: readonly Delay[] }
  /** Two runs with the same `code` and the same `route` ran the same lines, and agree on `mayUseTable`. */
  | { readonly kind: 'route'; readonly code: object; readonly route: () => string; readonly mayUseTable: boolean }
  /** Two runs with the same `code` have the same `lines`, of which they may run any. */
  | { readonly kind: 'program'; readonly code: object; readonly lines: () => readonly Origin[] }
  /** Given when code has run to its end. */
  | { readonly kind: 'summary'; readonly summary: Summary }
  /** Given when patches have run to their end. */
  | { readonly kind: 'patch-summary'; readonly summary: PatchSummary }
  /** A template's output has Go's words for a value that is not there. */
  | { readonly kind: 'missing-value' }
  /** A template's `dig` seems to lack its default. */
  | { readonly kind: 'short-dig'; readonly key: string; readonly origin: Origin }
  /** Those that the message of the fatal result quotes. */
  | { readonly kind: 'positions'; readonly positions: readonly QuotedPosition[] }
  | FaultyCode
  /** A template's output, and where it stops being YAML. */
  | { readonly kind: 'invalid-output'; readonly text: string; readonly position: Position };

/** A template or a KCL file that does not parse or run. */
export interface FaultyCode {
  readonly kind: 'faulty-code';
  readonly language: 'template' | 'kcl';
  readonly text: string;
  /** Where in that text it fails. */
  readonly position: Position;
  originAt(position: Position): Origin;
  /** The functions that the language brings. */
  names(): readonly string[];
  /** Of KCL: how each function of a system module, or each method of `str`, is called. */
  library?(): Library;
  /** Of a template: the call that failed, and the one around it. */
  calls?(): readonly FailedCall[];
}

/** The run met something that the pinned release does not have. */
export interface MissedChange {
  readonly kind: 'missed-change';
  readonly change: Change;
  readonly origin: Origin;
  readonly isFatal: boolean;
  /** The input field that no release knows, and that only later ones refuse. */
  readonly ignored?: string;
}

const ASIDES: ReadonlySet<string> = new Set<Aside['kind']>([
  'inspectable',
  'key-patterns',
  'delays',
  'missed-change',
  'missed-code',
  'route',
  'program',
  'summary',
  'patch-summary',
  'missing-value',
  'short-dig',
  'positions',
  'invalid-output',
  'faulty-code',
]);

export function isAside(note: Note | Aside): note is Aside {
  return ASIDES.has(note.kind);
}
