import type { Chance } from '../../functions/inspection.ts';
import type { FunctionFiles } from '../../functions/sources.ts';
import type { Step } from '../composition.ts';
import type { FunctionDeclaration } from './function-catalog.ts';
import type { EndpointCaller, FunctionSettings } from './function-settings.ts';
import type { FunctionSource } from './program.ts';

/** Everything that it takes to run the steps of a pipeline. */
export interface Runtime {
  readonly settings: FunctionSettings;
  readonly callEndpoint: EndpointCaller;
  declarationOf(step: Step): FunctionDeclaration | undefined;
  filesOf(step: Step): FunctionFiles;
  sourceOf?(step: Step): FunctionSource | undefined;
  /** See `FunctionHost`. */
  readonly session?: object;
  /** Replaces the usual seed, clock or order of maps, to see what depends on it. */
  readonly chance?: Partial<Chance>;
  /** Runs a built-in's synchronous work, and may cut it short with an `UnsupportedError`. */
  readonly guard?: <Result>(work: () => Result) => Result;
}
