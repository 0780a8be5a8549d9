import { type Failure, RUN, type StepRun } from '../../engine/trace.ts';
import { type InputFailure, inputFailureIn } from '../../functions/input.ts';
import { nearMiss } from '../../support/near-miss.ts';
import { listed } from '../../support/text.ts';
import type { Diagnostic } from '../diagnostic.ts';
import type { RenderEvidence } from '../rule.ts';

/** A step's input has a field that its function does not know, or one of the wrong type. */
export function invalidInput({ message, location }: Failure, { step }: StepRun): Diagnostic | undefined {
  const refused = inputFailureIn(message, step.input);
  return refused && { code: 'invalid-input', severity: 'error', message, fix: fixFor(refused), ...location };
}

/** function-status-transformer refuses such an input too, but lets the pipeline go on. */
export function* refusedInput({ reconciliation }: RenderEvidence): Iterable<Diagnostic> {
  for (const { status, response, [RUN]: run } of reconciliation.trace) {
    const complaint = status === 'ran' && response?.conditions?.find(({ reason }) => reason === 'InputFailure');
    const refused = complaint ? inputFailureIn(complaint.message ?? '', run.step.input) : undefined;
    if (refused === undefined) continue;
    yield {
      code: 'invalid-input',
      severity: 'warning',
      message: `Step "${run.step.name}" does nothing, because it refuses its input: ${refused.message}`,
      fix: fixFor(refused),
      ...run.step.locate(['input', ...refused.path]),
    };
  }
}

function fixFor({ path, allowed, message }: InputFailure): string {
  const field = String(path.at(-1));
  const [, goType = ''] = /.* into Go value of type (\S+)/.exec(message) ?? [];
  if (allowed.length === 0 && goType.startsWith('[]')) return `Write "${field}" as a list, with "- " before each item.`;
  if (allowed.length === 0 && /^(bool|u?int\d*)$/.test(goType))
    return `Give "${field}" ${goType === 'bool' ? 'true or false' : 'a whole number'}, without quotes.`;
  if (allowed.length === 0 && message.includes('JSON string') && /^(map\[|\*?v\d\w*\.)/.test(goType))
    return `Write "${field}" as an object, with its fields indented under it.`;
  if (allowed.length === 0 && message.includes('JSON array'))
    return `"${field}" is not a list, so write it without "- ".`;
  if (allowed.length === 0)
    return `Give "${field}" a value of the type named. A number or boolean meant as text needs quotes.`;
  const meant = nearMiss(field, allowed);
  if (meant !== undefined) return `Did you mean "${meant}"?`;
  if (field === 'mergeOptions')
    return 'Use policy.toFieldPath instead, such as MergeObjects or ForceMergeObjectsAppendArrays.';
  return `Check the indentation of "${field}". The fields allowed there are ${listed(allowed, allowed.length)}.`;
}
