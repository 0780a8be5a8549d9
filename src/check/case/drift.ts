import { driftedResources, type IsReal } from '../../diff/drift.ts';
import { diffFields } from '../../diff/fields.ts';
import { compositesIn, type LiveComposite } from '../../engine/settle/live.ts';
import { apiVersionOf, kindOf, nameOf } from '../../manifests/kubernetes.ts';
import { MOCK_PREFIX } from '../../providers/values.ts';
import { maskChange, withStandIns } from '../../secrets/changes.ts';
import { isLive } from '../live/resources.ts';
import type { Drift } from '../report.ts';
import { unignored } from './changes/changes.ts';
import type { ChangeScope } from './changes/scope.ts';
import { hasMadeUpInputs } from './run/missing-inputs.ts';
import type { Prediction } from './run/predict.ts';
import type { Side } from './run/side.ts';

/**
 * How a case's live resources differ from what the base makes of them, masked. A check with no base has only the head to
 * go by. There is none where the render itself is in doubt.
 */
export function driftOf(
  { alone, baseAlone }: Prediction,
  head: Side,
  base: Side | undefined,
  scope: ChangeScope,
): Drift[] {
  if (base === undefined && head.context.plan.base !== undefined) return [];
  // A base that has not run has the same inputs as the head.
  const [side, evaluation] = base && baseAlone ? [base, baseAlone] : [head, alone];
  const { settlement, obstacle } = evaluation;
  const seeds = isLive(side.case) ? side.case.scenario?.seeds : undefined;
  if (!seeds || !settlement || obstacle || hasMadeUpInputs(evaluation) || side.picker.hasGuessed) return [];

  const first = side.settlements[0] ?? settlement;
  return driftedResources(first.live, seeds, realValuesOf(side, first.live)).flatMap(
    ({ key, live, rendered }): Drift[] => {
      const subject = { resource: key, apiVersion: apiVersionOf(live), kind: kindOf(live) };
      const sides = withStandIns(live, rendered ?? live, scope.masker());
      const differences = diffFields(sides.base, sides.head);
      const fields = unignored({ ...subject, fields: differences }, scope);
      if (rendered && fields.length === 0) return [];
      const name = scope.masker().name(nameOf(live));
      return [
        { ...maskChange({ ...subject, fields }, scope.masker()), name, state: rendered ? 'differs' : 'not-composed' },
      ];
    },
  );
}

/**
 * A value may be computed from a stand-in or a mock in any way, as a checksum is. So where a run had any, a value counts
 * only if the XR or the code has it word for word.
 */
function realValuesOf({ inputs }: Side, settled: LiveComposite): IsReal {
  const resources = compositesIn(settled).flatMap((composite) => [...composite.resources.values()]);
  const hadMadeUp =
    resources.some(({ seed, connectionDetails, nested }) => !seed || (connectionDetails && !nested)) ||
    inputs.manifests.some(({ exported }) => exported?.standIns?.length);
  if (!hadMadeUp) return (value) => !String(value).includes(MOCK_PREFIX);
  let written: string | undefined;
  const writtenText = (): string =>
    [
      ...inputs.manifests
        .filter((manifest) => !inputs.choice.observed.includes(manifest) && !manifest.exported?.standIns?.length)
        .map(({ object }) => JSON.stringify(object)),
      ...inputs.sourceFiles.map((file) => inputs.revision.bundle.get(file)),
    ].join('\n');
  return (value) => (written ??= writtenText()).includes(String(value));
}
