import type { StepRun } from '../../engine/pipeline/trace.ts';
import { stringAt } from '../../manifests/json.ts';
import { unknownValuesIn } from '../input-values.ts';
import { asideOf } from '../inspect.ts';
import { type Advice, adviceFor, choiceAmong } from './advice.ts';
import { FUNCTION_INPUTS } from './function-inputs.ts';
import { KCL } from './kcl.ts';
import { PATCHES } from './patches.ts';
import { TEMPLATE_RUN } from './template-run.ts';
import { TEMPLATE_SYNTAX } from './template-syntax.ts';

export function adviceOnStep(message: string, run: StepRun): Advice | undefined {
  const code = asideOf(run, 'faulty-code');
  if (code?.language === 'kcl') return adviceFor(KCL, message, { run, code });
  if (code)
    return adviceFor(message.includes('cannot execute template') ? TEMPLATE_RUN : TEMPLATE_SYNTAX, message, {
      run,
      code,
    });
  // A function of the user's own may use the same words for something else.
  if (run.program) return undefined;
  const isOfPatches = stringAt(run.step.input, 'kind') === 'Resources';
  const ofPatches = isOfPatches ? adviceFor(PATCHES, message, run) : undefined;
  return ofPatches ?? refusedValue(message, run) ?? adviceFor(FUNCTION_INPUTS, message, run);
}

/** Each function has its own words for a value that it does not know, but all quote it. */
function refusedValue(message: string, { step, builtin = '' }: StepRun): Advice | undefined {
  const unknown = unknownValuesIn(step.input ?? {}, builtin).find(
    ({ value }) => message.includes(`"${value}"`) || message.includes(` ${value},`) || message.endsWith(` ${value}`),
  );
  return (
    unknown && {
      cause: `"${unknown.value}" is not a value that "${unknown.path.at(-1)}" can have.`,
      fix: choiceAmong(unknown.value, unknown.known),
      location: step.locate(['input', ...unknown.path]),
    }
  );
}
