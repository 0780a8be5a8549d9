/**
 * Like a `WeakMap`, for keys that live only as long as one run or case. It keeps the value on the key, out of sight.
 * V8's quick collections treat all the values of a `WeakMap` as alive, and so would copy each whole case twice.
 */
export class Attachment<Key extends object, Value> {
  readonly #slot = Symbol('attachment');

  get(key: Key): Value | undefined {
    return (key as Record<symbol, Value | undefined>)[this.#slot];
  }

  set(key: Key, value: Value): void {
    Object.defineProperty(key, this.#slot, { value, writable: true });
  }
}
