import { type Failure, RUN, type StepRun } from '../../engine/pipeline/trace.ts';
import { fieldsAt, type InputFailure, inputFailureIn } from '../../functions/input.ts';
import { fieldAt } from '../../functions/paths.ts';
import { type JsonObject, objectAt, own, stringAt } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import { nearMiss } from '../../support/near-miss.ts';
import { listed } from '../../support/text.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { INPUT_CHOICES } from '../input-choices.ts';
import type { RenderEvidence } from '../rule.ts';

const FUNCTION_OF_INPUT: Readonly<Record<string, string>> = {
  GoTemplate: 'go-templating',
  KCLInput: 'kcl',
  KCLRun: 'kcl',
  Resources: 'patch-and-transform',
  Filters: 'cel-filter',
  StatusTransformation: 'status-transformer',
};

/** A step's input has a field that its function does not know, or one of the wrong type. */
export function invalidInput({ message, location }: Failure, run: StepRun): Diagnostic | undefined {
  const { step, builtin } = run;
  const refused = inputFailureIn(message, step.input);
  if (refused === undefined) return undefined;
  const meant = own(FUNCTION_OF_INPUT, stringAt(step.input, 'kind'));
  const isOfOther = meant !== undefined && builtin !== undefined && !builtin.endsWith(meant);
  const fix = isOfOther ? `This input is for function-${meant}. Name that in functionRef.` : fixFor(refused, run);
  const place = isOfOther ? step.locate(['functionRef', 'name']) : location;
  return { code: 'invalid-input', severity: 'error', message, fix, ...place };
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
      fix: fixFor(refused, run),
      ...run.step.locate(['input', ...refused.path]),
    };
  }
}

function fixFor(refused: InputFailure, run: StepRun): string {
  const { path, allowed } = refused;
  const field = String(path.at(-1));
  if (allowed.length === 0) return typeFix(refused);
  if (field === 'mergeOptions')
    return 'Use policy.toFieldPath instead, such as MergeObjects or ForceMergeObjectsAppendArrays.';
  const holder = objectAt(fieldAt(run.step.input, path.slice(0, -1))) ?? {};
  const unused = allowed.filter((name) => !Object.hasOwn(holder, name));
  const needed = neededBy(holder, path, run);
  const meant = nearMiss(field, unused) ?? needed;
  const misplaced = belongsWithin(refused, holder) ?? (needed ? undefined : belongsOutside(refused, run));
  if (misplaced) return misplaced;
  return meant
    ? `Did you mean "${meant}"?`
    : `Check the indentation of "${field}". The fields allowed there are ${listed(allowed, allowed.length)}.`;
}

function typeFix(refused: InputFailure): string {
  const { path, message } = refused;
  const name = path.findLast((step) => typeof step === 'string');
  const field = typeof path.at(-1) === 'number' ? `each item of "${name}"` : `"${name}"`;
  const [, goType = ''] = /.* into Go value of type ([^\s:]+)/.exec(message) ?? [];
  const fields = Object.keys(fieldsAt(refused, path));
  if (goType.startsWith('[]')) return `Write ${field} as a list, with "- " before each item.`;
  if (/^(bool|u?int\d*)$/.test(goType))
    return `Give ${field} ${goType === 'bool' ? 'true or false' : 'a whole number'}, without quotes.`;
  if (message.includes('JSON string') && /^(map\[|\*?v\d\w*\.)/.test(goType))
    return `Write ${field} as an object, with its fields indented under it.${fields.length > 0 ? ` They are ${listed(fields, fields.length)}.` : ''}`;
  if (message.includes('JSON array')) return `Write ${field} without "- ", since it is not a list.`;
  if (/JSON (boolean|number)/.test(message) && fields.length === 0 && !goType.startsWith('map['))
    return `Put the value of ${field} in quotes.`;
  return `Give ${field} a value of the type named.`;
}

function belongsWithin(refused: InputFailure, holder: JsonObject): string | undefined {
  const { path, allowed } = refused;
  const field = String(path.at(-1));
  const inner = allowed.filter(
    (name) => name !== 'metadata' && Object.hasOwn(fieldsAt(refused, path.with(-1, name)), field),
  );
  const likeliest = inner.find((name) => name === holder.type || Object.hasOwn(holder, name)) ?? inner[0];
  return likeliest && `Put "${field}" under "${likeliest}".`;
}

function belongsOutside(refused: InputFailure, { step }: StepRun): string | undefined {
  const { path } = refused;
  const field = String(path.at(-1));
  const outer = path.slice(0, -1).findLastIndex((name) => typeof name === 'string');
  const place = path.slice(0, outer);
  const isLackedThere =
    Object.hasOwn(fieldsAt(refused, place), field) && fieldAt(step.input, [...place, field]) === undefined;
  return outer >= 0 && isLackedThere ? `"${field}" is indented too far. Line it up with "${path[outer]}".` : undefined;
}

/** The only field that an object's type reads, if the object lacks it. */
function neededBy(holder: JsonObject, path: Path, { builtin = '' }: StepRun): string | undefined {
  const name = path.slice(0, -1).findLast((step) => typeof step === 'string') ?? '';
  const choice = own(own(INPUT_CHOICES, builtin), name);
  const [only, other] = (choice && own(choice.reads, stringAt(holder, choice.by))) ?? [];
  return only === undefined || other !== undefined || Object.hasOwn(holder, only) ? undefined : only;
}
