import type { Schema } from '../../../apiserver/schema.ts';
import { formsToTry } from '../../../diagnostics/mocks/forms.ts';
import { isObject, type Json } from '../../../manifests/json.ts';
import type { Path } from '../../../support/location.ts';
import type { Shape } from './stand-ins.ts';

/** Twelve letters and digits, which pass for a name, a label and base64 alike. */
const text = (serial: number): string => `example${serial}`;
const number: Shape = (serial) => 2 + (serial % 7);
const truth: Shape = () => true;
const list: Shape = (serial) => [text(serial)];
const map: Shape = (serial) => ({ example: text(serial) });
const listOfMaps: Shape = (serial) => [{ example: text(serial) }];

/** Whether its values may turn out to have fields of their own. */
export const isHolder = (shape: Shape): boolean => [shape(0)].flat().some(isObject);

/** As many maps as a list has items. */
export const mapsFor =
  (items: readonly Json[]): Shape =>
  (serial) =>
    items.map((_, index) => ({ example: text(serial + index) }));

const BY_NAME: readonly (readonly [RegExp, Shape])[] = [
  [/\.conditions\.0\.type$/, () => 'Ready'],
  [/\.conditions\.0\.status$/, () => 'True'],
  [/^data$|(tags|labels|annotations)$/i, map],
  [/(Ids|IDs|Arns|[zZ]ones|[sS]ubnets)$/, list],
  [/[eE]nabled$/, truth],
];

/** Code often accepts a value of the wrong type without a word, so the field's name has a say, as have the code's loops. */
export function firstShape(path: Path, lists: ReadonlyMap<string, number>): Shape {
  const byName = BY_NAME.find(([pattern]) => pattern.test(path.join('.')))?.[1];
  const length = lists.get(String(path.at(-1))) ?? 0;
  if (length > 1) return (serial) => Array.from({ length }, (_, index) => text(serial + index));
  return byName ?? (length > 0 ? list : text);
}

const BY_TYPE: Readonly<Record<string, readonly Shape[]>> = {
  integer: [number, () => 1],
  number: [number, () => 1],
  boolean: [truth],
  array: [list, listOfMaps],
  object: [map],
};

/** In the order to try them. `hints` are values that the code seems to expect, and `schema` is where the value ends up. */
export function shapesToTry(path: Path, hints: readonly string[], schema?: Schema): Shape[] {
  const typed = BY_TYPE[schema?.type ?? ''];
  const hinted = hints.map(
    (hint): Shape =>
      () =>
        typed && /^\d+$/.test(hint) ? Number(hint) : hint,
  );
  const realistic = formsToTry([]).map(
    (form): Shape =>
      (serial) =>
        form({ key: '', field: path, value: text(serial), observed: {} }) ?? text(serial),
  );
  const [likeliest, others] = [hinted.slice(0, 3), hinted.slice(3)];
  return [
    ...new Set([...(typed ?? []), ...likeliest, list, number, map, listOfMaps, truth, text, ...realistic, ...others]),
  ];
}
