import { asideOf } from '../../diagnostics/inspect.ts';
import type { FieldChange } from '../../diff/change.ts';
import { driftedResources, type IsReal } from '../../diff/drift.ts';
import { diffFields } from '../../diff/fields.ts';
import { RUN } from '../../engine/pipeline/trace.ts';
import { compositesIn, type LiveComposite } from '../../engine/settle/live.ts';
import { apiVersionOf, kindOf, nameOf } from '../../manifests/kubernetes.ts';
import { MOCK_PREFIX } from '../../providers/values.ts';
import { maskChange, withoutOldSecret, withStandIns } from '../../secrets/changes.ts';
import { codeOnStandIns, doubtfulStrays } from '../live/doubts.ts';
import { isLive } from '../live/resources.ts';
import type { Drift } from '../report.ts';
import { unignored } from './changes/changes.ts';
import type { ChangeScope } from './changes/scope.ts';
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
  if (!seeds || !settlement || obstacle || evaluation.lacksInputs || side.picker.hasGuessed) return [];

  const first = side.settlements[0] ?? settlement;
  const doubtful = doubtfulStrays(side.inputs, first.live, seeds);
  const code = codeOnStandIns(side.inputs);
  return driftedResources(first.live, seeds, realValuesOf(side, first.live)).flatMap(
    ({ key, live, rendered }): Drift[] => {
      if (doubtful.has(key)) return [];
      const subject = { resource: key, apiVersion: apiVersionOf(live), kind: kindOf(live) };
      const sides = withStandIns(live, rendered ?? live, scope.masker());
      const differences = diffFields(sides.base, sides.head).filter((field) => !isOtherBranch(field, code));
      const fields = unignored({ ...subject, fields: differences }, scope);
      if (rendered && fields.length === 0) return [];
      const name = scope.masker().name(nameOf(live));
      const masked = maskChange({ ...subject, fields }, scope.masker());
      return [
        { ...masked, fields: masked.fields.map(withoutOldSecret), name, state: rendered ? 'differs' : 'not-composed' },
      ];
    },
  );
}

/** Where `code` has both values, a Secret's real value may choose the live one. */
function isOtherBranch({ before, after }: FieldChange, code: string | undefined): boolean {
  const isWritten = (value: FieldChange['before']): boolean =>
    code !== undefined && value !== undefined && typeof value !== 'object' && hasWord(code, String(value));
  return isWritten(before) && isWritten(after);
}

/**
 * A value may be computed from a stand-in, a mock, the clock or chance in any way, as a checksum is. So where a run had any, a value counts
 * only if the XR or the code has it word for word.
 */
function realValuesOf({ inputs }: Side, settled: LiveComposite): IsReal {
  const composites = compositesIn(settled);
  const resources = composites.flatMap((composite) => [...composite.resources.values()]);
  const steps = composites.flatMap(({ lastPass }) => lastPass.reconciliation.trace);
  const hadMadeUp =
    steps.some((step) => asideOf(step[RUN], 'summary')?.summary.usesChance) ||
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
  return (value) => hasWord((written ??= writtenText()), String(value));
}

/** So that 5 is not found in 256. An escaped line break of JSON ends in a letter. */
function hasWord(text: string, word: string): boolean {
  for (let start = text.indexOf(word); start >= 0 && word !== ''; start = text.indexOf(word, start + 1)) {
    const [before, after] = [text.slice(Math.max(start - 2, 0), start), text.charAt(start + word.length)];
    if (!/(?<!\\)[A-Za-z\d]$/.test(before) && !/[A-Za-z\d]/.test(after)) return true;
  }
  return word === '';
}
