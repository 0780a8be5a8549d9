import { withStringDataEncoded } from '../../apiserver/built-in/string-data.ts';
import { fieldSchema, type Schema } from '../../apiserver/schema.ts';
import {
  isList,
  isObject,
  type Json,
  type JsonObject,
  objectAt,
  own,
  setOwn,
  stringAt,
  withValueAt,
} from '../../manifests/json.ts';
import { annotationOf, apiVersionOf, groupKindOf, groupOf, kindOf, nameOf } from '../../manifests/kubernetes.ts';
import { MOCK_PREFIX } from '../../providers/values.ts';
import { conditionOf } from '../conditions.ts';
import { EXTERNAL_NAME_ANNOTATION, RENDER_TIME } from '../crossplane.ts';
import { healthyStatus } from './workload-status.ts';

const HEALTHY = [conditionOf('Ready', 'True', 'Available'), conditionOf('Synced', 'True', 'ReconcileSuccess')];
const AWS_SERVICE = /^([\w-]+)\.aws\./;
const GLOBAL_AWS_SERVICE = /^(iam|cloudfront|organizations|globalaccelerator|networkmanager)$/;
const REFERENCE = /^(.+?)(Ref|Selector)$/;
const NO_CONDITIONS = /^((Cluster)?ProviderConfig|EnvironmentConfig|DeploymentRuntimeConfig)$/;
const KUBERNETES_GROUP = /^([^.]*|(rbac\.authorization|networking|storage|scheduling|admissionregistration)\.k8s\.io)$/;

/** An object as it would be read back once its controller has made it ready. `assigned` is the provider's own name for it. */
export function asReported(resource: JsonObject, schema: Schema | undefined, assigned?: string): JsonObject {
  if (groupKindOf(resource) === 'Secret') return withStringDataEncoded(resource);
  const forProvider = objectAt(resource, 'spec', 'forProvider');
  if (forProvider === undefined) {
    const status = plainStatus(resource);
    return status ? { ...resource, status } : resource;
  }
  const written = annotationOf(resource, EXTERNAL_NAME_ANNOTATION);
  const externalName = written || assigned || nameOf(resource);
  const named = written
    ? resource
    : withValueAt(resource, ['metadata', 'annotations', EXTERNAL_NAME_ANNOTATION], externalName);
  return {
    ...named,
    status: { atProvider: atProviderOf(resource, forProvider, externalName, schema), conditions: HEALTHY },
  };
}

export function reportsConditions(resource: JsonObject): boolean {
  return !NO_CONDITIONS.test(kindOf(resource)) && !KUBERNETES_GROUP.test(groupOf(apiVersionOf(resource)));
}

function plainStatus(resource: JsonObject): JsonObject | undefined {
  return (
    healthyStatus.get(groupKindOf(resource))?.(resource) ??
    (reportsConditions(resource) ? { conditions: HEALTHY } : undefined)
  );
}

function atProviderOf(
  resource: JsonObject,
  forProvider: JsonObject,
  externalName: string,
  schema: Schema | undefined,
): JsonObject {
  const id = MOCK_PREFIX + externalName;
  const mirror: Record<string, Json> = { id };
  const service = AWS_SERVICE.exec(apiVersionOf(resource))?.[1];
  if (service) mirror.arn = arnOf(service, kindOf(resource), stringAt(forProvider, 'region'), id);
  for (const [field, value] of Object.entries({ ...objectAt(resource, 'spec', 'initProvider'), ...forProvider })) {
    // A provider resolves a reference into the field that it is named after.
    const referenced = isObject(value) ? REFERENCE.exec(field)?.[1] : undefined;
    if (referenced === undefined) setOwn(mirror, field, value);
    else if (!Object.hasOwn(mirror, referenced)) setOwn(mirror, referenced, resolvedAs(referenced, id, service));
  }
  const manifest = objectAt(forProvider, 'manifest');
  if (manifest) mirror.manifest = asReported(manifest, undefined);

  const reported = schema?.properties.get('status')?.properties.get('atProvider');
  const inputs = schema?.properties.get('spec')?.properties.get('forProvider');
  const shapedMirror = reported && shaped(mirror, reported, inputs, id);
  return isObject(shapedMirror) ? shapedMirror : mirror;
}

/** Compositions take ARNs apart, above all for the account, so this one has the parts that a real one has. */
function arnOf(service: string, kind: string, region: string, id: string): string {
  if (service === 's3' && kind === 'Bucket') return `arn:aws:s3:::${id}`;
  return `arn:aws:${service}:${GLOBAL_AWS_SERVICE.test(service) ? '' : region}:000000000000:${kind.toLowerCase()}/${id}`;
}

/** What a reference resolves to. Of an ARN's service, the field's name tells only whether it is IAM. */
function resolvedAs(field: string, id: string, service: string | undefined): string {
  const value = `${id}-${field}`;
  if (service === undefined || !field.endsWith('Arn')) return value;
  const ofIam = /(role|policy)Arn$/i.exec(field)?.[1];
  return ofIam ? arnOf('iam', ofIam, '', value) : arnOf(service, 'resource', '', value);
}

/** Keeps what the status schema has a place for, and makes up the outputs: the fields that cannot be set. */
function shaped(value: Json | undefined, schema: Schema, inputs: Schema | undefined, label: string): Json | undefined {
  if (schema.preserveUnknownFields) return value;
  if (value === undefined && inputs !== undefined) return undefined;
  if (schema.type === 'array' && schema.items) {
    const { items } = schema;
    return (isList(value) ? value : [undefined])
      .map((item) => shaped(item, items, inputs?.items, label))
      .filter((item) => item !== undefined);
  }
  if (schema.type !== 'object' || schema.properties.size === 0) return value ?? madeUp(schema, label);
  const fields: Record<string, Json> = {};
  for (const [field, child] of schema.properties) {
    const given = isObject(value) ? own(value, field) : undefined;
    const result = shaped(given, child, inputs && fieldSchema(inputs, field), `${label}-${field.toLowerCase()}`);
    if (result !== undefined) setOwn(fields, field, result);
  }
  return fields;
}

function madeUp(schema: Schema, label: string): Json | undefined {
  if (schema.type === 'string') return schema.enum[0] ?? (schema.format === 'date-time' ? RENDER_TIME : label);
  return schema.type === 'integer' || schema.type === 'number' ? 1 : undefined;
}
