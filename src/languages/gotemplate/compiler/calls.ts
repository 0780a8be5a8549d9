import { GoError } from '../../go/errors.ts';
import type { GoFunction, ParameterType } from '../../go/function.ts';
import { isTrue } from '../../go/truth.ts';
import { Slice, type Value } from '../../go/value.ts';
import { checkListSize, checkStringSize } from '../../limits.ts';
import { LOOK_UPS } from '../coverage/tests.ts';
import type { Signature } from '../errors.ts';
import type { Expression, Frame, Result } from '../runtime/frame.ts';
import { LOOK_UP_BY_VALUE } from '../runtime/route.ts';
import { type Identifier, isLiteral, type Operand, type Pipeline, type Site } from '../syntax/ast.ts';
import { throughCall } from './failed-call.ts';
import { parameterOf } from './parameters.ts';

/** One command of a pipeline. `piped` is what the command before it gave, if there is one. */
export type Stage = (frame: Frame, piped?: Result) => Result;

interface Argument {
  readonly operand: Operand;
  readonly evaluate: Expression;
}

/** What a function or method is called with. */
export interface Call {
  /** What an error that the function returns is reported at. */
  readonly site: Site;
  /** The function's name where it stands. A method has no node of its own. */
  readonly identifier?: Identifier;
  readonly written: readonly Argument[];
  /** Whether a last argument comes through a pipe. */
  readonly isPiped: boolean;
  /** The pipeline whose earlier commands give that argument. */
  readonly pipedIn?: Pipeline | undefined;
}

type Supplier = (frame: Frame, piped: Result) => unknown;

function supplierOf(argument: Argument | undefined, type: ParameterType): Supplier {
  const { accept, acceptLiteral } = parameterOf(type);
  if (argument === undefined) return accept;
  const { operand, evaluate } = argument;
  if (!isLiteral(operand)) return (frame) => accept(frame, evaluate(frame));
  let constant: unknown;
  return (frame) => {
    frame.site = operand;
    return (constant ??= acceptLiteral(frame, operand));
  };
}

function wrongCount(name: string, { parameters, variadic }: GoFunction, call: Call): string | undefined {
  const given = call.written.length + Number(call.isPiped);
  if (variadic ? given >= parameters.length : given === parameters.length) return undefined;
  const counts = variadic
    ? `at least ${parameters.length} got ${call.written.length}`
    : `${parameters.length} got ${given}`;
  return `wrong number of args for ${name}: want ${counts}`;
}

/** Checks the count of arguments, and gives each a way to be evaluated and converted. Mistakes fail only if they run. */
export function bindCall(name: string, callee: GoFunction, call: Call): Stage {
  const { parameters, variadic, body } = callee;
  const signature = { name, parameters, variadic };
  const mistake = wrongCount(name, callee, call);
  if (mistake) return failing(signature, call, mistake);

  const given = call.isPiped ? [...call.written, undefined] : call.written;
  const fixed = parameters.map((type, index) => supplierOf(given[index], type));
  const rest = variadic && given.slice(parameters.length).map((argument) => supplierOf(argument, variadic));
  // One argument is the map, so a second that is no literal may be a key.
  const mayLookUpByValue = LOOK_UPS.has(name) && given.filter((each) => !each || !isLiteral(each.operand)).length > 1;

  return (frame, piped) => {
    if (mayLookUpByValue) frame.run.route.set(LOOK_UP_BY_VALUE, 1);
    frame.site = call.identifier ?? frame.site;
    let values: unknown[];
    try {
      values = supply(fixed, frame, piped);
      if (rest) values.push(supply(rest, frame, piped));
    } catch (error) {
      throw throughCall(error, signature, call, frame, piped);
    }
    values.push(frame.run);
    frame.run.call = call.site;
    try {
      const result = withinLimits(body(...values));
      const { recorder } = frame.run;
      return recorder ? recorder.decisions.called(call, values.slice(0, -1).flat() as Value[], result) : result;
    } catch (error) {
      frame.site = call.site;
      if (!(error instanceof GoError)) throw error;
      throw throughCall(frame.fault(`error calling ${name}: ${error.message}`, error), signature, call, frame, piped);
    }
  };
}

function failing(signature: Signature, call: Call, message: string): Stage {
  return (frame, piped) => {
    frame.site = call.identifier ?? frame.site;
    throw throughCall(frame.fault(message), signature, call, frame, piped);
  };
}

function supply(suppliers: readonly Supplier[], frame: Frame, piped: Result): unknown[] {
  const values: unknown[] = [];
  for (const supplier of suppliers) values.push(supplier(frame, piped));
  return values;
}

function withinLimits(value: Value): Value {
  if (typeof value === 'string') checkStringSize(value.length);
  else if (value instanceof Slice) checkListSize(value.items.length);
  return value;
}

/** `and` and `or` give the first argument that decides them, and evaluate none after it. */
export function bindShortCircuit(name: 'and' | 'or', call: Call): Stage {
  const { identifier, written, isPiped } = call;
  const signature: Signature = { name, parameters: ['any'], variadic: 'any' };
  if (written.length === 0 && !isPiped)
    return failing(signature, call, `wrong number of args for ${name}: want at least 1 got 0`);
  const decisive = name === 'or';
  return (frame, piped) => {
    frame.site = identifier;
    let result: Result;
    for (const { operand, evaluate } of written) {
      try {
        result = evaluate(frame);
      } catch (error) {
        throw throughCall(error, signature, call, frame, piped);
      }
      frame.run.recorder?.decisions.decide(operand, isTrue(result));
      if (isTrue(result) === decisive) return result;
    }
    return isPiped ? piped : result;
  };
}
