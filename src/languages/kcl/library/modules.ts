import { own } from '../../../manifests/json.ts';
import { remembered } from '../../../support/remembered.ts';
import type { Value } from '../runtime/values.ts';
import { base32 } from './base32.ts';
import { base64 } from './base64.ts';
import { collection } from './collection.ts';
import { crypto } from './crypto.ts';
import { datetime } from './datetime.ts';
import { file } from './file.ts';
import { json } from './json.ts';
import { manifests } from './manifests.ts';
import { math } from './math.ts';
import type { Members } from './native.ts';
import { net } from './net.ts';
import { regex } from './regex.ts';
import { runtime } from './runtime.ts';
import { template } from './template.ts';
import { units } from './units.ts';
import { yaml } from './yaml.ts';

/** Each is built when a program first imports it. */
const SYSTEM_MODULES: Readonly<Record<string, () => Members>> = {
  base32,
  base64,
  collection,
  crypto,
  datetime,
  file,
  json,
  manifests,
  math,
  net,
  regex,
  runtime,
  template,
  units,
  yaml,
};

const built = new Map<string, Members | undefined>();

export function isSystemModule(name: string): boolean {
  return Object.hasOwn(SYSTEM_MODULES, name);
}

/** Undefined if the module has no such member. */
export function systemMember(module: string, name: string): Value {
  const members = remembered(built, module, () => own(SYSTEM_MODULES, module)?.());
  return own(members, name);
}
