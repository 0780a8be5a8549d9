import { describeLibrary } from '../../languages/kcl/checks/signatures.ts';
import { KclError, KclUnsupportedError } from '../../languages/kcl/errors.ts';
import { builtinNames } from '../../languages/kcl/library/builtins.ts';
import type { Environment } from '../../languages/kcl/runtime/run.ts';
import type { Json, JsonObject } from '../../manifests/json.ts';
import { UnsupportedError } from '../../support/errors.ts';
import { formatLocation } from '../../support/location.ts';
import { Fatal } from '../fatal.ts';
import type { FunctionHost } from '../function.ts';
import { kcl } from '../releases/kcl.ts';
import { failsWithout } from '../releases/missed-change.ts';
import { type Spec, validate } from './input.ts';
import { RUN_FAILED } from './objects.ts';
import { filesOfProgram, linesOf, originOf, programFor, SOURCE } from './source.ts';

export function sourceOf(spec: Spec, host: FunctionHost): string {
  if (spec.source) return spec.source;
  const fallback = host.env.FUNCTION_KCL_DEFAULT_SOURCE;
  return fallback && !failsWithout(host, kcl.changes.defaultSource, SOURCE) ? fallback : '';
}

/** Runs the step's program, and returns the documents that it prints. Throws a `Fatal`. */
export function evaluate(
  spec: Spec,
  optionsOf: () => JsonObject,
  host: FunctionHost,
  watchers: Pick<Environment, 'recorder' | 'onChance' | 'onMiss'>,
): Json[] {
  const { env, now, seed } = host;
  const source = sourceOf(spec, host);
  validate(spec, source);
  try {
    const options = optionsOf();
    const program = programFor(spec, source, host);
    host.note({ kind: 'program', code: program, lines: () => linesOf(program, spec, source, host) });
    const files = filesOfProgram(source, host);
    return program.run({
      options,
      settings: spec.config,
      result: 'items',
      files,
      variables: env,
      now,
      seed,
      ...watchers,
    });
  } catch (error) {
    if (!(error instanceof KclError || error instanceof UnsupportedError)) throw error;
    const isPlaced = error instanceof KclError || error instanceof KclUnsupportedError;
    const origin = isPlaced ? originOf(error.location, spec, source, host) : SOURCE;
    if (error instanceof KclError && !mayBeInImage(error, host)) {
      const text = `(${formatLocation(error.location)})`;
      host.note({
        kind: 'faulty-code',
        language: 'kcl',
        text: error.text,
        position: error.location,
        originAt: (position) => originOf({ ...error.location, ...position }, spec, source, host),
        names: builtinNames,
        library: describeLibrary,
      });
      throw new Fatal(`${RUN_FAILED}: ${error.message} ${text}`, origin, [{ text, code: error.code }]);
    }
    host.note({ kind: 'failure', origin });
    if (error instanceof UnsupportedError) throw error;
    throw new UnsupportedError(
      `${error.message}. It may come from the function's --dependencies, which Crosscheck does not read`,
    );
  }
}

/** The function's flag adds dependencies to every step, from a file in its image. */
function mayBeInImage({ errorClass }: KclError, host: FunctionHost): boolean {
  return errorClass === 'CannotFindModule' && host.args.some((flag) => flag.startsWith('--dependencies'));
}
