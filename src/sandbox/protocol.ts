import type { EndpointCaller } from '../engine/pipeline/function-settings.ts';
import type { Program } from '../engine/pipeline/program.ts';
import type { RunFunctionRequest, RunFunctionResponse } from '../functions/protocol.ts';
import type { Downloader, DownloadRequest } from '../repository/downloads.ts';
import type { PartReader, PartRef } from '../snapshots/open.ts';
import type { Bundle } from '../support/bundle.ts';
import type { TaskError } from './errors.ts';

/** What a task can ask of the parent process. */
export interface TaskHost<Progress = never> {
  readonly callEndpoint: EndpointCaller;
  readonly download: Downloader;
  readonly readParts: PartReader;
  /** Resolves once the message has left, which it might not while the task is busy. */
  readonly report: (progress: Progress) => Promise<void>;
}

/** A task's input, progress and output cross between processes by structured cloning. */
export type Task = (input: never, host: TaskHost<unknown>) => unknown;
export type TaskSet = Readonly<Record<string, Task>>;

export type InputOf<T extends Task> = Parameters<T>[0];
export type OutputOf<T extends Task> = Awaited<ReturnType<T>>;
export type ProgressOf<T extends Task> = T extends (input: never, host: TaskHost<infer Progress>) => unknown
  ? Progress
  : never;

export type Response = RunFunctionResponse | Bundle | readonly string[];

export type ToChild =
  | { readonly kind: 'run'; readonly task: string; readonly input: unknown }
  | { readonly kind: 'answered'; readonly call: number; readonly response: Response }
  | { readonly kind: 'refused'; readonly call: number; readonly message: string };

/** Source code is sent once for each task, and its digest after that. */
export interface SentProgram extends Omit<Program, 'code'> {
  readonly code: Program['code'] | string;
}

export type ToParent =
  | { readonly kind: 'progress'; readonly progress: unknown }
  | {
      readonly kind: 'call';
      readonly call: number;
      readonly endpoint: string | SentProgram;
      readonly request: RunFunctionRequest;
    }
  | { readonly kind: 'download'; readonly call: number; readonly request: DownloadRequest }
  | { readonly kind: 'read'; readonly call: number; readonly parts: readonly PartRef[] }
  | { readonly kind: 'returned'; readonly output: unknown; readonly times: readonly FunctionTime[] }
  | { readonly kind: 'exceeded'; readonly code: TaskError['code']; readonly message: string }
  /** Where it threw. The error's message stays behind, because it may quote a secret. */
  | { readonly kind: 'threw'; readonly name: string; readonly frames: string };

export interface FunctionTime {
  readonly name: string;
  readonly calls: number;
  readonly seconds: number;
}

export interface WatchdogOrders {
  readonly parentPid: number;
  readonly maxResidentBytes: number;
}
