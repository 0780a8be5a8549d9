import type { JsonObject } from '../../../manifests/json.ts';
import { StringMap, type Value } from '../../go/value.ts';

/** What the maps from one call of `dict` were used for. */
export interface TableUse {
  readonly keys: Set<string>;
  /** Whether one was asked for a key that the code computed, which is what makes it a table. */
  isLookedUp: boolean;
  isReadWhole: boolean;
}

/** A map that the template writes out with `dict`. */
export class WatchedTable extends StringMap {
  readonly use: TableUse;

  constructor(map: StringMap, use: TableUse) {
    super(map.entries());
    this.use = use;
  }

  override get(key: string): Value | undefined {
    this.use.keys.add(key);
    return super.get(key);
  }

  override entries(): (readonly [string, Value])[] {
    this.use.isReadWhole = true;
    return super.entries();
  }

  override toJson(): JsonObject {
    this.use.isReadWhole = true;
    return super.toJson();
  }
}
