import type { Note } from '../../functions/function.ts';
import type { RunFunctionRequest } from '../../functions/protocol.ts';
import { objectAt, own } from '../../manifests/json.ts';
import { InputError } from '../../support/errors.ts';
import type { Position } from '../../support/location.ts';
import type { Step } from '../composition.ts';
import type { FunctionSettings } from './function-settings.ts';

const CONDITIONS_KEY = 'apiextensions.crossplane.io/conditions';
const BARE_NAME = /^(?!true$|false$)[\w-]+$/;

/** Decides a step's `if`, which holds the name of a boolean in the context, or else CEL. */
export async function shouldRun(
  step: Step,
  state: RunFunctionRequest,
  settings: FunctionSettings,
  notes: Note[],
): Promise<boolean> {
  const { condition } = step;
  if (!settings.conditionalSteps) {
    throw new InputError(
      'condition-not-supported',
      `step "${step.name}" has an "if", but Crossplane has no such field: a cluster refuses it or runs the step regardless. ` +
        'To try the proposal in Crosscheck alone, pass --conditional-steps or set "conditionalSteps: true" in crosscheck.yaml.',
      step.locate(['if']),
    );
  }
  if (typeof condition !== 'string' && typeof condition !== 'boolean') {
    throw invalid(step, 'it must be a CEL expression or the name of a condition');
  }
  const expression = String(condition).trim();
  const holds = named(step, expression, state) ?? (await evaluated(step, expression, state));
  notes.push({ kind: 'step-condition', expression, holds });
  return holds;
}

function named(step: Step, name: string, { context }: RunFunctionRequest): boolean | undefined {
  const conditions = objectAt(context, CONDITIONS_KEY) ?? {};
  const value = own(conditions, name);
  if (typeof value === 'boolean') return value;
  if (value !== undefined) throw invalid(step, `"${name}" in the context key ${CONDITIONS_KEY} is not a boolean`);
  // Reading a missing name as false would let a typing mistake delete the step's resources.
  if (BARE_NAME.test(name)) {
    throw invalid(
      step,
      `the context key ${CONDITIONS_KEY} has no "${name}". It has: ${Object.keys(conditions).join(', ') || 'nothing'}`,
    );
  }
  return undefined;
}

async function evaluated(step: Step, expression: string, state: RunFunctionRequest): Promise<boolean> {
  const { evaluateCondition } = await import('../../functions/cel-condition.ts');
  const { holds, failure } = evaluateCondition(expression, state, { context: true, dynamic: true });
  if (failure === undefined) return holds;
  throw invalid(
    step,
    failure.stage === 'type' ? `it must be a boolean, not ${failure.message}` : failure.message,
    failure.position,
  );
}

function invalid(step: Step, problem: string, position?: Position): InputError {
  const message = `cannot evaluate the "if" of step "${step.name}": ${problem}`;
  return new InputError('invalid-step-condition', message, step.locate(['if'], position));
}
