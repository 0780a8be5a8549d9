import type { Origin } from '../../functions/origin.ts';
import type { RunFunctionRequest, RunFunctionResponse } from '../../functions/protocol.ts';
import type { Missed } from '../../languages/outline/missed.ts';
import type { Crash, Program } from './program.ts';

/** Says who runs a package: a built-in under another name, an endpoint, or both, which can be compared. */
export interface FunctionMapping {
  /** A whole package name without its version, or its last segments. */
  readonly package: string;
  /** Limits the mapping to one tag or digest. */
  readonly version?: string;
  readonly builtin?: string;
  /** A gRPC target, such as `localhost:9443`. */
  readonly endpoint?: string;
}

/** Plain data, so that it can be sent to a sandbox. */
export interface FunctionSettings {
  readonly mappings: readonly FunctionMapping[];
  /** Accept `if` on a pipeline step, which Crossplane itself does not have. */
  readonly conditionalSteps: boolean;
  /** Where a step has both a built-in and an endpoint, run both and report any difference. */
  readonly verify: boolean;
  /** Start real functions, from source or from an image. Set only by the user's flag, or by the operator. */
  readonly runFunctions?: boolean | undefined;
  /** The packages whose versions a change moves, without those versions. Their images run in place of a built-in. */
  readonly bumped?: readonly string[];
}

export const defaultFunctionSettings: FunctionSettings = { mappings: [], conditionalSteps: false, verify: false };

/** Only a program is traced, and only a program can crash: what goes wrong at an address says nothing of the function. */
export type Reply = RunFunctionResponse & {
  readonly crash?: Crash;
  readonly missed?: Missed;
  /** Where in a script of the step's input it failed. */
  readonly failedAt?: Origin;
};

/** Calls a function at an address, or starts a program for it. It rejects with an error that is fit for users. */
export type EndpointCaller = (endpoint: string | Program, request: RunFunctionRequest) => Promise<Reply>;
