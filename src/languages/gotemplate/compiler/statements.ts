import { show } from '../../go/format.ts';
import type { FunctionTable } from '../../go/function.ts';
import { quote } from '../../go/strconv-quote.ts';
import { isTrue } from '../../go/truth.ts';
import { ANY, GoMap, Integer, int, integerOf, Slice, type Value } from '../../go/value.ts';
import { showResult } from '../library/builtins.ts';
import { type Frame, type Held, type Result, Untyped } from '../runtime/frame.ts';
import type { Definition } from '../runtime/run.ts';
import type { Action, Branch, Statement, TemplateCall } from '../syntax/ast.ts';
import { ExpressionCompiler } from './expressions.ts';

/** A compiled statement. It returns a jump that the nearest `range` must take. */
type Effect = (frame: Frame) => 'break' | 'continue' | undefined;

export function compileDefinition(name: string, body: readonly Statement[], functions: FunctionTable): Definition {
  const expressions = new ExpressionCompiler(functions);
  const execute = compileStatements(body, expressions);
  return { name, body, execute, slots: expressions.slots };
}

function compileStatements(statements: readonly Statement[], expressions: ExpressionCompiler): Effect {
  const effects = statements.map((statement) => ({ statement, effect: compileStatement(statement, expressions) }));
  const block = statements[0]?.offset ?? -1;
  return (frame) => {
    const { recorder, route } = frame.run;
    let entered = 0;
    let jump: ReturnType<Effect>;
    for (const { statement, effect } of effects) {
      recorder?.enter(statement, frame.run);
      entered++;
      jump = effect(frame);
      if (jump) break;
    }
    if (entered > (route.get(block) ?? 0)) route.set(block, entered);
    return jump;
  };
}

function compileStatement(statement: Statement, expressions: ExpressionCompiler): Effect {
  switch (statement.kind) {
    case 'text':
      return (frame) => frame.run.write(statement.text);
    case 'action':
      return compileAction(statement, expressions);
    case 'if':
    case 'with':
      return compileCondition(statement, expressions);
    case 'range':
      return compileRange(statement, expressions);
    case 'template':
      return compileTemplateCall(statement, expressions);
    case 'break':
    case 'continue':
      return () => statement.kind;
  }
}

function compileAction({ pipeline }: Action, expressions: ExpressionCompiler): Effect {
  const evaluate = expressions.pipeline(pipeline);
  if (pipeline.variables.length > 0) return (frame) => void evaluate(frame);
  return (frame) => frame.run.write(showResult(evaluate(frame)));
}

function compileCondition(branch: Branch, expressions: ExpressionCompiler): Effect {
  const evaluate = expressions.pipeline(branch.pipeline);
  const body = compileStatements(branch.body, expressions);
  const otherwise = compileStatements(branch.otherwise, expressions);
  const setsDot = branch.kind === 'with';
  return (frame) => {
    const { dot, scope } = frame;
    const result = evaluate(frame);
    const holds = isTrue(result);
    frame.run.recorder?.decisions.decide(branch.pipeline, holds);
    if (holds && setsDot) frame.dot = result;
    const jump = holds ? body(frame) : otherwise(frame);
    frame.dot = dot;
    frame.leaveScope(scope);
    return jump;
  };
}

function compileRange(branch: Branch, expressions: ExpressionCompiler): Effect {
  const evaluate = expressions.pipeline(branch.pipeline);
  const body = compileStatements(branch.body, expressions);
  const otherwise = compileStatements(branch.otherwise, expressions);
  const targets = branch.pipeline.variables.map((name) => ({ name, slot: expressions.slotOf(name) }));
  const [itemTarget, keyTarget] = targets.toReversed();

  return (frame) => {
    const { dot, scope } = frame;
    const { count, keyAt, itemAt } = sequenceOf(frame, evaluate(frame), keyTarget !== undefined);
    const loopScope = frame.scope;
    frame.run.recorder?.decisions.decide(branch.pipeline, count > 0);
    for (let index = 0; index < count; index++) {
      frame.run.step();
      frame.dot = itemAt(index);
      if (keyTarget) frame.assign(keyTarget.slot, keyTarget.name, keyAt(index));
      if (itemTarget) frame.assign(itemTarget.slot, itemTarget.name, frame.dot);
      if (body(frame) === 'break') break;
      frame.leaveScope(loopScope);
    }
    frame.dot = dot;
    const jump = count > 0 ? undefined : otherwise(frame);
    frame.leaveScope(scope);
    // In Go, a break in the else branch ends only this range, while a continue there reaches the one around it.
    return jump === 'continue' ? jump : undefined;
  };
}

interface Sequence {
  readonly count: number;
  readonly keyAt: (index: number) => Held;
  readonly itemAt: (index: number) => Held;
}

function heldAs(type: string, value: Value = null): Held {
  return type === ANY ? new Untyped(value) : value;
}

function sequenceOf(frame: Frame, subject: Result, wantsKeys: boolean): Sequence {
  if (subject === undefined) return { count: 0, keyAt: int, itemAt: int };
  if (subject instanceof Slice) {
    const { items, elementType } = subject;
    return { count: items.length, keyAt: int, itemAt: (index) => heldAs(elementType, items[index]) };
  }
  if (subject instanceof GoMap) {
    const entries = subject.entries();
    return {
      count: entries.length,
      keyAt: (index) => heldAs(subject.keyType, entries[index]?.[0]),
      itemAt: (index) => heldAs(subject.elementType, entries[index]?.[1]),
    };
  }
  const count = integerOf(subject);
  if (count === undefined || frame.run.lacks('rangeOverInteger'))
    return frame.fail(`range can't iterate over ${show(subject)}`);
  if (wantsKeys) frame.fail(`can't use ${show(subject)} to iterate over more than one variable`);
  const itemAt = (index: number): Value =>
    subject instanceof Integer ? new Integer(BigInt(index), subject.kind, subject.type) : BigInt(index);
  return { count: Number(count), keyAt: int, itemAt };
}

function compileTemplateCall(call: TemplateCall, expressions: ExpressionCompiler): Effect {
  const evaluate = call.pipeline && expressions.pipeline(call.pipeline);
  return (frame) => {
    frame.site = call;
    const definition = frame.run.definitions.get(call.name) ?? frame.fail(`template ${quote(call.name)} not defined`);
    frame.run.execute(definition, evaluate?.(frame));
    return undefined;
  };
}
