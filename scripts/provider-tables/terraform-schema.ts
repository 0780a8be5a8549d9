import { isList, isObject, type Json, type JsonObject, mapValues, valueAt } from '../../src/manifests/json.ts';
import type { Message } from './wire.ts';

type Shape = 'string' | 'number' | 'bool' | 'dynamic' | 'list' | 'set' | 'map' | 'object';
type CtyType = Shape | ['list' | 'set' | 'map', CtyType] | ['object', Record<string, CtyType>];

/** An attribute or a block of a Terraform resource, or an item of either. */
export interface Node {
  readonly shape: Shape;
  readonly item?: Node;
  readonly fields?: Readonly<Record<string, Node>>;
  /** A list of blocks is empty where an attribute would be null. */
  readonly isBlock?: boolean;
  readonly isRequired?: boolean;
  readonly isComputed?: boolean;
  readonly isSingleton?: boolean;
}

/** Stands for a value that is not known until apply. */
export const UNKNOWN = '(known after apply)';

const NESTINGS: Readonly<Record<number, Shape>> = { 2: 'list', 3: 'set', 4: 'map' };

/** From the protocol's `Schema.Block`. */
export function readBlock(block: Message): Node {
  const attributes = block.messages(2).map((attribute): [string, Node] => [
    attribute.text(1),
    {
      ...nodeOf(JSON.parse(attribute.text(2)) as CtyType),
      isRequired: attribute.number(4) === 1,
      isComputed: attribute.number(6) === 1,
    },
  ]);
  const blocks = block.messages(3).map((nested): [string, Node] => {
    const [item, shape] = [readBlock(nested.message(2)), NESTINGS[nested.number(3)]];
    const limits = { isRequired: nested.number(4) > 0, isSingleton: nested.number(5) === 1 };
    return [nested.text(1), shape ? { shape, item, isBlock: true, ...limits } : item];
  });
  return { shape: 'object', fields: Object.fromEntries([...attributes, ...blocks]) };
}

function nodeOf(type: CtyType): Node {
  if (typeof type === 'string') return { shape: type };
  return type[0] === 'object'
    ? { shape: 'object', fields: mapValues(type[1], nodeOf) }
    : { shape: type[0], item: nodeOf(type[1]) };
}

/** With every field present, as the protocol demands. What `value` leaves to the provider is taken from `prior`. */
export function completed(node: Node, value: Json | undefined, prior?: Json): Json {
  const { item, fields } = node;
  // msgpackr writes `undefined` just as Terraform writes an unknown value.
  if (value === UNKNOWN) return undefined as never;
  if (value == null) {
    if (node.isBlock) return node.shape === 'map' ? {} : [];
    return node.isComputed ? (prior ?? null) : null;
  }
  if (fields) return mapValues(fields, (field, name) => completed(field, valueAt(value, name), valueAt(prior, name)));
  if (item && isList(value))
    return value.map((each, index) => completed(item, each, isList(prior) ? prior[index] : undefined));
  return item && isObject(value) ? mapValues(value, (each) => completed(item, each)) : value;
}

/** A planned state as it is once applied, if the cloud fills in nothing. Unknown values were read as `undefined`. */
export function applied(node: Node, planned: Json | undefined): Json {
  const { item, fields } = node;
  if (planned === undefined && item) return node.shape === 'map' ? {} : [];
  if (planned == null) return null;
  if (fields) return mapValues(fields, (field, name) => applied(field, (planned as JsonObject)[name]));
  return item && isList(planned) ? planned.map((each) => applied(item, each)) : planned;
}
