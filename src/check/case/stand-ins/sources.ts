import type { Step } from '../../../engine/composition.ts';
import type { ResourceSelector } from '../../../functions/protocol.ts';
import { isObject, type JsonObject, listAt, stringAt, valueAt } from '../../../manifests/json.ts';

/** The entry of function-environment-configs' or function-extra-resources' input that a selector comes from. */
export function sourceOf({ input }: Step, { matchName, matchLabels }: ResourceSelector): JsonObject | undefined {
  const hasLabel = (source: JsonObject, [key, value]: [string, string]): boolean =>
    listAt(source, 'selector', 'matchLabels').some(
      (matcher) => stringAt(matcher, 'key') === key && (valueAt(matcher, 'value') ?? value) === value,
    );
  return [...listAt(input, 'spec', 'environmentConfigs'), ...listAt(input, 'spec', 'extraResources')]
    .filter(isObject)
    .find((source) =>
      matchName === undefined
        ? Object.entries(matchLabels?.labels ?? {}).every((label) => hasLabel(source, label))
        : stringAt(source, 'ref', 'name') === matchName,
    );
}

/** How many matches a step insists on for a selector by labels, even where its policy is `Optional`. */
export function leastMatches(step: Step, selector: ResourceSelector): number {
  const source = selector.matchName === undefined ? sourceOf(step, selector) : undefined;
  if (source === undefined) return 0;
  const isEnvironment = listAt(step.input, 'spec', 'environmentConfigs').includes(source);
  if (isEnvironment && stringAt(source, 'selector', 'mode') !== 'Multiple') return 1;
  return Number(valueAt(source, 'selector', 'minMatch') ?? 0);
}
