/** The exit code of `crossplane render` for a wrong command line. */
export const USAGE_EXIT_CODE = 80;

export interface RenderFlags {
  readonly observedResources?: string;
  readonly requiredResources?: readonly string[];
  readonly extraResources?: readonly string[];
  readonly requiredSchemas?: string;
  readonly functionCredentials?: string;
  readonly contextFiles?: readonly string[];
  readonly contextValues?: readonly string[];
  readonly xrd?: string;
  readonly discover?: boolean;
  readonly includeFullXr?: boolean;
  readonly includeFunctionResults?: boolean;
  readonly includeContext?: boolean;
  readonly functionAnnotations?: readonly string[];
  readonly projectFile?: string;
  readonly offline?: boolean;
  readonly runFunctions?: boolean;
  readonly timeout: string;
  readonly verify?: boolean;
  readonly conditionalSteps?: boolean;
}

export interface RenderArguments extends RenderFlags {
  readonly xr: string;
  readonly composition: string;
  readonly functions: string | undefined;
}

export function splitPair(pair: string): [key: string, value: string] {
  const [key = '', ...rest] = pair.split('=');
  return [key, rest.join('=')];
}
