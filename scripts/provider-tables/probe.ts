import { type Json, type JsonObject, jsonEqual } from '../../src/manifests/json.ts';
import { forcesByDescription } from '../../src/providers/described.ts';
import type { FieldFacts, Fields, KindFacts } from '../../src/providers/facts.ts';
import { type Ask, tryBlock, tryValues } from './edits.ts';
import type { Resource } from './resource.ts';
import { blockAt, scalarOf, versionsLike, withValues, wrapped } from './samples.ts';
import { type Parameter, toTerraform, type UpjetKind } from './upjet.ts';

/** A resource that exists, on which edits are tried. */
interface Subject {
  readonly config: JsonObject;
  readonly state: JsonObject;
  /** What its plan says forces a replacement even when nothing is edited. */
  readonly noise: readonly string[];
}

/** These come from the provider's configuration, and are no defaults of the field. */
const PLACES = new Set(['project', 'region', 'zone', 'location']);

/** Asks for a plan of each edit of each field: on the least resource that the provider takes, and on an example. */
export async function probe(resource: Resource, kind: UpjetKind): Promise<KindFacts | undefined> {
  const { parameters, example, notLateInitialised } = kind;
  const configs = [await resource.filled([])];
  if (example) configs.push(await resource.filled([], toTerraform(example, parameters, resource.schema)));
  const workable = (await subjectsWith([], resource, configs)).map(({ config }) => config);
  if (workable.length === 0) return undefined;
  const fields = await probeBlock([], resource, workable, parameters);
  return { fields, ...(notLateInitialised.length > 0 && { notLateInitialised }) };
}

async function probeBlock(
  path: readonly string[],
  resource: Resource,
  configs: readonly JsonObject[],
  parameters: readonly Parameter[],
): Promise<Fields> {
  const subjects = await subjectsWith(path, resource, configs);
  const samples = await resource.samplesAt(path);
  const fields: Record<string, FieldFacts> = {};
  for (const { name, terraformName, description, sensitive, from, children = [] } of parameters) {
    const node = scalarOf(resource.nodeAt(path)).fields?.[terraformName];
    const asks = subjects.map((subject) => asker(resource, subject, path, terraformName));
    const values = versionsLike(terraformName, blockAt(configs.at(-1), path)?.[terraformName], samples[terraformName]);
    let facts: FieldFacts = { forces: 'untried' };
    if (node && values) {
      const fallback =
        node.isComputed && PLACES.has(terraformName) ? undefined : defaultOf(subjects, path, terraformName);
      facts = await tryValues(node, values, fallback, asks);
    } else if (node) {
      const inner = [...path, terraformName];
      facts = await tryBlock(node, wrapped(node, await resource.filled(inner)), asks);
      const nested = await probeBlock(inner, resource, configs, children);
      if (facts.forces || Object.keys(nested).length > 0) facts = { ...facts, fields: nested };
    }
    const described = forcesByDescription(description);
    const isUnseen = values && described === 'sometimes' && !facts.forces && !facts.moves;
    if (described && (facts.forces === 'untried' || isUnseen)) facts = { ...facts, forces: described };
    if (facts.forces ?? facts.moves ?? facts.fields)
      facts = {
        ...facts,
        ...(node?.shape === 'set' && !node.isSingleton && { unordered: true }),
        ...(from && { from }),
      };
    if (sensitive) facts = { ...facts, sensitive };
    if (Object.keys(facts).length > 0) fields[name] = facts;
  }
  return fields;
}

async function subjectsWith(
  path: readonly string[],
  resource: Resource,
  configs: readonly JsonObject[],
): Promise<Subject[]> {
  const subjects: Subject[] = [];
  for (const given of configs) {
    if (subjects.length > 0 && !blockAt(given, path)) continue;
    const made = await resource.created(await resource.opened(given, path), path);
    const idle = made && blockAt(made.state, path) && (await resource.plan(made.state, made.config));
    if (made && idle) subjects.push({ ...made, noise: idle.replacing });
  }
  return subjects;
}

function asker(resource: Resource, { config, state, noise }: Subject, path: readonly string[], name: string): Ask {
  const withValue = (object: JsonObject, value: Json): JsonObject => withValues(object, path, { [name]: value });
  // Google's provider compares labels and annotations in a field of its own.
  const isOwn = (field: string): boolean =>
    field.split('.')[0] === (path[0] ?? name) || field.endsWith(`effective_${name}`);
  return async (from, to) => {
    const { item, fields } = resource.nodeAt([...path, name]);
    const prior = (item ?? fields) ? await resource.stateOf(withValue(config, from)) : withValue(state, from);
    const plan = prior && (await resource.plan(prior, withValue(config, to)));
    if (!plan) return undefined;
    if (plan.replacing.some((field) => isOwn(field) && !noise.includes(field))) return 'replaces';
    if (plan.replacing.includes([...path, name].join('.'))) return undefined;
    return jsonEqual(blockAt(plan.state, path)?.[name], blockAt(prior, path)?.[name]) ? 'ignores' : 'updates';
  };
}

function defaultOf(subjects: readonly Subject[], path: readonly string[], name: string): FieldFacts['default'] {
  const leftOut = subjects.find(({ config }) => blockAt(config, path)?.[name] === undefined);
  const value = blockAt(leftOut?.state, path)?.[name];
  return !value || typeof value === 'object' ? undefined : value;
}
