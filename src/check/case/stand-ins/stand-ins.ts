import { hash } from 'node:crypto';
import type { Step } from '../../../engine/composition.ts';
import { fieldAt, startsWith } from '../../../functions/paths.ts';
import type { ResourceSelector } from '../../../functions/protocol.ts';
import { FieldPathError, setField } from '../../../manifests/fieldpath.ts';
import { canonicalJson, type Json, type JsonObject, mapValues, objectAt } from '../../../manifests/json.ts';
import type { Path } from '../../../support/location.ts';
import { remembered } from '../../../support/remembered.ts';
import type { Plan } from '../../plan.ts';
import { isKnown, isOptional } from '../run/missing-inputs.ts';
import { leastMatches } from './sources.ts';

/** Makes a value, or none, from a number that differs by object and field, so that reading another one shows as a change. */
export type Shape = (serial: number) => Json | undefined;

/** A field that code reads, which every stand-in of one type has. */
export interface Field {
  /** See `typeOf`. */
  readonly type: string;
  readonly path: Path;
  readonly shape: Shape;
}

export const ENVIRONMENT_CONFIG = 'EnvironmentConfig';
export const MAX_MATCHES = 10;
/** No object has a name or a label that is made from a missing value, such as `<no value>`. */
const IMPOSSIBLE = /[\s%/]/;

export const typeOf = ({ apiVersion, kind }: ResourceSelector): string => `${apiVersion} ${kind}`;
export const keyOf = (selector: ResourceSelector): string => canonicalJson(selector as JsonObject);
/** Such as `ConfigMap by role`. The labels' values are left out, as they may come from the XR. */
export const labelsOf = ({ kind, matchLabels }: ResourceSelector): string =>
  `${kind} by ${
    Object.keys(matchLabels?.labels ?? {})
      .sort()
      .join(', ') || 'kind'
  }`;
export const idOf = ({ type, path }: Pick<Field, 'type' | 'path'>): string => JSON.stringify([type, path]);

/** Made-up objects for the selectors that find nothing in any revision. The same selector always gets the same. */
export class StandIns {
  readonly types: ReadonlySet<string>;
  /** Each comes after those that hold it. */
  readonly fields: readonly Field[];
  readonly #plan: Plan;
  /** How many objects a selector by labels finds, by `labelsOf`, where that is more than the least that it needs. */
  readonly #matches: ReadonlyMap<string, number>;
  readonly #made = new Map<string, JsonObject>();

  constructor(
    plan: Plan,
    types: Iterable<string> = [],
    fields: readonly Field[] = [],
    matches: ReadonlyMap<string, number> = new Map(),
  ) {
    this.#plan = plan;
    this.#matches = matches;
    this.types = new Set(types);
    this.fields = fields;
  }

  /** A field that is there already is replaced. */
  with(fields: readonly Field[], types: readonly string[] = []): StandIns {
    const byId = new Map([...this.fields, ...fields].map((field) => [idOf(field), field]));
    return new StandIns(this.#plan, [...this.types, ...types], [...byId.values()], this.#matches);
  }

  /** These fields take the place of all that they hold. */
  withWhole(fields: readonly Field[]): StandIns {
    const isHeld = ({ type, path }: Field): boolean =>
      fields.some((whole) => whole.type === type && whole.path.length < path.length && startsWith(path, whole.path));
    const others = this.fields.filter((field) => !isHeld(field));
    return new StandIns(this.#plan, this.types, others, this.#matches).with(fields);
  }

  withMatches(matches: ReadonlyMap<string, number>): StandIns {
    return new StandIns(this.#plan, this.types, this.fields, matches);
  }

  answer(selector: ResourceSelector, step: Step): JsonObject[] {
    const { kind, apiVersion, matchName, matchLabels } = selector;
    const texts = [matchName ?? '', ...Object.values(matchLabels?.labels ?? {})];
    const isPossible = kind && apiVersion && matchName !== '' && !texts.some((text) => IMPOSSIBLE.test(text));
    if (!isPossible || !this.types.has(typeOf(selector)) || isKnown(selector, this.#plan)) return [];
    const wanted = (matchName === undefined && this.#matches.get(labelsOf(selector))) || 1;
    const length = Math.min(Math.max(leastMatches(step, selector), isOptional(step) ? 0 : wanted), MAX_MATCHES);
    return Array.from({ length }, (_, index) => this.objectFor(selector, index));
  }

  objectFor(selector: ResourceSelector, index = 0): JsonObject {
    const seed = `${keyOf(selector)} ${index}`;
    return remembered(this.#made, seed, () => {
      const fields = this.fields.filter(({ type }) => type === typeOf(selector));
      const object = fields.reduce(
        (holder, { path, shape }) => withField(holder, path, shape(serialOf(`${seed} ${JSON.stringify(path)}`))),
        blank(selector, seed),
      );
      return typeOf(selector) === 'v1 Secret' ? encoded(object) : object;
    });
  }
}

/** Always five digits. */
const serialOf = (seed: string): number => 10_000 + (hash('sha256', seed, 'buffer').readUInt32BE() % 90_000);

function blank(
  { apiVersion = '', kind = '', namespace, matchName, matchLabels }: ResourceSelector,
  seed: string,
): JsonObject {
  const labels = matchLabels?.labels;
  const name = matchName ?? `example${serialOf(seed)}`;
  const metadata = { name, ...(namespace && { namespace }), ...(labels && { labels }) };
  return { apiVersion, kind, metadata, ...(kind === ENVIRONMENT_CONFIG && { data: {} }) };
}

/** With no value, only what holds the field is made. */
function withField(object: JsonObject, path: Path, value: Json | undefined): JsonObject {
  const holder = path.slice(0, -1);
  try {
    return value === undefined
      ? setField(object, holder, fieldAt(object, holder) ?? {})
      : setField(object, path, value);
  } catch (error) {
    // Two reads disagree on what holds the field, and the first one stands.
    if (error instanceof FieldPathError) return object;
    throw error;
  }
}

function encoded(secret: JsonObject): JsonObject {
  const data = objectAt(secret, 'data');
  const encode = (value: Json): string =>
    Buffer.from(typeof value === 'string' ? value : JSON.stringify(value)).toString('base64');
  return data ? { ...secret, data: mapValues(data, encode) } : secret;
}
