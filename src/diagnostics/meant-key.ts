import { distance } from 'fastest-levenshtein';
import type { State } from '../functions/protocol.ts';
import { nameOf } from '../manifests/kubernetes.ts';
import { remembered } from '../support/remembered.ts';

export interface MeantKey {
  readonly key: string;
  /** Whether the name is that resource's `metadata.name`, rather than a mistyping of its key. */
  readonly isName: boolean;
}

/** A name in the forms that are compared, made once since each of many names meets each of many keys. */
interface Spelling {
  readonly written: string;
  readonly plain: string;
  readonly stem: string;
  /** A bit for each character that `plain` has. */
  readonly characters: number;
}

const SHORTEST_TYPO = 4;

/** The resources that a name can refer to: each key, with the `metadata.name`s that its resource has had. */
export class KnownResources {
  readonly #names = new Map<string, Set<string>>();
  readonly #keyByName = new Map<string, string>();
  readonly #typos = new Map<string, string | null>();
  #spellings: Spelling[] | undefined;

  constructor(states: readonly (State | undefined)[], isWanted: (key: string) => boolean = () => true) {
    for (const [key, { resource = {} }] of states.flatMap((state) => Object.entries(state?.resources ?? {})))
      if (isWanted(key)) remembered(this.#names, key, () => new Set()).add(nameOf(resource));
    for (const [key, names] of this.#names)
      for (const name of names) if (name !== '' && !this.#keyByName.has(name)) this.#keyByName.set(name, key);
  }

  /** Pass `fits`, here and below, if the name is a pattern. */
  has(name: string, fits?: (key: string) => boolean): boolean {
    return fits ? [...this.#names.keys()].some(fits) : this.#names.has(name);
  }

  /** Guesses which key the author meant by a name that matches none. */
  meantKey(name: string, fits?: (candidate: string) => boolean): MeantKey | undefined {
    const named = fits ? [...this.#keyByName].find(([other]) => fits(other))?.[1] : this.#keyByName.get(name);
    if (named !== undefined) return { key: named, isName: true };
    const key = remembered(this.#typos, name, () => {
      const spelling = spellingOf(name);
      this.#spellings ??= [...this.#names.keys()].map(spellingOf);
      return this.#spellings.find((candidate) => isTypo(spelling, candidate))?.written ?? null;
    });
    return key === null ? undefined : { key, isName: false };
  }
}

function spellingOf(written: string): Spelling {
  const plainOf = (text: string): string => text.toLowerCase().replaceAll(/[-_.]/g, '');
  const plain = plainOf(written);
  const stem = plainOf(written.replaceAll(/\d+[a-z]?\b|\d+|(?<=[-_])[a-z]\b|(?<=[a-z])[A-Z]\b/g, ''));
  const characters = plain.split('').reduce((bits, character) => bits | (1 << character.charCodeAt(0)), 0);
  return { written, plain, stem, characters };
}

/** `subnet-a` is no typo for `subnet-b`: such keys name sibling resources, and one may be switched off. */
function isTypo(name: Spelling, key: Spelling): boolean {
  if (Math.abs(name.plain.length - key.plain.length) > 2 || hasThreeBits(name.characters & ~key.characters))
    return false;
  if (name.plain === key.plain) return true;
  if (key.written.length < SHORTEST_TYPO || name.stem === key.stem) return false;
  return distance(name.plain, key.plain) <= (key.written.length > 5 ? 2 : 1);
}

/** Each character that one text has and the other lacks takes an edit. */
function hasThreeBits(bits: number): boolean {
  const lessOne = bits & (bits - 1);
  return (lessOne & (lessOne - 1)) !== 0;
}

export function describeMistake(name: string, { key, isName }: MeantKey): string {
  return isName
    ? `"${name}" goes by a resource's metadata.name, but resources are matched by key, and its key is "${key}".`
    : `No resource has the key "${name}". Did you mean "${key}"?`;
}
