import { CROSSPLANE_1_18, CROSSPLANE_2 } from '../../engine/crossplane-version.ts';
import { RUN, type StepTrace } from '../../engine/trace.ts';
import { builtins } from '../../functions/builtins.ts';
import { type History, lacks } from '../../functions/releases/history.ts';
import { listAt, valueAt } from '../../manifests/json.ts';
import { locate } from '../../manifests/manifest.ts';
import type { Location } from '../../support/location.ts';
import type { Diagnostic } from '../diagnostic.ts';
import type { RenderEvidence } from '../rule.ts';

const MOVE_ENVIRONMENT =
  'For later releases, select EnvironmentConfigs in a first step of function-environment-configs.';

/** A Composition or a function relies on something that the cluster's release of Crossplane does not have. */
export function* wrongCrossplane({ input, reconciliation }: RenderEvidence): Iterable<Diagnostic> {
  const { crossplane, manifest, legacy } = input.composition;
  const hasEnvironment = valueAt(manifest.object, 'spec', 'environment') != null;
  const { from = 0, below = Infinity } = crossplane ?? {};
  if (hasEnvironment && !legacy && from < CROSSPLANE_1_18 && below > CROSSPLANE_1_18) {
    yield {
      code: 'wrong-crossplane',
      severity: 'warning',
      message: 'spec.environment works only up to Crossplane 1.17, which Crosscheck takes the cluster to run.',
      fix: `If it does, set "crossplane: v1.17" in crosscheck.yaml. ${MOVE_ENVIRONMENT}`,
      ...locate(manifest, ['spec', 'environment']),
    };
  }
  if (crossplane === undefined) return;
  const warning = (message: string, fix: string, location: Location): Diagnostic => ({
    code: 'wrong-crossplane',
    severity: 'warning',
    message: `According to ${crossplane.shownBy}, the cluster runs Crossplane ${message}`,
    fix,
    ...location,
  });
  const isV1 = below <= CROSSPLANE_2;
  const isV2 = from >= CROSSPLANE_2;

  if (hasEnvironment && from >= CROSSPLANE_1_18) {
    yield warning(
      `${isV2 ? '2' : '1.18 or later'}, which drops spec.environment, so nothing gets that environment.`,
      MOVE_ENVIRONMENT,
      locate(manifest, ['spec', 'environment']),
    );
  }
  for (const [index, step] of isV1 ? listAt(manifest.object, 'spec', 'pipeline').entries() : []) {
    if (valueAt(step, 'requirements') == null) continue;
    yield warning(
      '1, which drops the requirements of a step.',
      'Let the function ask for the resources itself.',
      locate(manifest, ['spec', 'pipeline', index, 'requirements']),
    );
  }
  for (const record of reconciliation.trace) {
    const { step, pinned } = record[RUN];
    if (pinned === undefined) continue;
    const { needsCrossplane2, betaConfigs } = changesOf(record) ?? {};
    if (isV1 && asksOnlyAsV2(record) && !(needsCrossplane2 && lacks(pinned, needsCrossplane2))) {
      yield warning(
        `1, which never answers what step "${step.name}" asks for. Crosscheck answers it all the same.`,
        needsCrossplane2
          ? `Pin "${step.functionName}" to a release before ${needsCrossplane2.since}.`
          : 'Ask with the kind ExtraResources, and without a namespace.',
        step.locate(),
      );
    }
    if (isV2 && betaConfigs && lacks(pinned, betaConfigs)) {
      yield warning(
        `2, which does not serve the v1alpha1 EnvironmentConfigs that step "${step.name}" asks for. Crosscheck answers it all the same.`,
        `Raise the Function "${step.functionName}" from ${pinned} to ${betaConfigs.since} or a later one.`,
        step.locate(),
      );
    }
  }
}

function changesOf({ runner }: StepTrace): History['changes'] | undefined {
  return builtins.find(({ name }) => runner?.kind === 'builtin' && name === runner.name)?.history?.changes;
}

function asksOnlyAsV2({ calls }: StepTrace): boolean {
  const { resources = {}, extraResources = {} } = calls.at(-1)?.requirements ?? {};
  return Object.keys(resources).some((name) => !Object.hasOwn(extraResources, name));
}
