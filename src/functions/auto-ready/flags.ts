import { GoError } from '../../languages/go/errors.ts';
import { parseBool } from '../../languages/go/strconv-parse.ts';
import { InputError } from '../../support/errors.ts';
import { toTtl } from '../ttl.ts';

export interface Flags {
  readonly ttl?: string;
  readonly celRules: boolean;
}

const celGate = 'CELHealthcheckCustomizations';
const knownGates = [celGate, 'AllAlpha', 'AllBeta'];

/** Reads the container's arguments. Throws an `InputError` for a value that would keep the function from starting. */
export function readFlags(args: readonly string[]): Flags {
  const ttl = flagValue(args, '--ttl');
  const gates = readGates(flagValue(args, '--feature-gates') ?? '');
  return {
    ttl: ttl === undefined ? undefined : readTtl(ttl),
    celRules: gates.get(celGate) ?? gates.get('AllAlpha') ?? false,
  };
}

function flagValue(args: readonly string[], name: string): string | undefined {
  const index = args.findLastIndex((argument) => argument === name || argument.startsWith(`${name}=`));
  if (index < 0) return undefined;
  return args[index] === name ? args[index + 1] : args[index]?.slice(name.length + 1);
}

function readTtl(duration: string): string {
  try {
    return toTtl(duration);
  } catch (error) {
    if (!(error instanceof GoError)) throw error;
    throw cannotStart(`--ttl=${duration}`, 'Give a duration such as 5m, with no quotes around it.');
  }
}

function readGates(list: string): Map<string, boolean> {
  const gates = new Map<string, boolean>();
  for (const setting of list.split(',').filter(Boolean)) {
    const [name = '', value = ''] = setting.split('=').map((part) => part.trim());
    const enabled = parseBool(value);
    if (!knownGates.includes(name) || typeof enabled !== 'boolean') {
      throw cannotStart(`--feature-gates=${list}`, `Its one gate is set with ${celGate}=true.`);
    }
    gates.set(name, enabled);
  }
  return gates;
}

function cannotStart(flag: string, advice: string): InputError {
  return new InputError('invalid-function-flag', `function-auto-ready does not start with ${flag}. ${advice}`);
}
