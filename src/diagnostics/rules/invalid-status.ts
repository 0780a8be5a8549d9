import type { FieldError } from '../../apiserver/field-error.ts';
import { describe } from '../../apiserver/refusal.ts';
import { compositesIn, type LiveComposite } from '../../engine/settle/live.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { fieldAt } from '../../functions/paths.ts';
import { type Json, jsonEqual } from '../../manifests/json.ts';
import { kindOf } from '../../manifests/kubernetes.ts';
import { locate } from '../../manifests/manifest.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { inspected, locateField } from '../inspect.ts';
import { absentOutputs } from '../mocks/absent-outputs.ts';
import { MockExperiment } from '../mocks/experiment.ts';
import { numericId, scrambled } from '../mocks/forms.ts';

/** The XRD refuses the status that an XR settles with, and does so whatever the mock provider reports. */
export async function invalidStatus(settlement: Settlement): Promise<Diagnostic[]> {
  const refused = compositesIn(settlement.live).filter(({ statusErrors }) => statusErrors?.length);
  if (refused.length === 0) return [];
  const absent = absentOutputs(settlement).flat();
  const experiment = new MockExperiment(settlement);
  const trials = [await experiment.withAllIn(scrambled), await experiment.withAllIn(numericId)];
  for (const output of absent) trials.push(await experiment.withAlso([output]));

  return refused.flatMap((live) => {
    const { prefix, input, reconciliation } = live.lastPass;
    const others = trials
      .flatMap((trial) => (trial ? compositesIn(trial.live) : []))
      .filter(({ lastPass }) => lastPass.prefix === prefix && lastPass.reconciliation.result);
    const lacksOutput = absent.length > 0 || compositesIn(live).some(patchesFromNothing);
    const isCertain = ({ path }: FieldError): boolean => {
      const value = fieldAt(live.object, path);
      return !(lacksOutput && isBlank(value)) && others.every(({ object }) => jsonEqual(fieldAt(object, path), value));
    };
    return (live.statusErrors ?? []).filter(isCertain).map(
      (error): Diagnostic => ({
        code: 'invalid-status',
        severity: 'error',
        message: `A cluster refuses the status of ${kindOf(live.object)}, so the XR stalls: ${describe([error]).join('')}`,
        fix: "Write what the XRD's schema allows, or widen the schema.",
        ...(locateField(reconciliation.trace, undefined, error.path) ?? locate(input.composition.manifest)),
      }),
    );
  });
}

/** What is left of an output that a real provider has, and the mock has not. */
function isBlank(value: Json | undefined): boolean {
  return value == null || ['', '<no value>', [], {}].some((blank) => jsonEqual(value, blank));
}

function patchesFromNothing({ lastPass }: LiveComposite): boolean {
  return inspected(lastPass.reconciliation.trace).some(([, { writes }]) =>
    writes.some(({ patch }) => patch?.reads.some(({ path, value }) => value === undefined && path[0] === 'status')),
  );
}
