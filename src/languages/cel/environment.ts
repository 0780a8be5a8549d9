import { type CelEnv, type CelError, type CelFunc, type CelValue, celEnv, isCelError, plan } from '@bufbuild/cel';
import { noteAllocation } from '../../support/allocations.ts';
import { BoundedCache } from '../../support/bounded-cache.ts';
import { UnsupportedError } from '../../support/errors.ts';
import { remembered } from '../../support/remembered.ts';
import { check, type Declarations } from './checker.ts';
import { correctedFunctions, correctTree } from './corrections.ts';
import { CelFailure, positionAt } from './errors.ts';
import { parseStandard } from './parser.ts';
import { offsetOf, type Parser } from './syntax.ts';
import { dynType, type Type } from './types.ts';

interface EnvironmentOptions {
  /** Turns type checking on. Without it, every expression has the type `dyn`. */
  readonly variables?: Declarations;
  /** Added to the standard functions. One with the same name and parameter types replaces the standard one. */
  readonly functions?: readonly CelFunc[];
  readonly parse?: Parser;
}

interface Program {
  readonly type: Type;
  /** Throws a `CelFailure` of the stage `evaluation`. */
  evaluate(variables: Readonly<Record<string, CelValue>>): CelValue;
}

/** A dialect of CEL, which compiles each expression once. */
export class Environment {
  readonly #options: EnvironmentOptions;
  readonly #library: CelEnv;
  readonly #compiled = new BoundedCache<Program | CelFailure>(2000);

  constructor(options: EnvironmentOptions = {}) {
    this.#options = options;
    this.#library = celEnv({ funcs: [...correctedFunctions(), ...(options.functions ?? [])] });
  }

  /** Throws a `CelFailure` of the stage `parse` or `check`, or an `UnsupportedError`. */
  compile(source: string): Program {
    const outcome = remembered(this.#compiled, source, () => this.#attempt(source));
    if (outcome instanceof CelFailure) throw outcome;
    return outcome;
  }

  #attempt(source: string): Program | CelFailure {
    try {
      return this.#build(source);
    } catch (error) {
      if (error instanceof CelFailure) return error;
      throw error instanceof RangeError ? new UnsupportedError('the CEL expression is nested too deeply') : error;
    }
  }

  #build(source: string): Program {
    const { variables, parse = parseStandard } = this.#options;
    const parsed = parse(source);
    const type = variables ? check(source, parsed, variables, this.#library.funcs) : dynType;
    correctTree(parsed.expr);
    // The library does not tell what it allocates.
    noteAllocation(Infinity);
    const run = plan(this.#library, parsed.expr);
    return {
      type,
      evaluate(bindings) {
        // With no prototype, an unbound name such as `constructor` finds nothing.
        const result = run(Object.assign(Object.create(null) as Record<string, CelValue>, bindings));
        if (!isCelError(result)) return result;
        if (result.cause instanceof UnsupportedError) throw result.cause;
        throw new CelFailure('evaluation', reword(result), positionAt(source, offsetOf(parsed, result.exprId)));
      },
    };
  }
}

/** cel-go's words for the common failures. */
const rewordings: readonly (readonly [RegExp, string])[] = [
  [/^field not found: /, 'no such key: '],
  [/^Failed to parse timestamp.*/s, "type conversion error from 'string' to 'google.protobuf.Timestamp'"],
  [/^Failed to parse duration.*/s, "type conversion error from 'string' to 'google.protobuf.Duration'"],
  [/^(?:found no matching overload|type mismatch).*/s, 'no such overload'],
  [/^u?int divide by zero$/, 'division by zero'],
  [/^u?int modulus by zero$/, 'modulus by zero'],
  [/^int overflow .*/, 'integer overflow'],
  [/^uint overflow .*/, 'unsigned integer overflow'],
];

function reword({ message }: CelError): string {
  const [pattern, words] = rewordings.find(([candidate]) => candidate.test(message)) ?? [];
  return pattern && words ? message.replace(pattern, words) : message;
}
