import { UnsupportedError } from '../../support/errors.ts';
import { parsePackage } from '../packages.ts';
import type { FunctionDeclaration } from './function-catalog.ts';
import type { FunctionSettings } from './function-settings.ts';
import type { FunctionSource, Program } from './program.ts';

/** The real function to start for a step that has no endpoint. Nothing if that is not allowed, or a built-in will do. */
export function chooseProgram(
  declaration: FunctionDeclaration | undefined,
  source: FunctionSource | undefined,
  hasBuiltin: boolean,
  { runFunctions, verify, bumped = [] }: FunctionSettings,
): Program | undefined {
  if (!runFunctions) return undefined;
  const { package: image = '', env = {}, args = [], needsCluster, builtin: base } = declaration ?? {};
  if (source === undefined) {
    // A project's KCL or templates have no image yet.
    if (image === '' || base !== undefined) return undefined;
    if (hasBuiltin && (needsCluster || !(verify || bumped.includes(parsePackage(image).name)))) return undefined;
  }
  const code = source?.read() ?? { image: declaration?.image ?? image };
  if (!needsCluster) return { code, env, args };
  throw new UnsupportedError(
    'its DeploymentRuntimeConfig gives it volumes or variables from the cluster, which it would not have here',
  );
}
