import { parseArgs } from 'node:util';
import { GoError } from '../../languages/go/errors.ts';
import { InputError } from '../../support/errors.ts';
import type { FunctionHost } from '../function.ts';
import { toTtl } from '../ttl.ts';

/** What the container's flags and variables set for every step that it runs. */
export interface Defaults {
  readonly ttl: string | undefined;
  /** A folder of templates, for an input that names no source. */
  readonly source: string | undefined;
  readonly options: readonly string[];
}

const flagTypes = {
  ttl: { type: 'string' },
  'default-source': { type: 'string' },
  'default-options': { type: 'string' },
} as const;

/** Throws an `InputError` for a flag that would keep the function from starting. */
export function readDefaults({ args, env }: FunctionHost): Defaults {
  const flags = args.length > 0 ? parseArgs({ args: [...args], options: flagTypes, strict: false }).values : undefined;
  const flag = (name: keyof typeof flagTypes): string | undefined => flags?.[name]?.toString();
  const duration = flag('ttl');
  const ttl = duration === undefined ? undefined : ttlIfValid(duration);
  if (duration !== undefined && ttl === undefined) {
    const message = `function-go-templating does not start with --ttl=${duration}. Give a duration such as 5m.`;
    throw new InputError('invalid-function-flag', message);
  }
  const options = flag('default-options') ?? env.FUNCTION_GO_TEMPLATING_DEFAULT_OPTIONS;
  return {
    ttl,
    source: flag('default-source') ?? env.FUNCTION_GO_TEMPLATING_DEFAULT_SOURCE,
    options: options ? options.split(',') : [],
  };
}

export function ttlIfValid(duration: string): string | undefined {
  try {
    return toTtl(duration);
  } catch (error) {
    if (error instanceof GoError) return undefined;
    throw error;
  }
}
