import { isList, isObject, type Json, type JsonList, type JsonObject } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import type { FieldError } from '../field-error.ts';
import { describeStep } from './field-set.ts';
import { itemStep, type ListShape, type MapShape, type Shape } from './shape.ts';

/** Where a value does not fit its shape, and so cannot be merged. Only a stored list may repeat a key. */
export function findMisfits(value: Json, shape: Shape, origin: 'sent' | 'stored'): FieldError[] {
  const finder = new MisfitFinder(origin === 'stored');
  return finder.check(value, shape) ?? [];
}

/** Paths are put together on the way back up, so that a value that fits costs nothing. */
type Misfits = FieldError[] | undefined;

class MisfitFinder {
  private readonly allowsRepeats: boolean;

  constructor(allowsRepeats: boolean) {
    this.allowsRepeats = allowsRepeats;
  }

  check(value: Json, shape: Shape): Misfits {
    if (value === null) return undefined;
    if (isList(value)) return shape.list ? this.checkItems(value, shape.list) : wrongType(value, shape);
    if (isObject(value)) return shape.map ? this.checkFields(value, shape.map) : wrongType(value, shape);
    return shape.scalar === 'any' || shape.scalar === typeof value ? undefined : wrongType(value, shape);
  }

  private checkFields(object: JsonObject, map: MapShape): Misfits {
    let misfits: Misfits;
    for (const name in object) {
      const shape = map.fields.get(name) ?? map.others;
      const found = shape
        ? this.check(object[name] as Json, shape)
        : misfit('FieldUnknown', 'field not declared in schema');
      if (found !== undefined) misfits = addBelow(misfits, found, [name], `.${name}`);
    }
    return misfits;
  }

  private checkItems(items: JsonList, list: ListShape): Misfits {
    const seen = list.type === 'atomic' ? undefined : new Set<string>();
    let misfits: Misfits;
    for (const [index, item] of items.entries()) {
      let step: string | undefined;
      if (seen !== undefined) {
        const problem = whyUnnamed(item, list);
        if (problem !== undefined) {
          return addBelow(misfits, misfit('FieldValueInvalid', `element ${index}: ${problem}`), [index], '');
        }
        step = itemStep(item, list);
        if (seen.has(step) && !this.allowsRepeats) {
          const repeat = misfit('FieldValueDuplicate', `duplicate entries for key ${describeStep(step)}`);
          misfits = addBelow(misfits, repeat, [index], '');
        }
        seen.add(step);
      }
      const found = this.check(item, list.items);
      if (found !== undefined) misfits = addBelow(misfits, found, [index], step ? describeStep(step) : `[${index}]`);
    }
    return misfits;
  }
}

function whyUnnamed(item: Json, list: ListShape): string | undefined {
  if (list.type === 'set') {
    if (typeof item !== 'object') return undefined;
    if (isList(item)) return 'not supported: associative list with lists as elements';
    return `associative list without keys has an element that's ${item === null ? 'an explicit null' : 'a map type'}`;
  }
  if (!isObject(item)) {
    return `associative list with keys may not have ${item === null ? 'a null element' : 'non-map elements'}`;
  }
  for (const [name, fallback] of list.keys) if (fallback !== undefined || Object.hasOwn(item, name)) return undefined;
  const names = [...list.keys.keys()].map((name) => JSON.stringify(name)).join(' ');
  return `associative list with keys has an element that omits all key fields [${names}] (and doesn't have default values for any key fields)`;
}

function wrongType(value: Json, { scalar, map }: Shape): FieldError[] {
  const expected = scalar === 'number' ? 'numeric (int or float)' : (scalar ?? (map ? 'map' : 'list'));
  const actual = isList(value) ? 'a list' : isObject(value) ? 'a map' : JSON.stringify(value);
  return misfit('FieldValueTypeInvalid', `expected ${expected}, got ${actual}`);
}

function misfit(type: FieldError['type'], message: string): FieldError[] {
  return [{ field: '', path: [], type, message }];
}

function addBelow(misfits: Misfits, found: readonly FieldError[], path: Path, field: string): FieldError[] {
  const all = misfits ?? [];
  for (const error of found) all.push({ ...error, field: field + error.field, path: [...path, ...error.path] });
  return all;
}
