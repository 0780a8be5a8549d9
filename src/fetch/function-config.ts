import { readFileSync } from 'node:fs';
import path from 'node:path';
import { functionSettingsOf, readConfig } from '../config/config.ts';
import type { Config } from '../config/schema.ts';
import type { FunctionSettings } from '../engine/pipeline/function-settings.ts';
import { mapValues } from '../manifests/json.ts';
import { InputError, messageOf } from '../support/errors.ts';

export interface FunctionConfig {
  readonly settings: FunctionSettings;
  /** By endpoint, with the text of each PEM file in place of its path. */
  readonly tls: Readonly<Record<string, Readonly<Record<string, string>>>>;
}

/** Reads a file in the format of crosscheck.yaml from someone who is trusted to name addresses. */
export async function readFunctionConfig(file: string): Promise<FunctionConfig> {
  return functionConfigOf(await readConfig({ get: readSetting }, file), path.dirname(file));
}

export function functionConfigOf(config: Config, folder: string): FunctionConfig {
  const secured = (config.functions ?? []).flatMap(({ endpoint, tls }) => {
    if (endpoint === undefined || tls === undefined) return [];
    const loaded = mapValues(tls, (value, field) =>
      field === 'serverName' ? value : readSetting(path.resolve(folder, value)),
    );
    return [[endpoint, loaded] as const];
  });
  return { settings: functionSettingsOf(config), tls: Object.fromEntries(secured) };
}

function readSetting(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch (error) {
    throw new InputError('invalid-config', `cannot read "${file}": ${messageOf(error)}`);
  }
}
