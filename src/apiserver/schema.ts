import { isList, isObject, type Json, type JsonList, type JsonObject, listAt, stringAt } from '../manifests/json.ts';

const types = ['object', 'array', 'string', 'integer', 'number', 'boolean'] as const;
const listTypes = ['atomic', 'set', 'map'] as const;
const mapTypes = ['atomic', 'granular'] as const;

export type SchemaType = (typeof types)[number];

/** One entry of `x-kubernetes-validations`. Absent text is the empty string. */
export interface Rule {
  readonly rule: string;
  readonly message: string;
  readonly messageExpression: string;
  readonly reason: string;
  readonly fieldPath: string;
  readonly optionalOldSelf: boolean;
}

/** One node of a CRD's or XRD's `openAPIV3Schema`. Make one with `readSchema`. */
export interface Schema {
  readonly type: SchemaType | undefined;
  readonly description: string;
  readonly properties: ReadonlyMap<string, Schema>;
  /** `true` admits any key, with no schema for its value. */
  readonly additionalProperties: Schema | boolean | undefined;
  readonly items: Schema | undefined;
  /** Never null: Kubernetes reads `default: null` as no default. */
  readonly default: Json | undefined;
  readonly nullable: boolean;

  readonly required: readonly string[];
  readonly enum: JsonList;
  readonly format: string | undefined;
  readonly pattern: string | undefined;
  readonly minimum: number | undefined;
  readonly maximum: number | undefined;
  readonly exclusiveMinimum: boolean;
  readonly exclusiveMaximum: boolean;
  readonly multipleOf: number | undefined;
  readonly minLength: number | undefined;
  readonly maxLength: number | undefined;
  readonly minItems: number | undefined;
  readonly maxItems: number | undefined;
  readonly minProperties: number | undefined;
  readonly maxProperties: number | undefined;
  readonly allOf: readonly Schema[];
  readonly anyOf: readonly Schema[];
  readonly oneOf: readonly Schema[];
  readonly not: Schema | undefined;

  // The x-kubernetes-* extensions.
  readonly preserveUnknownFields: boolean;
  readonly embeddedResource: boolean;
  readonly intOrString: boolean;
  readonly listType: (typeof listTypes)[number] | undefined;
  readonly listMapKeys: readonly string[];
  readonly mapType: (typeof mapTypes)[number] | undefined;
  readonly rules: readonly Rule[];

  /** The properties that have a default of their own. */
  readonly defaultedProperties: readonly string[];
  /** Whether this node or one below it has a default. Lets a walk skip the rest. */
  readonly hasDefaults: boolean;
  /** Whether this node or one below it has rules. */
  readonly hasRules: boolean;
}

const alreadyRead = new WeakMap<JsonObject, Schema>();
const none: readonly never[] = [];
const noProperties: ReadonlyMap<string, Schema> = new Map();

/**
 * Never throws: a keyword whose value has the wrong type counts as absent.
 * The same JSON object gives the same `Schema`, so whatever is compiled from it is compiled once.
 */
export function readSchema(json: Json | undefined): Schema {
  if (!isObject(json)) return readNode({});
  let schema = alreadyRead.get(json);
  if (schema === undefined) {
    schema = readNode(json);
    alreadyRead.set(json, schema);
  }
  return schema;
}

/** The schema of the value under a key of an object, whether a declared property or an entry of a map. */
export function fieldSchema(schema: Schema, key: string): Schema | undefined {
  return schema.properties.get(key) ?? mapValueSchema(schema);
}

export function mapValueSchema({ additionalProperties }: Schema): Schema | undefined {
  return typeof additionalProperties === 'object' ? additionalProperties : undefined;
}

function readNode(json: JsonObject): Schema {
  const properties = readProperties(json.properties);
  const items = readChild(json.items);
  const mapValues = readChild(json.additionalProperties);
  const children = [...properties.values(), items, mapValues];
  const rules = readEach(json['x-kubernetes-validations'], readRule);
  return {
    type: types.find((type) => type === json.type),
    description: stringAt(json.description),
    properties,
    additionalProperties: typeof json.additionalProperties === 'boolean' ? json.additionalProperties : mapValues,
    items,
    default: json.default ?? undefined,
    nullable: json.nullable === true,
    required: readStrings(json.required),
    enum: listAt(json.enum),
    format: stringAt(json.format) || undefined,
    pattern: stringAt(json.pattern) || undefined,
    minimum: readNumber(json.minimum),
    maximum: readNumber(json.maximum),
    exclusiveMinimum: json.exclusiveMinimum === true,
    exclusiveMaximum: json.exclusiveMaximum === true,
    multipleOf: readNumber(json.multipleOf),
    minLength: readNumber(json.minLength),
    maxLength: readNumber(json.maxLength),
    minItems: readNumber(json.minItems),
    maxItems: readNumber(json.maxItems),
    minProperties: readNumber(json.minProperties),
    maxProperties: readNumber(json.maxProperties),
    allOf: readEach(json.allOf, readNode),
    anyOf: readEach(json.anyOf, readNode),
    oneOf: readEach(json.oneOf, readNode),
    not: readChild(json.not),
    preserveUnknownFields: json['x-kubernetes-preserve-unknown-fields'] === true,
    embeddedResource: json['x-kubernetes-embedded-resource'] === true,
    intOrString: json['x-kubernetes-int-or-string'] === true,
    listType: listTypes.find((type) => type === json['x-kubernetes-list-type']),
    listMapKeys: readStrings(json['x-kubernetes-list-map-keys']),
    mapType: mapTypes.find((type) => type === json['x-kubernetes-map-type']),
    rules,
    defaultedProperties: [...properties.keys()].filter((name) => properties.get(name)?.default !== undefined),
    hasDefaults: json.default != null || children.some((child) => child?.hasDefaults),
    hasRules: rules.length > 0 || children.some((child) => child?.hasRules),
  };
}

function readProperties(json: Json | undefined): ReadonlyMap<string, Schema> {
  if (!isObject(json)) return noProperties;
  return new Map(Object.entries(json).map(([name, property]) => [name, readSchema(property)]));
}

function readChild(json: Json | undefined): Schema | undefined {
  return isObject(json) ? readSchema(json) : undefined;
}

function readRule(json: JsonObject): Rule {
  return {
    rule: stringAt(json.rule),
    message: stringAt(json.message),
    messageExpression: stringAt(json.messageExpression),
    reason: stringAt(json.reason),
    fieldPath: stringAt(json.fieldPath),
    optionalOldSelf: json.optionalOldSelf === true,
  };
}

function readEach<T>(json: Json | undefined, read: (item: JsonObject) => T): readonly T[] {
  return isList(json) ? json.filter(isObject).map(read) : none;
}

function readStrings(json: Json | undefined): readonly string[] {
  return isList(json) ? json.filter((item) => typeof item === 'string') : none;
}

function readNumber(json: Json | undefined): number | undefined {
  return typeof json === 'number' ? json : undefined;
}
