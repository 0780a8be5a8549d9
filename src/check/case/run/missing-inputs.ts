import { nameMatcher } from '../../../config/name-matcher.ts';
import type { Config } from '../../../config/schema.ts';
import type { Diagnostic } from '../../../diagnostics/diagnostic.ts';
import { nearMisses } from '../../../diagnostics/rules/required-resource-not-found.ts';
import type { Step } from '../../../engine/composition.ts';
import type { ObjectLookup } from '../../../engine/object-store.ts';
import type { Pass } from '../../../engine/settle/live.ts';
import type { ResourceSelector } from '../../../functions/protocol.ts';
import { stringAt } from '../../../manifests/json.ts';
import { writeYaml } from '../../../manifests/yaml/write.ts';
import type { Revision } from '../../../repository/revision.ts';
import { indented } from '../../../support/text.ts';

/** What a pass asked for that a cluster may well have, but that is in no revision. */
export function missingInputs(
  { input, reconciliation }: Pass,
  revisions: readonly Revision[],
  absent: Config['absent'] = [],
): Diagnostic[] {
  const isKnown = (selector: ResourceSelector): boolean =>
    revisions.some(({ resources }) => resources.matching(selector).length > 0) ||
    absent.some(
      ({ kind, name }) => nameMatcher(kind)(selector.kind ?? '') && nameMatcher(name)(selector.matchName ?? ''),
    );

  const head: ObjectLookup = {
    select: (selector) => revisions[0]?.resources.matching(selector).map(({ object }) => object) ?? [],
  };

  return reconciliation.trace.flatMap(({ unmet = [], status }, index) => {
    const step = input.composition.steps[index];
    if (step === undefined || (status === 'ran' && isOptional(step))) return [];
    return unmet
      .filter((selector) => !isKnown(selector))
      .map((selector) => missingInput(step, selector, nearMisses(selector, head)));
  });
}

/** The step's input says that it can do without what it asks for. */
function isOptional({ input }: Step): boolean {
  return stringAt(input, 'spec', 'policy', 'resolution') === 'Optional';
}

function missingInput(
  step: Step,
  { apiVersion = '', kind = '', namespace, matchName, matchLabels }: ResourceSelector,
  nearMiss: string,
): Diagnostic {
  const labels = matchLabels?.labels;
  const which =
    matchName === undefined
      ? `${/^[AEIO]/.test(kind) ? 'an' : 'a'} ${kind}${labels ? ` labelled ${JSON.stringify(labels)}` : ''}`
      : `the ${kind} "${matchName}"`;
  const metadata = { name: matchName ?? 'example', ...(namespace && { namespace }), ...(labels && { labels }) };
  const stub = writeYaml({
    apiVersion,
    kind,
    metadata,
    ...(/^(EnvironmentConfig|ConfigMap|Secret)$/.test(kind) && { data: {} }),
  });
  return {
    code: 'missing-input',
    severity: 'warning',
    message: `Step "${step.name}" needs ${which}${namespace ? ` in namespace "${namespace}"` : ''}, which is not in the repository.`,
    fix: `${nearMiss && `${nearMiss} Otherwise:\n`}Add it to any YAML file, with the fields that the step reads:\n${indented(stub, 2)}If the cluster has none either, list it under "absent" in crosscheck.yaml.`,
    ...step.locate(),
  };
}
