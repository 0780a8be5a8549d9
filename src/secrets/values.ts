import { isPublicName, type Secrecy } from './names.ts';

export const MASK = '[secret]';

/** Such as `postgres`, `Database` or `adminUser`: what field names are made of, and strong secrets are not. */
const PLAIN_WORD = /^(?=.{1,16}$)([A-Z]+|[A-Za-z][a-z]+([A-Z][a-z]{2,})*)$/;

/** Defaults that protect nothing. Masking them wherever they occur would only tell the reader what the secret is. */
const COMMON_WORD =
  /^(?:pass(?:word)?|secrets?|token|admin(?:istrator)?|root|user(?:name)?|master|default|test(?:ing)?|demo|example+\d*|true|false|null|none|database|postgres(?:ql)?|mysql|mariadb|mongo(?:db)?|redis|rabbitmq|minio|grafana|keycloak|crossplane|kubernetes|localhost|dev(?:elopment)?|staging|prod(?:uction)?|credentials|standard|enabled|disabled|required|string)$/i;

const SETTING =
  /^(?:true|false|yes|no|on|off|null|nil|none|undefined|~|enabled?|disabled?|required|optional|auto|read|write|example|str|string|READY_[A-Z]+)$/i;
/** Something that stands where a value will be put, or was. */
const PLACEHOLDER =
  /^(?:\$\{[^}]*\}+|\$\([^)]*\)|\$[A-Z][A-Z_]*|<[^<>]*>|\{\w*\}|%(?:\[\d+\])?[sdvq]|\*+|\.{3}|\[secret\])$/;
const STORE_ADDRESS = /^(?:arn:aws|alias\/|vault:|ref\+\w+:|op:\/\/|projects\/[^/]+\/|@Microsoft\.KeyVault\()/;
const FIELD_PATH = /^\.?(?:spec|status|metadata|data|attribute)\.[\w.[\]-]+$/;
const FILE_PATH = /^\.{0,2}(?:\/[a-z\d_.-]+){2,}$/;
/** The name of an object, a key, a variable or a file. */
const REFERENCE =
  /^(?:[a-z\d%]*(?:[-_./:]+[a-z\d%]+)+|[A-Z\d]+(?:_[A-Z\d]+)+|[A-Za-z][a-z]*(?:[A-Z]{1,3}[a-z]{2,})*\d?|[A-Z]{1,16})$/;
const LONGEST_REFERENCE = 253;
const ORDINARY_PART = /^(?:[A-Za-z]?[a-z]{0,19}\d{0,2}|\d{1,12}[a-z]?|v\d+[a-z]+\d|k8s)$/;
const NAMES_A_RESOURCE = /(?:host|endpoint|address|arn|bucket|(?<!user[-_]?)name)$/i;
/** What Kubernetes or a cloud adds to make a name unique. */
const GENERATED_SUFFIX = /^[a-z\d]{1,12}$/;

export const isPlainWord = (text: string): boolean => PLAIN_WORD.test(text);

export const isCommonWord = (text: string): boolean => COMMON_WORD.test(text);

/** Whether it has a Go template's action in it. */
export function hasAction(text: string): boolean {
  const start = text.indexOf('{{');
  return start >= 0 && text.includes('}}', start);
}

export function isPlaceholder(text: string): boolean {
  return PLACEHOLDER.test(text) || hasAction(text);
}

/** Whether a value under a name of this secrecy is the secret itself, and not a setting, placeholder or reference. */
export function isSecretValue(secrecy: Secrecy, value: string): boolean {
  if (secrecy === 'none') return false;
  const text = value.trim().replace(/^(?:Bearer|Basic)(?: |$)/, '');
  if (text === '' || SETTING.test(text) || isPlaceholder(text)) return false;
  if (STORE_ADDRESS.test(text) || FIELD_PATH.test(text)) return false;
  if (text.length <= LONGEST_REFERENCE && FILE_PATH.test(text)) return false;
  if (secrecy === 'certain') return true;
  // Prose, documents and addresses are searched for secrets of their own.
  return text.length >= 8 && !/\s|:\/\//.test(text) && !(text.length <= LONGEST_REFERENCE && REFERENCE.test(text));
}

/** A region, host or user that reads like one. A Secret may hold it, but its copies elsewhere are not worth hiding. */
export function isPublicValue(name: string, text: string): boolean {
  if (!isPublicName(name)) return false;
  const parts = text.replaceAll('<no value>', '').split(/[-_./:@]+/);
  const mayHaveSuffix = parts.length > 1 && NAMES_A_RESOURCE.test(name);
  return parts.every((part) => ORDINARY_PART.test(part) || (mayHaveSuffix && GENERATED_SUFFIX.test(part)));
}
