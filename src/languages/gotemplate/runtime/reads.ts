import { isList, isObject, type Json, type JsonObject, jsonEqual, own } from '../../../manifests/json.ts';
import { remembered } from '../../../support/remembered.ts';

/** What one rendering has seen of a value in its data, and of the values below it. */
export class Reads {
  /** It has seen which keys the map has. */
  isListed = false;
  /** It may have seen anything below. */
  isWhole = false;
  private below: Map<string | number, Reads> | undefined;

  /** Records a look at a key or an item. */
  at(step: string | number): Reads {
    return remembered((this.below ??= new Map<string | number, Reads>()), step, () => new Reads());
  }

  /** Whether the rendering could not have told `other` from the value that it was `given`. */
  areAlike(given: Json | undefined, other: Json | undefined): boolean {
    if (Object.is(given, other)) return true;
    if (isList(given) && isList(other)) {
      return given.length === other.length && given.every((item, index) => this.areAlikeAt(index, item, other[index]));
    }
    if (!isObject(given) || !isObject(other)) return false;
    if (this.isWhole) return jsonEqual(given, other);
    if (this.isListed && !hasSameKeys(given, other)) return false;
    for (const [key, reads] of this.below ?? [])
      if (!reads.areAlike(own(given, String(key)), own(other, String(key)))) return false;
    return true;
  }

  private areAlikeAt(index: number, given: Json, other: Json | undefined): boolean {
    return this.below?.get(index)?.areAlike(given, other) ?? jsonEqual(given, other);
  }
}

function hasSameKeys(left: JsonObject, right: JsonObject): boolean {
  const keys = Object.keys(left);
  return keys.length === Object.keys(right).length && keys.every((key) => Object.hasOwn(right, key));
}
