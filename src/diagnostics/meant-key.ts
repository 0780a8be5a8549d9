import { distance } from 'fastest-levenshtein';
import type { State } from '../functions/protocol.ts';
import { nameOf } from '../manifests/kubernetes.ts';

/** The resources that a name can refer to: each key, with the `metadata.name`s that its resource has had. */
export type KnownResources = ReadonlyMap<string, ReadonlySet<string>>;

export interface MeantKey {
  readonly key: string;
  /** Whether the name is that resource's `metadata.name`, rather than a mistyping of its key. */
  readonly isName: boolean;
}

const SHORTEST_TYPO = 4;

export function knownResources(states: readonly (State | undefined)[]): KnownResources {
  const known = new Map<string, Set<string>>();
  for (const [key, { resource = {} }] of states.flatMap((state) => Object.entries(state?.resources ?? {}))) {
    known.set(key, (known.get(key) ?? new Set()).add(nameOf(resource)));
  }
  return known;
}

/** Guesses which key the author meant by a name that matches none. Pass `fits` if the name is a pattern. */
export function meantKey(
  name: string,
  known: KnownResources,
  fits: (candidate: string) => boolean = (candidate) => candidate === name,
): MeantKey | undefined {
  const named = [...known].find(([, names]) => [...names].some((candidate) => candidate !== '' && fits(candidate)));
  if (named) return { key: named[0], isName: true };
  const key = [...known.keys()].find((candidate) => isTypo(name, candidate));
  return key === undefined ? undefined : { key, isName: false };
}

/** `subnet-a` is no typo for `subnet-b`: such keys name sibling resources, and one may be switched off. */
function isTypo(name: string, key: string): boolean {
  const plain = (text: string): string => text.toLowerCase().replaceAll(/[-_.]/g, '');
  if (plain(name) === plain(key)) return true;
  const stem = (text: string): string => text.replaceAll(/\d+[a-z]?\b|\d+|(?<=[-_])[a-z]\b|(?<=[a-z])[A-Z]\b/g, '');
  if (key.length < SHORTEST_TYPO || plain(stem(name)) === plain(stem(key))) return false;
  return distance(plain(name), plain(key)) <= (key.length > 5 ? 2 : 1);
}

export function describeMistake(name: string, { key, isName }: MeantKey): string {
  return isName
    ? `"${name}" goes by a resource's metadata.name, but resources are matched by key, and its key is "${key}".`
    : `No resource has the key "${name}". Did you mean "${key}"?`;
}
