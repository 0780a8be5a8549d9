import type { ResourceChange } from '../../diff/change.ts';
import { walk } from '../../functions/paths.ts';
import type { JsonObject } from '../../manifests/json.ts';
import { nameOf, namespaceOf } from '../../manifests/kubernetes.ts';
import { FREE_TEXT } from './samples.ts';

/** How the name of an effect starts, where it is not a harmless change to a resource. */
export const LOSES = 'loses ';
export const FAILS = 'fails ';
export const PRUNES = 'prunes ';

export const isHarmful = (effect: string): boolean => effect.startsWith(LOSES) || effect.startsWith(FAILS);

/**
 * Names what some changes show, so that two XRs which show the same can be told to. Values are left out, and so are the
 * numbers in a key and the words that it takes from the `xr`, which differ from one XR to the next.
 */
export function effectsOf(changes: readonly ResourceChange[], xr: JsonObject): string[] {
  let ownWords: Set<string> | undefined;
  const effects = changes.flatMap(({ action, destructive, kind, resource, fields }) => {
    if (action === 'update')
      return fields.map(({ path }) => `update ${kind} ${path.replaceAll(/\[(\d+|\w+=[^\]]*)\]/g, '[]')}`);
    ownWords ??= wordsOf(xr);
    const words = wordsIn(resource.slice(resource.lastIndexOf('/') + 1)).filter((word) => !ownWords?.has(word));
    return `${destructive ? LOSES : `${action} `}${kind} ${words.join('-')}`;
  });
  return [...new Set(effects)];
}

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[a-z]+/g) ?? [];

function wordsOf(xr: JsonObject): Set<string> {
  const values = [...walk([xr.spec ?? null, nameOf(xr), namespaceOf(xr), FREE_TEXT])].map(([, value]) => value);
  return new Set(values.flatMap((value) => (typeof value === 'string' ? wordsIn(value) : [])));
}
