import { hash } from 'node:crypto';
import type { JsonObject } from '../../manifests/json.ts';
import { groupOf, refTo, versionOf } from '../../manifests/kubernetes.ts';

const MAX_PREFIX_LENGTH = 51;
const MAX_NAME_LENGTH = 253;
const SUBDOMAIN = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;
const RBAC_KINDS = new Set(['Role', 'RoleBinding', 'ClusterRole', 'ClusterRoleBinding']);

/** The uid that `crossplane render` gives an object without one: a version 5 UUID in the nil namespace. */
export function derivedUid(object: JsonObject): string {
  const { apiVersion, kind, namespace = '', name } = refTo(object);
  const identity = `${groupOf(apiVersion)}/${versionOf(apiVersion)}, Kind=${kind}\0${namespace}\0${name}`;
  const hex = hash('sha1', '\0'.repeat(16) + identity);
  const variant = (8 + (Number.parseInt(hex.charAt(16), 16) % 4)).toString(16);
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-5${hex.slice(13, 16)}-${variant}${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
}

export function generatedName(generateName: string, compositeUid: string, key: string): string {
  const prefix = generateName.endsWith('-') ? generateName : `${generateName}-`;
  const fitted = prefix.length > MAX_PREFIX_LENGTH ? `${prefix.slice(0, MAX_PREFIX_LENGTH - 1)}-` : prefix;
  return fitted + hash('sha256', compositeUid + key).slice(0, 12);
}

export function isValidName(name: string, apiVersion: string, kind: string): boolean {
  const allowsColons = RBAC_KINDS.has(kind) && groupOf(apiVersion) === 'rbac.authorization.k8s.io';
  const checked = allowsColons ? name.replaceAll(':', '') : name;
  return checked.length <= MAX_NAME_LENGTH && SUBDOMAIN.test(checked);
}
