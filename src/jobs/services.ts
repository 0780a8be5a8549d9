import type { Logger } from 'pino';
import type { FunctionSettings } from '../engine/pipeline/function-settings.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { Store } from '../store/store.ts';
import type { Tasks } from '../tasks/tasks.ts';
import type { Metrics } from './metrics.ts';
import type { Queue } from './queue.ts';

/** What routes and job handlers work with. */
export interface Services {
  readonly store: Store;
  readonly queue: Queue;
  readonly sandbox: Sandbox<Tasks>;
  readonly functions: FunctionSettings;
  /** The names of the projects whose checks may start real functions. */
  readonly runsFunctionsFor?: readonly string[];
  /** Where people reach the service, with no slash at the end. Without it, reports have no links. */
  readonly publicUrl?: string;
  /** Holds the mirrors of the projects' repositories. */
  readonly mirrorFolder: string;
  /** Whether downloads are made with the operator's logins. */
  readonly hasRegistryLogins: boolean;
  readonly log: Logger;
  readonly metrics: Metrics;
}
