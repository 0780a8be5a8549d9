import type { Config } from '../config/schema.ts';
import type { EndpointCaller, FunctionSettings } from '../engine/pipeline/function-settings.ts';
import type { Downloader } from '../repository/downloads.ts';
import type { Revision } from '../repository/revision.ts';
import type { Masker } from '../secrets/masker.ts';
import type { Workspace } from './xprin/workspace.ts';

/** The part of a check's plan that suites need. */
export interface SuitePlan {
  readonly head: Revision;
  readonly base: Revision | undefined;
  readonly rules: Config;
  readonly settings: FunctionSettings;
  readonly masker: Masker;
}

export interface SuiteHost {
  readonly callEndpoint: EndpointCaller;
  readonly download: Downloader;
  /** For the head. Without one, no hook runs. */
  readonly workspace?: Workspace;
  readonly onTest?: () => Promise<void>;
}
