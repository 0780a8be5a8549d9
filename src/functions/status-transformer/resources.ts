import { compileRegexp } from '../../languages/go/regexp.ts';
import { fromJson, typeOf } from '../../languages/go/value.ts';
import { isList, isObject, type Json, type JsonObject, own, sortedKeys, stringAt } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import { extraResourcesKey } from '../extra-resources/input.ts';
import { attempt, Fault } from '../fault.ts';
import type { KeyReference } from '../inspection.ts';
import { keyMatcher, lenient } from '../key-pattern.ts';
import type { RunFunctionRequest } from '../protocol.ts';
import type { Hook, Matcher } from './input.ts';

/** A resource, under the key that a matcher's names are tested against. */
export type Candidate = readonly [key: string, resource: JsonObject];

/** The resources that function-extra-resources left in the context. `at` is the matcher that wants them. */
export function extraCandidates({ context }: RunFunctionRequest, at: Path): Candidate[] {
  const unexpected = (what: string, value: Json): Fault => {
    const type = typeOf(typeof value === 'number' ? value : fromJson(value));
    return new Fault(`cannot load extra-resources: unexpected extra-resources ${what}: ${type}`, at);
  };
  const extras = own(context, extraResourcesKey);
  if (extras === undefined) return [];
  if (!isObject(extras)) throw unexpected('type', extras);
  return sortedKeys(extras).flatMap((into) => {
    const resources = extras[into] ?? null;
    if (!isList(resources)) throw unexpected(`value type for ${into}`, resources);
    return resources.map((resource, index): Candidate => {
      if (!isObject(resource)) throw unexpected(`value type for ${into} [${index}]`, resource);
      return [extraKey(into, resource), resource];
    });
  });
}

function extraKey(into: string, resource: JsonObject): string {
  const apiVersion = stringAt(resource, 'apiVersion');
  const group = apiVersion.includes('/') ? apiVersion.split('/')[0] : '';
  const [namespace, name] = ['namespace', 'name'].map((field) => stringAt(resource, 'metadata', field));
  return ['extra-resource', into, group, stringAt(resource, 'kind'), namespace, name].join('.');
}

/** The resources that the matcher at `at` selects. Upstream visits them in random order; this one is fixed. */
export function selectResources(
  matcher: Matcher,
  at: Path,
  { observed }: RunFunctionRequest,
  extras: readonly Candidate[],
): JsonObject[] {
  const composed = observed?.resources ?? {};
  const candidates = [...sortedKeys(composed).map((key): Candidate => [key, composed[key]?.resource ?? {}]), ...extras];
  const selected = new Map<string, JsonObject>();
  for (const [index, { name = '' }] of matcher.resources?.entries() ?? []) {
    const context = `cannot compile resource key regex, resourcesIndex: ${index}`;
    const pattern = attempt([...at, 'resources', index, 'name'], context, () => compileRegexp(name));
    for (const [key, resource] of candidates) if (pattern.test(key)) selected.set(key, resource);
  }
  const resources = [...selected.values()];
  return matcher.includeCompositeAsResource ? [...resources, observed?.composite?.resource ?? {}] : resources;
}

/** The patterns that can only be meant for composed resources. */
export function referencesOf(hooks: readonly Hook[]): KeyReference[] {
  const effect = "The matcher selects nothing, so the hook's conditions and events never reach the XR or its claim.";
  return hooks.flatMap(({ matchers = [] }, hook) =>
    matchers.flatMap(({ resources = [], includeExtraResources }, matcher) =>
      (includeExtraResources ? [] : resources).map(({ name = '' }, index) => {
        const path = ['statusConditionHooks', hook, 'matchers', matcher, 'resources', index, 'name'];
        return { name, origin: { path }, fits: lenient(() => keyMatcher(name, '', path)), effect };
      }),
    ),
  );
}
