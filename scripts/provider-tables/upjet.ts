import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { isList, isObject, type Json, type JsonObject, objectAt, stringAt, valueAt } from '../../src/manifests/json.ts';
import { readYamlStream } from '../../src/manifests/yaml/kubernetes.ts';
import type { FieldFacts } from '../../src/providers/facts.ts';
import type { Node } from './terraform-schema.ts';

/** A kind of an upjet provider, as its generated Go types describe it. */
export interface UpjetKind {
  /** The first part of its API group, such as `rds`. */
  readonly group: string;
  readonly kind: string;
  readonly terraformType: string;
  readonly parameters: readonly Parameter[];
  readonly notLateInitialised: readonly string[];
  /** The parameters that make up its id together with the external name, which upjet leaves out of `initProvider`. */
  readonly identifiers: readonly string[];
  /** The `forProvider` of the example that was generated for it. */
  readonly example: JsonObject | undefined;
}

export interface Parameter extends Pick<FieldFacts, 'sensitive' | 'from'> {
  readonly name: string;
  readonly terraformName: string;
  readonly description: string;
  readonly children: readonly Parameter[] | undefined;
}

interface GoField {
  readonly comment: string;
  readonly goName: string;
  readonly type: string;
  readonly json: string;
  readonly tf: string;
}

const STRUCT = /^type (\w+Parameters(?:_\d+)?) struct \{\n(.*?)^\}/gms;
const FIELD = /((?:^\t\/\/.*\n)*)^\t(\w+) +(\S+) +`json:"(\w+)[^"]*" tf:"([\w-]+)/gm;

/** The kinds of a checkout, each in its latest version. The namespaced ones stand for the cluster-scoped ones too. */
export function kindsIn(checkout: string): UpjetKind[] {
  const root = path.join(checkout, 'apis/namespaced');
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith('_terraformed.go'),
  );
  const kinds = files.sort().map((file) => readKind(checkout, file));
  return [...new Map(kinds.map((each) => [`${each.group} ${each.kind}`, each])).values()];
}

function readKind(checkout: string, file: string): UpjetKind {
  const read = (name: string): string => readFileSync(path.join(checkout, 'apis/namespaced', name), 'utf8');
  const methods = read(file);
  const [, kind = '', terraformType = ''] =
    /\*(\w+)\) GetTerraformResourceType.*\n\treturn "(\w+)"/.exec(methods) ?? [];
  const types = read(file.replace('_terraformed.go', '_types.go'));
  const structs = new Map([...types.matchAll(STRUCT)].map(([, name = '', body = '']) => [name, fieldsIn(body)]));
  const top = structs.get(/ForProvider +(\w+) /.exec(types)?.[1] ?? '') ?? [];
  const initial = structs.get(/^\tInitProvider +(\w+) /m.exec(types)?.[1] ?? '') ?? [];
  const groupInfo = read(path.join(path.dirname(file), 'zz_groupversion_info.go'));
  const example = path.join(
    checkout,
    'examples-generated/namespaced',
    path.dirname(file),
    `${kind.toLowerCase()}.yaml`,
  );
  const documents = existsSync(example) ? readYamlStream(readFileSync(example, 'utf8')) : [];
  return {
    group: /CRDGroup += "(\w+)/.exec(groupInfo)?.[1] ?? '',
    kind,
    terraformType,
    parameters: parametersOf(top, structs),
    notLateInitialised: top
      .filter(({ goName }) => methods.includes(`WithNameFilter("${goName}")`))
      .map(({ json }) => json),
    identifiers: top
      .filter(({ json, type }) => type === 'string' && !initial.some((other) => other.json === json))
      .map(({ json }) => json),
    example: objectAt(
      documents.find((document) => stringAt(document, 'kind') === kind),
      'spec',
      'forProvider',
    ),
  };
}

function fieldsIn(body: string): GoField[] {
  return [...body.matchAll(FIELD)].map(([, comment = '', goName = '', type = '', json = '', tf = '']) => ({
    comment: comment.replaceAll(/\s*\/\/\s*/g, ' '),
    goName,
    type: type.replace(/^[*[\]]+/, ''),
    json,
    tf,
  }));
}

function parametersOf(fields: readonly GoField[], structs: ReadonlyMap<string, GoField[]>): Parameter[] {
  return fields.flatMap(({ comment: description, type, json, tf }): Parameter[] => {
    if (tf === '-') {
      const name = /^(\w+)SecretRef$/.exec(json)?.[1];
      if (name === undefined || fields.some((other) => other.json === name)) return [];
      const terraformName = name.replaceAll(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
      return [{ name, terraformName, description, sensitive: true, children: undefined }];
    }
    const [reference, selector] = fields.filter(({ comment }) => comment.includes(` to populate ${json}.`));
    const kind = /(\w+)(?: in \w+)? to populate/.exec(reference?.comment ?? '')?.[1];
    const inner = structs.get(type);
    return [
      {
        name: json,
        terraformName: tf,
        description,
        children: inner && parametersOf(inner, structs),
        ...(kind && reference && selector && { from: [kind, reference.json, selector.json] }),
      },
    ];
  });
}

/** A `forProvider` as Terraform takes it, without values of the wrong type. What another object supplies is null. */
export function toTerraform(values: Json, parameters: readonly Parameter[], block: Node): JsonObject {
  const convert = (value: Json | undefined, node: Node, children: Parameter['children']): Json | undefined => {
    const { shape, item } = node;
    if (value == null) return undefined;
    if (shape === 'object') return isObject(value) ? toTerraform(value, children ?? [], node) : undefined;
    if (item === undefined) return typeof value === (shape === 'bool' ? 'boolean' : shape) ? value : undefined;
    if (shape !== 'map')
      return (isList(value) ? value : [value]).flatMap((each) => convert(each, item, children) ?? []);
    const members = Object.entries(isObject(value) ? value : {});
    return Object.fromEntries(members.filter(([, member]) => convert(member, item, children) === member));
  };
  const entries = parameters.flatMap(({ name, terraformName, children, from, sensitive }) => {
    const [node, given] = [block.fields?.[terraformName], valueAt(values, name)];
    const pointers = sensitive ? [`${name}SecretRef`] : (from?.slice(1) ?? []);
    const isSupplied =
      given === undefined
        ? pointers.some((field) => valueAt(values, field))
        : typeof given === 'string' && given.startsWith('${');
    const value = node && (isSupplied ? null : convert(given, node, children));
    return value === undefined ? [] : [[terraformName, value] as const];
  });
  return Object.fromEntries(entries);
}
