import { isList, type Json, type JsonObject } from '../../../manifests/json.ts';
import type { Path } from '../../../support/location.ts';
import { toText } from '../../go/bytes.ts';
import { fromJson, Slice, StringMap, type Value } from '../../go/value.ts';

/** A part of the data, which knows where it lies and reports the keys that it is asked for in vain. */
export class WatchedMap extends StringMap {
  private readonly path: Path;
  private readonly report: (path: Path) => void;

  constructor(json: JsonObject, path: Path, report: (path: Path) => void) {
    super();
    this.unconverted = json;
    this.path = path;
    this.report = report;
  }

  override get(key: string, text?: string): Value | undefined {
    const value = super.get(key, text);
    if (value === undefined) this.report([...this.path, text ?? toText(key)]);
    return value;
  }

  /** A deep copy, which is watched as the original is. */
  copy(): WatchedMap {
    return new WatchedMap(this.toJson(), this.path, this.report);
  }

  protected override convert(json: Json, name: string | number, parent: Path = this.path): Value {
    if (typeof json !== 'object' || json === null) return fromJson(json);
    const path = [...parent, name];
    return isList(json)
      ? new Slice(json.map((item, index) => this.convert(item, index, path)))
      : new WatchedMap(json, path, this.report);
  }
}
