import type { Entropy } from '../entropy.ts';
import type { Boxed, Slice, StringMap, Value } from './value.ts';

/** What a function may use besides its arguments. */
export interface CallContext {
  /** The fixed clock, in milliseconds since the epoch. */
  readonly now: number;
  /** The random source of this call. Ask once a call: each request counts as an occurrence. */
  entropy(): Entropy;
  /** The sorted keys or values of a map, in an order that Go's own iteration could give. */
  inMapOrder<Item>(items: Item[]): Item[];
  /** Whether the program that runs the template is too old for a feature that is about to be used. */
  lacks(feature: string): boolean;
  /** `dig` took for its default what is a key of the map that it found. */
  noteShortDig(key: string): void;
}

/** The Go types that a parameter can have, and how each argument arrives. */
interface Arguments {
  any: Value;
  string: string;
  bool: boolean;
  int: number;
  uint32: number;
  int64: bigint;
  float64: number;
  'map[string]any': StringMap;
  '[]any': Slice;
  '[]string': Slice<string>;
}

/** A type of `Arguments`, or a defined type as `%T` prints it, such as `time.Time`. */
export type ParameterType = keyof Arguments | `${string}.${string}`;

/** The last parameter may be variadic, such as `...string`. Its arguments arrive as one array. */
type Parameter = ParameterType | `...${keyof Arguments}`;

type ArgumentFor<Type> = Type extends `...${infer Element extends keyof Arguments}`
  ? Arguments[Element][]
  : Type extends keyof Arguments
    ? Arguments[Type]
    : Boxed;

type ArgumentsFor<Parameters extends readonly Parameter[]> = {
  -readonly [Index in keyof Parameters]: ArgumentFor<Parameters[Index]>;
};

/** A Go function or bound method that templates can call. */
export interface GoFunction {
  readonly parameters: readonly ParameterType[];
  /** The type of any further arguments. */
  readonly variadic: ParameterType | undefined;
  readonly body: (...argumentsAndContext: unknown[]) => Value;
}

export type FunctionTable = Readonly<Record<string, GoFunction>>;

/**
 * Declares a function by its Go parameter types. The caller checks and converts arguments as Go does, so the body
 * sees only values of these types, and then a `CallContext`. It throws `GoError` to return an error or to panic.
 *
 *     define(['int', 'string'], (count, text) => text.repeat(count))
 *     define(['...any'], (choices, context) => choices[context.entropy().below(choices.length)] ?? null)
 *
 * A `number` that it returns is a float64: return `int(count)` for an int.
 */
export function define<const Parameters extends readonly Parameter[]>(
  parameters: Parameters,
  body: (...argumentsAndContext: [...ArgumentsFor<Parameters>, CallContext]) => Value,
): GoFunction {
  const last = parameters.at(-1);
  const variadic = last?.startsWith('...') ? (last.slice('...'.length) as ParameterType) : undefined;
  return {
    parameters: (variadic ? parameters.slice(0, -1) : parameters) as readonly ParameterType[],
    variadic,
    body: body as GoFunction['body'],
  };
}
