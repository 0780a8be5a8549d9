import type { Path } from '../../../support/location.ts';
import type { Module } from '../checks/packages.ts';
import { Decisions } from '../coverage/decisions.ts';
import type { Expression } from '../syntax/ast.ts';
import type { Place } from '../syntax/source.ts';
import { Dict } from './dict.ts';
import type { Value } from './values.ts';

/** Watches one run: which expressions are evaluated, what they decide, and where each entry was written. */
export class Recorder {
  modules: readonly Module[] = [];
  /** Every expression that has been compiled, which a schema's are only when it is first used. */
  expressions: ReadonlySet<{ readonly at: Place }> = new Set();
  /** What the program prints, before it is turned into JSON. */
  output: Value;
  readonly decisions = new Decisions();
  private readonly started = new Set<object>();

  hasRun(node: object): boolean {
    return this.started.has(node);
  }

  start(node: Expression): void {
    this.started.add(node);
  }

  /** A schema builds its instances afresh, so they take their places from the config that they were made of. */
  inherit(instance: Value, config: Value): void {
    if (instance === config) return;
    if (Array.isArray(instance) && Array.isArray(config)) {
      for (const [index, item] of instance.entries()) this.inherit(item, config[index]);
    }
    if (!(instance instanceof Dict && config instanceof Dict)) return;
    for (const key of config.keys) {
      instance.place(key, config.placeOf(key));
      this.inherit(instance.get(key), config.get(key));
    }
  }
}

/** Whether the entry at a path, or one above it, was neither written by the program nor read from its input. */
export function isDefaultIn(dict: Dict, path: Path): boolean {
  let value: Value = dict;
  for (const segment of path) {
    if (value instanceof Dict) {
      const key = String(segment);
      if (value.placeOf(key) === undefined && value.json?.[key] === undefined && !holdsPlaces(value.get(key)))
        return true;
      value = value.get(key);
    } else {
      value = Array.isArray(value) ? value[Number(segment)] : undefined;
    }
  }
  return false;
}

/** An entry that was spread from the input has no place, though the program may have written inside it. */
const holdsPlaces = (value: Value): boolean =>
  value instanceof Dict && value.instance !== undefined && (value.places.size > 0 || value.values.some(holdsPlaces));
