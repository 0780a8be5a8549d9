import { CROSSPLANE_1_18, CROSSPLANE_2, type CrossplaneRange } from '../../engine/crossplane-version.ts';
import { RUN, type StepTrace } from '../../engine/pipeline/trace.ts';
import type { LiveComposite } from '../../engine/settle/live.ts';
import { builtins } from '../../functions/builtins.ts';
import { type History, lacks } from '../../functions/releases/history.ts';
import { listAt, valueAt } from '../../manifests/json.ts';
import { locate } from '../../manifests/manifest.ts';
import type { Location } from '../../support/location.ts';
import type { Diagnostic } from '../diagnostic.ts';
import type { RenderEvidence } from '../rule.ts';

const REFUSED = 'kubectl and server-side apply refuse the Composition, and other clients drop the field.';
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
  const isV1 = below <= CROSSPLANE_2;
  const isV2 = from >= CROSSPLANE_2;

  for (const record of reconciliation.trace) {
    const { step, pinned } = record[RUN];
    if (pinned === undefined) continue;
    const { needsCrossplane2, betaConfigs } = changesOf(record) ?? {};
    if (isV1 && asksOnlyAsV2(record) && !(needsCrossplane2 && lacks(pinned, needsCrossplane2))) {
      yield warning(
        crossplane,
        `1, which never answers what step "${step.name}" asks for. Crosscheck answers it all the same.`,
        needsCrossplane2
          ? `Pin "${step.functionName}" to a release before ${needsCrossplane2.since}.`
          : 'Ask with the kind ExtraResources, and without a namespace.',
        step.locate(),
      );
    }
    if (isV2 && betaConfigs && lacks(pinned, betaConfigs)) {
      yield warning(
        crossplane,
        `2, which does not serve the v1alpha1 EnvironmentConfigs that step "${step.name}" asks for. Crosscheck answers it all the same.`,
        `Raise the Function "${step.functionName}" from ${pinned} to ${betaConfigs.since} or a later one.`,
        step.locate(),
      );
    }
  }
}

/** A field that the release does not have. A render goes on without it, as Crossplane's own command does. */
export function* fieldOfOtherCrossplane({ input }: RenderEvidence): Iterable<Diagnostic> {
  const { crossplane, manifest } = input.composition;
  if (crossplane === undefined) return;
  if (crossplane.from >= CROSSPLANE_1_18 && valueAt(manifest.object, 'spec', 'environment') != null) {
    const release = crossplane.from >= CROSSPLANE_2 ? '2' : '1.18 or later';
    yield warning(
      crossplane,
      `${release}, which has no spec.environment. ${REFUSED}`,
      MOVE_ENVIRONMENT,
      locate(manifest, ['spec', 'environment']),
    );
  }
  const steps = crossplane.below <= CROSSPLANE_2 ? listAt(manifest.object, 'spec', 'pipeline') : [];
  for (const [index, step] of steps.entries()) {
    if (valueAt(step, 'requirements') == null) continue;
    yield warning(
      crossplane,
      `1, where a step has no requirements. ${REFUSED}`,
      'Let the function ask for the resources itself.',
      locate(manifest, ['spec', 'pipeline', index, 'requirements']),
    );
  }
}

/** The same in a check, where the Composition has to get into the cluster. */
export function refusedByCrossplane({ lastPass }: LiveComposite): Diagnostic[] {
  return [...fieldOfOtherCrossplane(lastPass)].map((found) => ({
    ...found,
    code: 'invalid-composition',
    severity: 'error',
  }));
}

function warning({ shownBy }: CrossplaneRange, message: string, fix: string, location: Location): Diagnostic {
  return {
    code: 'wrong-crossplane',
    severity: 'warning',
    message: `According to ${shownBy}, the cluster runs Crossplane ${message}`,
    fix,
    ...location,
  };
}

function changesOf({ runner }: StepTrace): History['changes'] | undefined {
  return builtins.find(({ name }) => runner?.kind === 'builtin' && name === runner.name)?.history?.changes;
}

function asksOnlyAsV2({ calls }: StepTrace): boolean {
  const { resources = {}, extraResources = {} } = calls.at(-1)?.requirements ?? {};
  return Object.keys(resources).some((name) => !Object.hasOwn(extraResources, name));
}
