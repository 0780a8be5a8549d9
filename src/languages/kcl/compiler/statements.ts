import { resolveType } from '../checks/types.ts';
import { Fault } from '../errors.ts';
import { setItem, setMember } from '../runtime/access.ts';
import { conform } from '../runtime/conformance.ts';
import { emit } from '../runtime/documents.ts';
import type { Evaluate, Frame } from '../runtime/frame.ts';
import { OPERATIONS } from '../runtime/operators.ts';
import { type Step, stepsTaken } from '../runtime/ordering.ts';
import { asText, deepCopy, isTruthy, type Value } from '../runtime/values.ts';
import type { Assertion, Assignment, Expression, Statement, Target, Unification, Update } from '../syntax/ast.ts';
import { compileExpression, compileOptional, compileTest } from './expressions.ts';
import { compileAttribute } from './schemas.ts';
import type { Scope } from './scope.ts';

type Store = (frame: Frame, value: Value) => void;

export function compileBlock(statements: readonly Statement[], scope: Scope): Step[] {
  return statements.map((statement) => compileStatement(statement, scope));
}

/** The value of a block, and so of a lambda, is that of its last statement. */
export function executeAll(steps: readonly Step[], frame: Frame): Value {
  let value: Value;
  for (const step of steps) value = step.execute(frame);
  return value;
}

export function compileStatement(statement: Statement, scope: Scope): Step {
  if (statement.kind !== 'if') return { statement, execute: beginning(statement, compileAction(statement, scope)) };
  const test = beginning(statement, compileTest(statement.test, scope));
  const whenTrue = compileBlock(statement.whenTrue, scope);
  const whenFalse = compileBlock(statement.whenFalse, scope);
  const branch = { test, whenTrue, whenFalse };
  return { statement, execute: (frame) => void executeAll(stepsTaken(branch, frame), frame), branch };
}

function beginning(statement: Statement, evaluate: Evaluate): Evaluate {
  return (frame) => {
    frame.run.statement = statement;
    return evaluate(frame);
  };
}

function compileAction(statement: Statement, scope: Scope): Evaluate {
  switch (statement.kind) {
    case 'expression':
      return compileBareExpression(statement.value, scope);
    case 'assign':
      return assigning(statement.targets.at(-1)?.name ?? '', compileAssignment(statement, scope));
    case 'update':
      return assigning(statement.target.name, compileUpdate(statement, statement.target, scope));
    case 'unify': {
      const { name, at } = statement;
      return assigning(
        name,
        compileUpdate(statement, { name, path: [], expression: { kind: 'name', name, at } }, scope),
      );
    }
    case 'attribute':
      return assigning(statement.name, compileAttribute(statement, scope));
    case 'assert':
      return compileAssertion(statement, scope, (message) => message || 'assertion failed');
    default:
      return () => undefined;
  }
}

function compileBareExpression(expression: Expression, scope: Scope): Evaluate {
  const evaluate = compileExpression(expression, scope);
  if (scope.isNested || scope.owner.path !== undefined || expression.kind === 'call') return evaluate;
  return (frame) => {
    const value = evaluate(frame);
    if (!frame.run.scratch) emit(value, expression.kind === 'instantiation', frame.run);
    return value;
  };
}

/** While a name is being assigned, reading it gives its value so far instead of its final one. */
function assigning(name: string, execute: Evaluate): Evaluate {
  return (frame) => {
    const { run } = frame;
    const outer = run.target;
    run.target = name;
    const value = execute(frame);
    run.target = outer;
    return value;
  };
}

function compileAssignment(statement: Assignment, scope: Scope): Evaluate {
  const readBefore = statement.targets.map(({ name }) => scope.timesRead(name));
  const evaluate = compileExpression(statement.value, scope);
  const isUpdate = statement.targets.some(({ name }, position) => scope.timesRead(name) !== readBefore[position]);
  const type = resolveType(statement.type, scope.owner);
  const stores = statement.targets.map((target) => compileStore(target, isUpdate, scope));
  const isShared = statement.at.source.isLegacy && stores.length === 1;
  return (frame) => {
    const written = evaluate(frame);
    frame.run.at = statement.at;
    const value = conform(written, type, frame.run);
    for (const store of stores) store(frame, isShared ? value : deepCopy(value));
    return value;
  };
}

/** `target op= value`. A unification, `name: Schema {…}`, is `name |= Schema {…}`. */
function compileUpdate(statement: Update | Unification, target: Target, scope: Scope): Evaluate {
  const operate = OPERATIONS[statement.kind === 'update' ? statement.operator : '|'];
  const evaluateOperand = compileExpression(statement.value, scope);
  const evaluateTarget = compileExpression(target.expression, scope);
  const store = compileStore(target, statement.kind === 'update', scope);
  return (frame) => {
    const operand = evaluateOperand(frame);
    const current = evaluateTarget(frame);
    frame.run.at = statement.at;
    const value = operate(current, operand, frame.run);
    store(frame, value);
    return value;
  };
}

function compileStore(target: Target, isUpdate: boolean, scope: Scope): Store {
  const { name } = target;
  const storeWithin = compileStoreWithin(target, scope);
  if (scope.frame.kind === 'schema') {
    return (frame, value) => {
      if (storeWithin) storeWithin(frame, value);
      else frame.self?.assign(name, value);
      frame.self?.finish(name);
    };
  }
  if (storeWithin) return storeWithin;
  const declaration = scope.owner.declarations.get(name);
  if (scope.frame.kind === 'statement' && declaration?.kind === 'variable') {
    const global = scope.linker.globalOf(declaration);
    const settles = isUpdate && !target.expression.at.source.isLegacy;
    return ({ run }, value) => run.cellOf(global).store(value, settles);
  }
  const slot = scope.declare(name, 'variable').use();
  return (frame, value) => {
    frame.slots[slot] = value;
  };
}

/** Stores into a member or an item of a variable, if the target is one. */
function compileStoreWithin({ path }: Target, scope: Scope): Store | undefined {
  const last = path.at(-1);
  if (!last) return undefined;
  const evaluateObject = compileExpression(last.object, scope);
  const evaluateIndex = compileOptional(last.kind === 'index' ? last.index : undefined, scope);
  return (frame, value) => {
    const object = evaluateObject(frame);
    const index = evaluateIndex(frame);
    frame.run.at = last.at;
    if (last.kind === 'member') setMember(object, last.name, value, frame.run);
    else setItem(object, index, value, frame.run);
  };
}

/** `word` turns the author's message into the error's. The message is worked out even when the test holds. */
export function compileAssertion(
  assertion: Assertion,
  scope: Scope,
  word: (message: string, frame: Frame) => string,
): Evaluate<undefined> {
  const guard = compileOptional(assertion.guard, scope, true);
  const test = compileExpression(assertion.test, scope);
  const evaluateMessage = compileOptional(assertion.message, scope);
  return (frame) => {
    if (!isTruthy(guard(frame))) return undefined;
    const holds = isTruthy(test(frame));
    const message = asText(evaluateMessage(frame));
    frame.run.at = assertion.at;
    if (!holds) throw new Fault(word(message, frame), message);
    return undefined;
  };
}
