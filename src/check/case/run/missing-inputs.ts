import { nameMatcher } from '../../../config/name-matcher.ts';
import type { Diagnostic } from '../../../diagnostics/diagnostic.ts';
import { nearMisses } from '../../../diagnostics/rules/required-resource-not-found.ts';
import type { Step } from '../../../engine/composition.ts';
import { RUN } from '../../../engine/pipeline/trace.ts';
import { compositesIn } from '../../../engine/settle/live.ts';
import type { Settlement } from '../../../engine/settle/settle.ts';
import type { ResourceSelector } from '../../../functions/protocol.ts';
import { stringAt } from '../../../manifests/json.ts';
import { writeYaml } from '../../../manifests/yaml/write.ts';
import { indented } from '../../../support/text.ts';
import type { Plan } from '../../plan.ts';

export const MISSING_INPUT = 'missing-input';

/** A selector that found nothing, and the step that has it. */
export interface Lack {
  readonly step: Step;
  readonly selector: ResourceSelector;
  readonly hasStandIn: boolean;
}

/** Whether the files say what a selector finds: a revision has a match, or the settings say that there is none. */
export function isKnown(selector: ResourceSelector, { head, base, rules }: Plan): boolean {
  return (
    [head, base].some((revision) => revision && revision.resources.matching(selector).length > 0) ||
    (rules.absent ?? []).some(
      ({ kind, name }) => nameMatcher(kind)(selector.kind ?? '') && nameMatcher(name)(selector.matchName ?? ''),
    )
  );
}

/** What an XR, or one nested in it, last asked for that a cluster may well have, but that is in no revision. */
export function lacksOf({ live }: Settlement, plan: Plan): Lack[] {
  return compositesIn(live).flatMap(({ lastPass: { input, reconciliation } }) =>
    reconciliation.trace.flatMap(({ unmet = [], status, [RUN]: { step } }) =>
      unmet.flatMap((selector) => {
        const hasStandIn = (input.store.standInsFor?.(selector, step) ?? []).length > 0;
        const isSpared = status === 'ran' && isOptional(step) && !hasStandIn;
        return isSpared || isKnown(selector, plan) ? [] : [{ step, selector, hasStandIn }];
      }),
    ),
  );
}

/** The step's input says that it can do without what it asks for. */
export function isOptional({ input }: Step): boolean {
  return stringAt(input, 'spec', 'policy', 'resolution') === 'Optional';
}

/** Such as `the Secret "key" in namespace "ops"`. */
export function describeSelector({ kind = '', namespace, matchName, matchLabels }: ResourceSelector): string {
  const labels = matchLabels?.labels;
  const which =
    matchName === undefined
      ? `${/^[AEIO]/.test(kind) ? 'an' : 'a'} ${kind}${labels ? ` labelled ${JSON.stringify(labels)}` : ''}`
      : `the ${kind} "${matchName}"`;
  return `${which}${namespace ? ` in namespace "${namespace}"` : ''}`;
}

export function missingInput({ step, selector, hasStandIn }: Lack, { head }: Plan): Diagnostic {
  const { apiVersion = '', kind = '', namespace, matchName, matchLabels } = selector;
  const labels = matchLabels?.labels;
  const nearMiss = nearMisses(selector, {
    select: (other) => head.resources.matching(other).map(({ object }) => object),
  });
  const metadata = { name: matchName ?? 'example', ...(namespace && { namespace }), ...(labels && { labels }) };
  const stub = writeYaml({
    apiVersion,
    kind,
    metadata,
    ...(/^(EnvironmentConfig|ConfigMap|Secret)$/.test(kind) && { data: {} }),
  });
  return {
    code: MISSING_INPUT,
    severity: 'warning',
    message: `Step "${step.name}" needs ${describeSelector(selector)}, which is not in the repository.${hasStandIn ? ' Crosscheck made up a stand-in.' : ''}`,
    fix: `${nearMiss && `${nearMiss} Otherwise:\n`}Add it to any YAML file, with the fields that the step reads:\n${indented(stub, 2)}If the cluster has none either, list it under "absent" in crosscheck.yaml.`,
    ...step.locate(),
  };
}

export const isMissingInput = ({ code }: Diagnostic): boolean => code === MISSING_INPUT;
