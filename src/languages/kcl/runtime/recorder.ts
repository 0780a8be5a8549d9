import type { JsonObject } from '../../../manifests/json.ts';
import type { Path } from '../../../support/location.ts';
import type { Comparison, Expression } from '../syntax/ast.ts';
import type { Place } from '../syntax/source.ts';
import { Dict } from './dict.ts';
import type { Value } from './values.ts';

/** A key that an object from the options was asked for, and does not have. */
interface Miss {
  readonly object: JsonObject;
  readonly key: string;
  readonly at: Place;
}

/** Watches one run: which expressions are evaluated, which keys are missed, and where each entry was written. */
export class Recorder {
  readonly misses: Miss[] = [];
  /** Every expression of the program, but for those in schemas that have never been used. */
  expressions: ReadonlySet<Expression> = new Set();
  /** What the program prints, before it is turned into JSON. */
  output: Value;
  private readonly lastValues = new Map<Expression, Value>();

  hasRun(node: Expression): boolean {
    return this.lastValues.has(node);
  }

  start(node: Expression): void {
    if (!this.hasRun(node)) this.lastValues.set(node, undefined);
  }

  finish(node: Expression, value: Value): void {
    const { lastValues } = this;
    lastValues.set(node, value);
    if (node.kind === 'member') this.lookUp(node.object, node.name, node.at);
    if (node.kind === 'index') this.lookUp(node.object, lastValues.get(node.index), node.at);
    if (node.kind === 'comparison') this.testMembership(node);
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

  private testMembership({ first, rest: [link], at }: Comparison): void {
    if (link?.operator === 'in' || link?.operator === 'not in')
      this.lookUp(link.operand, this.lastValues.get(first), at);
  }

  private lookUp(holder: Expression, key: Value, at: Place): void {
    const dict = this.lastValues.get(holder);
    if (!(dict instanceof Dict) || typeof key !== 'string' || dict.has(key)) return;
    if (dict.json) this.misses.push({ object: dict.json, key, at });
  }
}

/** Where the entry at a path was last written, or else the nearest one above it. The empty path gives the first. */
export function placeIn(dict: Dict, path: Path): Place | undefined {
  let place = dict.keys.map((key) => dict.placeOf(key)).find(Boolean);
  let value: Value = dict;
  for (const segment of path) {
    if (value instanceof Dict) {
      place = value.placeOf(String(segment)) ?? place;
      value = value.get(String(segment));
    } else {
      value = Array.isArray(value) ? value[Number(segment)] : undefined;
    }
  }
  return place;
}
