import {
  type CelFunc,
  type CelInput,
  type CelMap,
  CelScalar,
  type CelValue,
  celFunc,
  celMap,
  celMethod,
  isCelMap,
} from '@bufbuild/cel';
import { UnsupportedError } from '../../../support/errors.ts';
import { withBehaviour } from './behaviour.ts';
import { anyMap, noSuchOverload } from './standard.ts';

interface Traits<Content> {
  equal(left: Content, right: Content): boolean;
  compare?(left: Content, right: Content): number;
  text?(content: Content): string;
}

/** A type such as a quantity or a URL, whose values only its own functions can look into. */
export class OpaqueType<Content> {
  readonly #contents = new WeakMap<object, Content>();
  readonly #traits: Traits<Content>;

  constructor(traits: Traits<Content>) {
    this.#traits = traits;
  }

  wrap(content: Content): CelMap {
    const traits = this.#traits;
    const value = withBehaviour(celMap(new Map()), {
      equals: (other) => this.has(other) && traits.equal(content, this.unwrap(other)),
      compare: (other) => traits.compare?.(content, this.unwrap(other)) ?? noSuchOverload(),
      text: () => traits.text?.(content) ?? noSuchOverload(),
    });
    this.#contents.set(value, content);
    return value;
  }

  has(value: CelValue): value is CelMap {
    return isCelMap(value) && this.#contents.has(value);
  }

  unwrap(value: CelValue): Content {
    return this.has(value) ? (this.#contents.get(value) as Content) : noSuchOverload();
  }

  /** A method with no arguments. */
  getter(name: string, get: (content: Content) => CelInput): CelFunc {
    const read = (value: CelValue): CelInput => get(this.unwrap(value));
    return celMethod(name, anyMap, [], CelScalar.DYN, function () {
      return read(this);
    });
  }

  /** A method with one argument, whose type it checks itself. */
  method(name: string, run: (content: Content, argument: CelValue) => CelInput): CelFunc {
    const invoke = (value: CelValue, argument: CelValue): CelInput => run(this.unwrap(value), argument);
    return celMethod(name, anyMap, [CelScalar.DYN], CelScalar.DYN, function (argument) {
      return invoke(this, argument);
    });
  }
}

/** A function that says whether another accepts a text, such as `isQuantity`. */
export function recogniser(name: string, read: (text: string) => unknown): CelFunc {
  return celFunc(name, [CelScalar.STRING], CelScalar.BOOL, (text) => succeeds(() => read(text)));
}

export function succeeds(attempt: () => unknown): boolean {
  try {
    attempt();
    return true;
  } catch (error) {
    if (error instanceof UnsupportedError) throw error;
    return false;
  }
}
