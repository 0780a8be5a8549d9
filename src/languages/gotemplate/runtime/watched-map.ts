import { isList, type Json, type JsonObject } from '../../../manifests/json.ts';
import type { Path } from '../../../support/location.ts';
import { toText } from '../../go/bytes.ts';
import { fromJson, Slice, StringMap, toJson, type Value } from '../../go/value.ts';
import type { Reads } from './reads.ts';

/** A part of the data, which knows where it lies and reports the keys that it is asked for in vain. */
export class WatchedMap extends StringMap {
  private readonly path: Path;
  private readonly report: (path: Path) => void;
  private readonly reads: Reads | undefined;

  /** `reads` is told all that is seen of the map. */
  constructor(json: JsonObject, path: Path, report: (path: Path) => void, reads?: Reads) {
    super();
    this.unconverted = json;
    this.path = path;
    this.report = report;
    this.reads = reads;
  }

  override get(key: string, text?: string): Value | undefined {
    const value = super.get(key, text);
    if (value !== undefined) return value;
    const name = text ?? toText(key);
    this.reads?.at(name);
    this.report([...this.path, name]);
    return undefined;
  }

  override toJson(): JsonObject {
    if (this.reads) this.reads.isWhole = true;
    return super.toJson();
  }

  /** A deep copy, which is watched as the original is. */
  copy(): WatchedMap {
    return new WatchedMap(this.unseenJson(), this.path, this.report, this.reads);
  }

  /** Copying sees nothing of a map that is still in its place, since the copy goes on to watch it. */
  private unseenJson(): JsonObject {
    return this.jsonWith((member, name) =>
      member instanceof WatchedMap && member.reads === this.reads?.at(name) ? member.unseenJson() : toJson(member),
    );
  }

  protected override converted(): Map<string, Value> {
    if (this.reads) this.reads.isListed = true;
    return super.converted();
  }

  protected override convert(json: Json, name: string | number, parent = this.path, above = this.reads): Value {
    const reads = above?.at(name);
    if (typeof json !== 'object' || json === null) return fromJson(json);
    const path = [...parent, name];
    return isList(json)
      ? new Slice(json.map((item, index) => this.convert(item, index, path, reads)))
      : new WatchedMap(json, path, this.report, reads);
  }
}
