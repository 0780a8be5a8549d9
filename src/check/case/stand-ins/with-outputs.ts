import { describeField } from '../../../diagnostics/mocks/advice.ts';
import { asMock } from '../../../diagnostics/mocks/experiment.ts';
import { type MadeUp, NEEDED_OUTPUTS } from '../../../diagnostics/mocks/made-up.ts';
import { Recall } from '../../../engine/settle/recall.ts';
import { isList, type Json, stringAt } from '../../../manifests/json.ts';
import { groupBy } from '../../../support/group-by.ts';
import type { CaseContext } from '../run/side.ts';
import { masked } from './assumptions.ts';
import { type CaseRun, isConclusive, sidesRunIn } from './case-run.ts';

/** Each round may get the code as far as another output that it needs. */
const MAX_ROUNDS = 3;

/**
 * Runs a case, and again with the outputs that its code needs and the mock provider lacks. Only what the base needs is
 * assumed, since live XRs have that. An output that only the head reads may be one that no provider reports.
 */
export async function withOutputs(
  context: CaseContext,
  run: (context: CaseContext) => Promise<CaseRun>,
): Promise<CaseRun> {
  const plain = await run(context);
  const outputs: MadeUp[] = [];
  let last = plain;
  for (let round = 0; round < MAX_ROUNDS && neededBy(last).length > 0; round++) {
    outputs.push(...neededBy(last));
    const mocks = [...groupBy(outputs, ({ key }) => key)].map(([resource, values]) => ({
      resource,
      ...asMock(values),
    }));
    last = await run({ ...context, recall: new Recall(), mocks: [...mocks, ...(context.mocks ?? [])] });
  }
  if (last === plain || !isConclusive(last)) return plain;
  const assume = masked(outputs.map(describeOutput), sidesRunIn(last));
  const { report } = last.outcome;
  const advice = plain.outcome.report.diagnostics.filter(({ code }) => code === 'missing-mock');
  const diagnostics = [...advice.map((found) => ({ ...found, preexisting: true as const })), ...report.diagnostics];
  return { ...last, outcome: { ...last.outcome, report: { ...report, assume, diagnostics } } };
}

export function describeOutput({
  key,
  field,
  value,
}: Pick<MadeUp, 'key' | 'field'> & { readonly value: Json | undefined }): string {
  const failing =
    field.join() === 'status,conditions' && isList(value) && value.find((each) => stringAt(each, 'status') === 'False');
  if (failing) return `${stringAt(failing, 'type')}: False on "${key}"`;
  return `${describeField({ key, field })} reported as ${JSON.stringify(value)}`;
}

/** A base that has not run has the same inputs as the head. */
function neededBy({ base, head }: CaseRun): readonly MadeUp[] {
  const side = base && (base.settlements.length > 0 ? base : head);
  return (
    side?.obstacles.flatMap(({ diagnostics }) => diagnostics.flatMap((found) => found[NEEDED_OUTPUTS] ?? [])) ?? []
  );
}
