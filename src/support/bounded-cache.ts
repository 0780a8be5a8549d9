const MAX_KEY_CHARACTERS = 8_000_000;

/**
 * Keeps what was made from users' text, such as a compiled pattern, for as long as the process lives. It starts afresh
 * when it has too many entries or too much text, so a hit costs one look-up and no bookkeeping.
 */
export class BoundedCache<Value> {
  readonly #entries = new Map<string, Value>();
  readonly #maxEntries: number;
  #keyCharacters = 0;

  constructor(maxEntries: number) {
    this.#maxEntries = maxEntries;
  }

  get(key: string): Value | undefined {
    return this.#entries.get(key);
  }

  set(key: string, value: Value): void {
    if (!this.#entries.has(key)) this.#makeRoomFor(key);
    this.#entries.set(key, value);
  }

  #makeRoomFor(key: string): void {
    this.#keyCharacters += key.length;
    if (this.#entries.size < this.#maxEntries && this.#keyCharacters <= MAX_KEY_CHARACTERS) return;
    this.#entries.clear();
    this.#keyCharacters = key.length;
  }
}
