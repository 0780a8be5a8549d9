import type { Aside, Note } from '../../functions/function.ts';
import type {
  Requirements,
  ResourceSelector,
  RunFunctionRequest,
  RunFunctionResponse,
} from '../../functions/protocol.ts';
import type { JsonObject } from '../../manifests/json.ts';
import type { Location, QuotesPositions } from '../../support/location.ts';
import type { Step } from '../composition.ts';
import type { Program } from './program.ts';

/** The key of a `StepRun`. As a symbol, it is left behind when a trace is stored or sent to another process. */
export const RUN = Symbol('run');

/** What it takes to look into a step afterwards. */
export interface StepRun {
  readonly step: Step;
  /** That of the last call. */
  readonly request: RunFunctionRequest;
  readonly asides: readonly Aside[];
  /** The name of the built-in that ran. */
  readonly builtin?: string | undefined;
  /** The release that a built-in followed. */
  readonly pinned?: string | undefined;
  /** The real function that ran. */
  readonly program?: Program | undefined;
}

/** What stood for the function of a step: a built-in, a server at an endpoint, or the real one from a folder or an image. */
export type Implementation =
  | { readonly kind: 'builtin'; readonly name: string; readonly version: string }
  | { readonly kind: 'endpoint'; readonly endpoint: string }
  | { readonly kind: 'program'; readonly from: string };

export interface StepTrace {
  readonly step: string;
  /** The name in the step's `functionRef`. */
  readonly function: string;
  readonly status: 'ran' | 'skipped' | 'failed';
  /** Absent when nothing could run the step. */
  readonly runner?: Implementation;
  /** What each call asked for. A function that requires resources is called more than once. */
  readonly calls: readonly { readonly requirements?: Requirements }[];
  /** The resources and credentials that the step wanted and that the cluster does not have. */
  readonly unmet?: readonly ResourceSelector[];
  /** The last response, which is the only one that counts. */
  readonly response?: RunFunctionResponse;
  readonly notes: readonly Note[];
  readonly disagreement?: Disagreement;
  readonly [RUN]: StepRun;
}

/** The first pair of responses that differed when a built-in was verified against an endpoint. */
export interface Disagreement {
  readonly builtin: string;
  readonly fromBuiltin: JsonObject;
  readonly fromEndpoint: JsonObject;
}

/** Why a render has no result. `unsupported` means that Crosscheck cannot tell whether a cluster would fail. */
export interface Failure extends QuotesPositions {
  readonly kind: 'failed' | 'unsupported';
  readonly code: string;
  readonly message: string;
  readonly location?: Location;
  /** The step that failed, by its place in the pipeline. */
  readonly step?: number;
  /** The key of the resource that Crossplane refused. */
  readonly resource?: string;
  readonly [RUN]?: StepRun;
}
