import type { FieldChange, ResourceChange } from '../../diff/change.ts';
import { walk } from '../../functions/paths.ts';
import type { JsonObject } from '../../manifests/json.ts';
import { nameOf } from '../../manifests/kubernetes.ts';
import { OUTPUTS } from './xrs/candidate.ts';
import { FREE_TEXT } from './xrs/samples.ts';

/** How the name of an effect starts, where it is not a harmless change to a resource. */
export const LOSES = 'loses ';
export const FAILS = 'fails ';
export const PRUNES = 'prunes ';
export const PUBLISHES = 'publishes ';

/** A failure in which a patch fails, and leaves its resource behind. */
export const UNSYNCED = 'unsynced';

/** A failure in which the provider loses track of a real resource. It is the code of that warning. */
export const MOVES = 'may-move-resource';

/** What Go prints for a value that is missing. */
export const GARBLED = /%!\w\(|<no value>|<nil>/;

export const isHarmful = (effect: string): boolean => effect.startsWith(LOSES) || effect.startsWith(FAILS);

/** Stands for a key that is made from a value of the XR or of a provider. */
const ANY_KEY = '*';
/** Shorter values turn up in keys by chance. */
const SHORTEST_IN_KEY = 3;
const SHORTEST_NAME_IN_WORD = 7;

/**
 * Names what some changes show, so that two XRs which show the same can be told to. Values are left out, and so is what
 * a key takes from the `xr`, which differs from one XR to the next.
 */
export function effectsOf(changes: readonly ResourceChange[], xr: JsonObject): string[] {
  let values: string[] | undefined;
  const effects = changes.flatMap(({ action, destructive, kind, resource, fields, replacing = [], unlessSame }) => {
    if (action === 'update')
      return [
        ...fields.map(({ path }) => `update ${kind} ${anyItem(path)}`),
        // A real XR that reports the value that is now written down speaks for the generated ones, which report none.
        ...(unlessSame ? [] : replacing).map((path) => `${LOSES}${kind} by ${anyItem(path)}`),
      ];
    const key = withoutName(resource.slice(resource.lastIndexOf('/') + 1), nameOf(xr)).replaceAll(/\d+/g, '');
    const isMadeOf = (value: string): boolean =>
      value.length < SHORTEST_IN_KEY ? value !== '' && key.split('-').includes(value) : key.includes(value);
    // The steps above cut a value with a slash apart, and leave nothing of a number.
    const isWholePart = (value: string): boolean =>
      value.includes('/') ? resource.includes(value) : resource.endsWith(`-${value}`);
    values ??= textsOf(xr);
    const isAny = values.some((value) => isWholePart(value) || isMadeOf(value.replaceAll(/\d+/g, '')));
    return `${destructive ? LOSES : `${action} `}${kind} ${isAny ? ANY_KEY : key}`;
  });
  return [...new Set(effects)];
}

const anyItem = (path: string): string => path.replaceAll(/\[(\d+|\w+=[^\]]*)\]/g, '[]');

/** Of the changes to an XR itself, those to what its users read. Its conditions follow from its resources. */
export function effectsOnXr(fields: readonly FieldChange[]): string[] {
  return fields.flatMap(({ path }) =>
    /^(connectionDetails|status(?!\.conditions))\b/.test(path) ? PUBLISHES + path : [],
  );
}

/** A short name counts only at the start or as a whole word, since "app" is also in "mapping". */
function withoutName(key: string, name: string): string {
  if (key.startsWith(name)) return key.slice(name.length);
  return name.length >= SHORTEST_NAME_IN_WORD
    ? key.replaceAll(name, '')
    : `-${key}-`.replaceAll(`-${name}-`, '--').slice(1, -1);
}

function textsOf({ spec = null, [OUTPUTS]: outputs = null }: JsonObject): string[] {
  return [...walk([spec, outputs, FREE_TEXT])].flatMap(([, value]) => (typeof value === 'string' ? value : []));
}

/** An effect on any key is no news once some key of that kind has had it. */
export function isAmong(shown: ReadonlySet<string>, effect: string): boolean {
  return (
    shown.has(effect) ||
    (effect.endsWith(` ${ANY_KEY}`) && [...shown].some((other) => other.startsWith(effect.slice(0, -1))))
  );
}
