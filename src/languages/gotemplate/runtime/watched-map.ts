import { isList, isObject, type Json, type JsonObject } from '../../../manifests/json.ts';
import type { Path } from '../../../support/location.ts';
import { toBytes, toText } from '../../go/bytes.ts';
import { fromJson, Slice, StringMap, type Value } from '../../go/value.ts';

/** A part of the data, which knows where it lies and reports the keys that it is asked for in vain. */
export class WatchedMap extends StringMap {
  private readonly path: Path;
  private readonly report: (path: Path) => void;

  constructor(json: JsonObject, path: Path, report: (path: Path) => void) {
    const watched = (value: Json, at: Path): Value => {
      if (isObject(value)) return new WatchedMap(value, at, report);
      return isList(value) ? new Slice(value.map((item, index) => watched(item, [...at, index]))) : fromJson(value);
    };
    super(Object.entries(json).map(([key, value]) => [toBytes(key), watched(value, [...path, key])]));
    this.path = path;
    this.report = report;
  }

  override get(key: string): Value | undefined {
    const value = super.get(key);
    if (value === undefined) this.report([...this.path, toText(key)]);
    return value;
  }

  /** A deep copy, which is watched as the original is. */
  copy(): WatchedMap {
    return new WatchedMap(this.toJson(), this.path, this.report);
  }
}
