import { defaultLimits } from '../sandbox/limits.ts';
import { InputError } from '../support/errors.ts';

/** Reads settings. No message quotes a value, since many are secret. */
export class Environment {
  readonly #variables: NodeJS.ProcessEnv;

  constructor(variables: NodeJS.ProcessEnv) {
    this.#variables = variables;
  }

  /** Compose files and charts often set a variable to nothing, and secrets read from files end in a newline. */
  text(name: string): string | undefined {
    return this.#variables[name]?.trim() || undefined;
  }

  checked(name: string, isValid: (value: string) => boolean, expected: string): string | undefined {
    const value = this.text(name);
    if (value === undefined || isValid(value)) return value;
    throw new InputError('invalid-setting', `${name} must be ${expected}.`);
  }

  integer(name: string, min: number, max: number): number | undefined {
    const isValid = (value: string): boolean => /^\d+$/.test(value) && Number(value) >= min && Number(value) <= max;
    const value = this.checked(name, isValid, `a whole number from ${min} to ${max}`);
    return value === undefined ? undefined : Number(value);
  }

  sandboxLimits(): typeof defaultLimits {
    return {
      seconds: this.integer('CROSSCHECK_RENDER_SECONDS', 1, 3600) ?? defaultLimits.seconds,
      megabytes: this.integer('CROSSCHECK_RENDER_MEGABYTES', 64, 65_536) ?? defaultLimits.megabytes,
    };
  }
}
