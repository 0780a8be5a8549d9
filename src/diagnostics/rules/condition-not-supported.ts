import type { Failure, StepRun } from '../../engine/pipeline/trace.ts';
import { inputFailureIn } from '../../functions/input.ts';
import { stringAt } from '../../manifests/json.ts';
import type { Diagnostic } from '../diagnostic.ts';

const FIX = `Use function-conditional-patch-and-transform, or drop the resource in a later function-cel-filter step.
If this Function is a fork that has conditions, say so in crosscheck.yaml:
  functions:
    - package: YOUR-PACKAGE
      builtin: function-conditional-patch-and-transform
A condition is text under conditional-pt.fn.crossplane.io/v1beta1, and {expression: TEXT} under pt.fn.crossplane.io.`;

/** Only a fork of function-patch-and-transform has CEL conditions. */
export function conditionNotSupported({ message, location }: Failure, { step }: StepRun): Diagnostic | undefined {
  const refused = inputFailureIn(message, step.input);
  const isCondition = refused?.path.at(-1) === 'condition' && refused.allowed.length > 0;
  if (!isCondition || !stringAt(step.input, 'apiVersion').includes('pt.fn.crossplane.io/')) return undefined;
  return {
    code: 'condition-not-supported',
    severity: 'error',
    message: `function-patch-and-transform has no "condition". It refuses its whole input, so Crossplane composes nothing: ${message}`,
    fix: FIX,
    ...location,
  };
}
