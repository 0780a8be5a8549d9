import { type JsonObject, mapValues, own } from '../../src/manifests/json.ts';
import { remembered } from '../../src/support/remembered.ts';
import type { Plan, Plugin } from './plugin.ts';
import { blockAt, type Samples, samplesFor, scalarOf, withValues, wrapped } from './samples.ts';
import { completed, type Node } from './terraform-schema.ts';

/** One resource type of a running provider. A path names blocks, from the outermost in. */
export class Resource {
  readonly schema: Node;
  readonly #plugin: Plugin;
  readonly #type: string;
  readonly #samples = new Map<string, Promise<Record<string, Samples>>>();

  constructor(plugin: Plugin, type: string, schema: Node) {
    this.#plugin = plugin;
    this.#type = type;
    this.schema = schema;
  }

  nodeAt(path: readonly string[]): Node {
    return path.reduce((node, name) => scalarOf(node).fields?.[name] as Node, this.schema);
  }

  samplesAt(path: readonly string[]): Promise<Record<string, Samples>> {
    return remembered(this.#samples, path.join('.'), () =>
      samplesFor(scalarOf(this.nodeAt(path)), async (values) => {
        const config = path.reduceRight<JsonObject>(
          (inner, name, index) => ({ [name]: wrapped(this.nodeAt(path.slice(0, index + 1)), inner) }),
          values,
        );
        const complaints = await this.#plugin.validate(this.#type, this.schema, config);
        // A complaint about a set's item names only the set.
        return complaints.map(({ path: at, text }) => ({
          path:
            at.length > path.length
              ? at
              : [Object.keys(values).find((name) => new RegExp(`\\.\\d+\\.${name}\\b`).test(text)) ?? ''],
          text,
        }));
      }),
    );
  }

  /** A block with samples in the required fields that it lacks. */
  async filled(path: readonly string[], given: JsonObject = {}): Promise<JsonObject> {
    const block = { ...given };
    for (const [name, node] of Object.entries(scalarOf(this.nodeAt(path)).fields ?? {})) {
      const held = block[name];
      if (held === undefined && !node.isRequired) continue;
      if (scalarOf(node).fields === undefined) {
        block[name] ??= wrapped(node, (await this.samplesAt(path))[name]?.values[0] ?? null);
      } else if (Array.isArray(held) && held.length > 0) {
        const items: JsonObject[] = [];
        for (const item of held) items.push(await this.filled([...path, name], item));
        block[name] = items;
      } else block[name] = wrapped(node, await this.filled([...path, name], blockAt(held, [])));
    }
    return block;
  }

  /** A configuration that has every block of a path. */
  async opened(config: JsonObject, path: readonly string[]): Promise<JsonObject> {
    const name = path.at(-1);
    if (name === undefined || blockAt(config, path)) return config;
    const outer = path.slice(0, -1);
    return withValues(await this.opened(config, outer), outer, {
      [name]: wrapped(this.nodeAt(path), await this.filled(path)),
    });
  }

  /** A configuration with its state. While the provider names a field that it misses, that field is added. */
  async created(
    config: JsonObject,
    path: readonly string[],
  ): Promise<{ config: JsonObject; state: JsonObject } | undefined> {
    const state = await this.stateOf(config);
    if (state) return { config, state };
    for (const word of this.#plugin.lastError.match(/\w+/g) ?? []) {
      for (const at of [path, []]) {
        const node = own(scalarOf(this.nodeAt(at)).fields, word);
        if (node && blockAt(config, at)?.[word] === undefined)
          return this.created(await this.filled([], withValues(config, at, { [word]: null })), path);
      }
    }
    return undefined;
  }

  /** The state after a creation. Where a creation cannot be planned, an update that changes nothing often can. */
  async stateOf(config: JsonObject): Promise<JsonObject | undefined> {
    const asWritten = (): JsonObject =>
      mapValues(completed(this.schema, config) as JsonObject, (value, name) => (name === 'id' ? 'id' : value));
    return ((await this.plan(null, config)) ?? (await this.plan(asWritten(), config)))?.state;
  }

  plan(prior: JsonObject | null, config: JsonObject): Promise<Plan | undefined> {
    return this.#plugin.plan(this.#type, this.schema, prior, config);
  }
}
