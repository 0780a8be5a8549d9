import { locateOrigin } from '../../engine/pipeline/pipeline.ts';
import { RUN, type StepRun } from '../../engine/pipeline/trace.ts';
import type { Origin } from '../../functions/origin.ts';
import { adviceOnStep } from '../advice/step-failure.ts';
import type { Diagnostic } from '../diagnostic.ts';
import type { RenderEvidence } from '../rule.ts';

export interface Warning {
  /** The same for the warnings of one patch or check on one XR, whatever values they quote. */
  readonly site: string;
  readonly run: StepRun;
  readonly origin: Origin;
  readonly message: string;
}

/** A patch or a readiness check is at fault, and the function only warns. */
export function functionWarning(evidence: RenderEvidence): Diagnostic[] {
  return warningsOf(evidence).map(diagnosticOf);
}

/** A field that is not found may be yet to come, so that is no fault. */
export function warningsOf({ reconciliation }: RenderEvidence, prefix = ''): Warning[] {
  return reconciliation.trace.flatMap(({ step, notes, [RUN]: run }) =>
    notes.flatMap((note) =>
      note.kind === 'warning' && !note.notFound
        ? [{ site: JSON.stringify([prefix, step, note.origin]), run, origin: note.origin, message: note.message }]
        : [],
    ),
  );
}

export function diagnosticOf({ run, origin, message }: Warning): Diagnostic {
  const fix = adviceOnStep(message, run)?.fix;
  return {
    code: 'function-warning',
    severity: 'warning',
    message: `Step "${run.step.name}" warns: ${message}`,
    ...(fix && { fix }),
    ...locateOrigin(run.step, origin),
  };
}
