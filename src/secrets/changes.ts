import { canonicalJson, isList, isObject, type Json, type JsonList } from '../manifests/json.ts';
import { remembered } from '../support/remembered.ts';
import { replaceSecretFields, secrecyAt } from './fields.ts';
import { MASK, type Masker } from './masker.ts';

interface FieldChange {
  readonly path: string;
  readonly before?: Json;
  readonly after?: Json;
  readonly lines?: readonly string[];
  readonly maskedItems?: { readonly before: readonly number[]; readonly after: readonly number[] };
}

interface ResourceChange {
  readonly resource: string;
  readonly apiVersion: string;
  readonly kind: string;
  readonly reason?: string;
  readonly replacing?: readonly string[];
  readonly fields: readonly FieldChange[];
}

/** Characters for private use, which are a plain value in YAML and in a string of JSON. */
const STAND_IN = /\uE000\d+\uE001/g;

/**
 * Two sides to compare, in which each distinct secret has a stand-in. So a changed secret still shows as a change, and
 * no piece of one is in the result: a changed field or line no longer says what it sits in.
 */
export function withStandIns<Side extends Json>(base: Side, head: Side, masker: Masker): { base: Side; head: Side } {
  const standIns = new Map<Json, string>();
  const secret = (value: Json): string => remembered(standIns, value, () => `\uE000${standIns.size}\uE001`);
  // Only documents and text of several lines are compared in pieces. Rules need the real value of any other.
  const text = (value: string): string => {
    if (!/\n|^\s*[[{]/.test(value)) return value;
    // Text that imitates a stand-in could otherwise hide its own change.
    return value.includes('\uE000') ? secret(value) : masker.replace(value, secret);
  };
  const hidden = (side: Side): Side => replaceSecretFields(side, { secret, text }) as Side;
  return { base: hidden(base), head: hidden(head) };
}

/** Masks a change, which was found between sides that had stand-ins. */
export function maskChange<T extends ResourceChange>(change: T, masker: Masker): T {
  return {
    ...change,
    resource: masker.name(change.resource),
    apiVersion: masker.name(change.apiVersion),
    kind: masker.name(change.kind),
    ...(change.reason !== undefined && { reason: masker.text(withMasks(change.reason)) }),
    ...(change.replacing && { replacing: change.replacing.map((path) => masker.path(withMasks(path))) }),
    fields: change.fields.map((field) => maskField(field, masker)),
  };
}

export function maskField({ path, before, after, lines }: FieldChange, masker: Masker): FieldChange {
  const masked = (value: Json): Json => masker.json(withMasksIn(value), secrecyAt(path));
  const [was, now] = [before, after].map((side) => (side === undefined ? side : masked(side)));
  const maskedItems =
    isList(before) && isList(after) && isList(was) && isList(now) && maskedItemsOf([before, was], [after, now]);
  return {
    path: masker.path(withMasks(path)),
    ...(was !== undefined && { before: was }),
    ...(now !== undefined && { after: now }),
    ...(maskedItems && { maskedItems }),
    ...(lines && { lines: lines.map((line) => masker.text(withMasks(line))) }),
  };
}

type ListSide = readonly [real: JsonList, masked: JsonList];

/** The items that the other side seems to have too, and has not. */
function maskedItemsOf(base: ListSide, head: ListSide): FieldChange['maskedItems'] {
  const onlyIn = ([real, masked]: ListSide, other: ListSide): number[] => {
    const [realItems, maskedItems] = other.map((list) => new Set(list.map(canonicalJson)));
    return real.flatMap((item, index) =>
      !realItems?.has(canonicalJson(item)) && maskedItems?.has(canonicalJson(masked[index] ?? null)) ? index : [],
    );
  };
  const [before, after] = [onlyIn(base, head), onlyIn(head, base)];
  return before.length + after.length > 0 ? { before, after } : undefined;
}

/**
 * For a masked field whose `before` is live. Where the rendered value has a secret, the live one has an older secret,
 * which no run has seen and which may have no telling name or form.
 */
export function withoutOldSecret<Field extends FieldChange>(field: Field): Field {
  const { before, after, lines } = field;
  const masksIn = (value: unknown): number => JSON.stringify(value ?? '').split(MASK).length - 1;
  const marked = (mark: string): string[] => lines?.filter((line) => line.startsWith(mark)) ?? [];
  const hidesLines = masksIn(marked('+')) > masksIn(marked('-'));
  return {
    ...field,
    ...(before !== undefined && masksIn(after) > masksIn(before) && { before: MASK }),
    ...(hidesLines && { lines: lines?.map((line) => (line.startsWith('-') ? `-${MASK}` : line)) }),
  };
}

function withMasks(text: string): string {
  return text.replaceAll(STAND_IN, MASK);
}

function withMasksIn(value: Json): Json {
  if (typeof value === 'string') return withMasks(value);
  if (isList(value)) return value.map(withMasksIn);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [withMasks(key), withMasksIn(member)]));
}
