import type { FunctionMapping, FunctionSettings } from '../engine/pipeline/function-settings.ts';
import type { Bundle, FileReader } from '../support/bundle.ts';
import { InputError } from '../support/errors.ts';
import type { Config } from './schema.ts';

export const CONFIG_FILE = 'crosscheck.yaml';
const MISNAMED = 'crosscheck.yml';

/** What manifests are called that come as one stream, from Helm or Kustomize. */
export const BUILT_FILE = 'built-manifests.yaml';

export async function readConfig(files: Pick<FileReader, 'get'>, file = CONFIG_FILE): Promise<Config> {
  const text = files.get(file);
  if (text === undefined && file === CONFIG_FILE && /^(policy|tests):/m.test(files.get(MISNAMED) ?? ''))
    throw new InputError(
      'invalid-config',
      `${MISNAMED} is not read, so its rules would not apply. Rename it to ${CONFIG_FILE}.`,
    );
  if (text === undefined) return {};
  // The validator takes longer to load than a render takes to run, and most bundles have no settings.
  const { parseConfig } = await import('./parse.ts');
  return parseConfig(file, text);
}

/** Broken settings on the base count as none, so that the change which mends them can be checked. */
export async function readBaseConfig(base: Bundle): Promise<Config> {
  try {
    return await readConfig(base);
  } catch (error) {
    if (error instanceof InputError) return {};
    throw error;
  }
}

/** With the addresses of endpoints, so use it only for a file that is trusted: the operator's, or the base's. */
export function functionSettingsOf({
  functions = [],
  conditionalSteps = false,
  verify = false,
}: Config): FunctionSettings {
  return {
    mappings: functions.map(({ tls: _, path: _path, command: _command, ...mapping }) => mapping),
    conditionalSteps,
    verify,
  };
}

/** Adds a bundle's own function settings, without the addresses of endpoints, which a bundle may not choose. */
export function withBundleSettings(trusted: FunctionSettings, config: Config): FunctionSettings {
  const own = functionSettingsOf(config);
  const builtinsOnly = own.mappings.map(({ endpoint: _, ...mapping }): FunctionMapping => mapping);
  return {
    ...trusted,
    mappings: [...trusted.mappings, ...builtinsOnly],
    conditionalSteps: trusted.conditionalSteps || own.conditionalSteps,
    verify: trusted.verify || own.verify,
  };
}
