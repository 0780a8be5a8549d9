import type { StepRun } from '../../engine/trace.ts';
import { stringAt } from '../../manifests/json.ts';
import { asideOf } from '../inspect.ts';
import { type Advice, adviceFor } from './advice.ts';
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
  return adviceFor(isOfPatches ? [...PATCHES, ...FUNCTION_INPUTS] : FUNCTION_INPUTS, message, run);
}
