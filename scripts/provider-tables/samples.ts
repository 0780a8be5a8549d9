import { isList, isObject, type Json, type JsonObject, mapValues } from '../../src/manifests/json.ts';
import { UUID } from './offline.ts';
import type { Complaint } from './plugin.ts';
import type { Node } from './terraform-schema.ts';

type Scalar = string | number | boolean;

/** At least two values that a field accepts, in rising order unless they are its `choices`. */
export interface Samples {
  readonly values: readonly [Scalar, Scalar, ...Scalar[]];
  readonly areChoices?: boolean;
}

/** Each is tried in turn, until the provider's validation accepts one. */
const TEXTS: readonly ((n: number) => string)[] = [
  (n) => `sample${n}`,
  (n) => `arn:aws:iam::123456789012:role/sample${n}`,
  (n) => `{"sample":"${n}"}`,
  (n) => `10.${n}.0.0/16`,
  (n) => `10.0.0.${n}`,
  (n) => `2001:db8:${n}::/56`,
  (n) => `2040-01-0${n}T00:00:00Z`,
  (n) => `${UUID.slice(0, -1)}${n}`,
  (n) => `https://sample${n}.example.org/`,
  (n) => `12345678901${n}`,
  (n) => `${n}00s`,
  (n) => `PT${n}H`,
];
const NUMBERS: readonly ((n: number) => number)[] = [(n) => n * 50, (n) => n, (n) => n * 1024];
/** The complaints that come before the value is looked at. */
const OF_COMBINATION = /Conflicting configuration|Invalid combination|Missing required|Invalid Attribute Combination/;

export const scalarOf = (node: Node): Node => (node.item ? scalarOf(node.item) : node);

/** Puts a value into as many collections as the field has. */
export function wrapped({ item, shape }: Node, value: Json): Json {
  if (item === undefined) return value;
  return shape === 'map' ? { key: wrapped(item, value) } : [wrapped(item, value)];
}

/** Learns from a provider's complaints which values the plain fields of one block take. */
export async function samplesFor(
  block: Node,
  validate: (values: JsonObject) => Promise<Complaint[]>,
): Promise<Record<string, Samples>> {
  const plain = Object.entries(block.fields ?? {}).filter(([, node]) => scalarOf(node).fields === undefined);
  const candidates = Object.fromEntries(plain.map(([name, node]) => [name, candidatesFor(name, scalarOf(node))]));
  const complaintsOf = (fields: typeof plain, round: number): Promise<Complaint[]> =>
    validate(
      Object.fromEntries(
        fields.map(([name, node]) => [name, wrapped(node, candidates[name]?.[round]?.values[0] ?? null)]),
      ),
    );
  const about = (name: string, complaints: readonly Complaint[]): string =>
    complaints
      .filter(({ path }) => path.at(-1) === name)
      .map(({ text }) => text)
      .join('\n');

  const found = mapValues(candidates, ([first]) => first as Samples);
  let open = plain;
  for (let round = 0; open.length > 0; round++) {
    const together = await complaintsOf(open, round);
    const refused: typeof plain = [];
    for (const field of open) {
      const [name, node] = field;
      let complaint = about(name, together);
      if (OF_COMBINATION.test(complaint)) complaint = about(name, await complaintsOf([field], round));
      const accepted = complaint === '' ? candidates[name]?.[round] : suggestedBy(complaint, scalarOf(node));
      if (accepted) found[name] = accepted;
      else if (
        !/Computed|unconfigurable|Read-Only/.test(complaint) &&
        !OF_COMBINATION.test(complaint) &&
        candidates[name]?.[round + 1]
      )
        refused.push(field);
    }
    open = refused;
  }
  return found;
}

function candidatesFor(name: string, { shape }: Node): Samples[] {
  if (shape === 'bool') return [{ values: [false, true] }];
  const texts = name.endsWith('version') ? [(n: number) => `${n + 5}.0`, ...TEXTS] : TEXTS;
  return (shape === 'number' ? NUMBERS : texts).map((make) => ({ values: [make(1), make(2)] }));
}

function suggestedBy(complaint: string, { shape }: Node): Samples | undefined {
  const listed = /one of:? \[(.*?)\]/.exec(complaint)?.[1] ?? /Valid Values: \[(.*?)\]/.exec(complaint)?.[1];
  if (listed !== undefined) {
    const words = listed.includes('"') ? [...listed.matchAll(/"([^"]*)"/g)].map(([, word]) => word) : listed.split(' ');
    const choices = words.filter((word) => !!word) as string[];
    const [first, second = first, ...rest] = shape === 'number' ? choices.map(Number).sort((a, b) => a - b) : choices;
    if (first === undefined || second === undefined) return undefined;
    return shape === 'number'
      ? { values: [first || second, rest.at(-1) ?? second] }
      : { values: [first, second, ...rest], areChoices: true };
  }
  const [, least, most] = /range \((-?\d+) - (\d+)\)/.exec(complaint) ?? /at least \((\d+)\)/.exec(complaint) ?? [];
  if (shape === 'number' && least !== undefined) {
    const low = Math.max(Number(least), 1);
    return { values: [low, Math.min(low * 2, Number(most ?? Infinity))] };
  }
  const id = /Expected an? .*? ID that matched[^>]*> (\/\S+)/s.exec(complaint)?.[1];
  return id === undefined ? undefined : { values: [`${id}1`, `${id}2`] };
}

/** A provider tells an older version from a newer only in its own spelling, such as `REDIS_6_X`, which an example has. */
export function versionsLike(
  name: string,
  example: Json | undefined,
  samples: Samples | undefined,
): Samples | undefined {
  if (!name.endsWith('version') || typeof example !== 'string' || !/\d/.test(example) || samples?.areChoices)
    return samples;
  return { values: [example, example.replace(/\d+/, (major) => String(Number(major) + 1))] };
}

/** The first block at a path of blocks. */
export function blockAt(value: Json | undefined, path: readonly string[]): JsonObject | undefined {
  const block = isList(value) ? value[0] : value;
  const [name, ...rest] = path;
  if (!isObject(block)) return undefined;
  return name === undefined ? block : blockAt(block[name], rest);
}

/** A copy with other values in the first block at a path of blocks, which must be there. */
export function withValues(block: JsonObject, [name, ...rest]: readonly string[], values: JsonObject): JsonObject {
  if (name === undefined) return { ...block, ...values };
  const held = block[name];
  const changed = withValues(blockAt(held, []) ?? {}, rest, values);
  return { ...block, [name]: isList(held) ? [changed, ...held.slice(1)] : changed };
}
