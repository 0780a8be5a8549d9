import { compileRegexp } from '../../languages/go/regexp.ts';
import type { JsonObject } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import { attempt } from '../fault.ts';
import { observedCondition } from '../observed-condition.ts';
import type { ConditionMatcher, Matcher } from './input.ts';

/** What the groups of message patterns captured, by name. */
export type Captures = Map<string, string>;

/** Whether resources satisfy the matcher at `at`. Each condition that matches on the way adds its captures. */
export function matches(matcher: Matcher, at: Path, resources: readonly JsonObject[], captures: Captures): boolean {
  const { type, conditions = [] } = matcher;
  if (resources.length === 0 || conditions.length === 0) return false;
  const heldBy = (resource: JsonObject) => (condition: ConditionMatcher, index: number) =>
    holds(condition, [...at, 'conditions', index], resource, captures);
  switch (type) {
    case 'AnyResourceMatchesAnyCondition':
      return resources.some((resource) => conditions.some(heldBy(resource)));
    case 'AnyResourceMatchesAllConditions':
      return resources.some((resource) => conditions.every(heldBy(resource)));
    case 'AllResourcesMatchAnyCondition':
      // Every condition is tried, for its captures.
      return resources.every((resource) => conditions.filter(heldBy(resource)).length > 0);
    default:
      return resources.every((resource) => conditions.every(heldBy(resource)));
  }
}

function holds(wanted: ConditionMatcher, at: Path, resource: JsonObject, captures: Captures): boolean {
  const actual = observedCondition(resource, wanted.type ?? '');
  const { status = actual.status, reason = actual.reason, message } = wanted;
  if (status !== actual.status || reason !== actual.reason) return false;
  if (message === undefined) return true;
  const pattern = attempt([...at, 'message'], 'cannot compile message regex', () => compileRegexp(message));
  const groups = pattern.findSubmatch(actual.message);
  if (groups === undefined) return false;
  const names = new Map([...pattern.groupNumbers].map(([name, number]) => [number, name]));
  // A group without a name is kept too, under the empty one, which is enough to turn messages into templates.
  for (const [number, captured] of groups.entries()) if (number > 0) captures.set(names.get(number) ?? '', captured);
  return true;
}
