import { resolveType } from '../checks/types.ts';
import { encodeJson } from '../library/json.ts';
import { encodeYaml } from '../library/yaml.ts';
import { itemOf, memberOf, sliceOf } from '../runtime/access.ts';
import { COMPARISONS } from '../runtime/comparison.ts';
import { cast } from '../runtime/conformance.ts';
import type { Evaluate } from '../runtime/frame.ts';
import { OPERATIONS, UNARY_OPERATIONS } from '../runtime/operators.ts';
import { supplyCopied } from '../runtime/suppliers.ts';
import { concatenate, display } from '../runtime/text.ts';
import { Float, isTruthy, Unit, type Value } from '../runtime/values.ts';
import type { Binary, Comparison, Expression, Index, Member, Slice, Template } from '../syntax/ast.ts';
import { compileCall, compileInstantiation, compileLambda } from './calls.ts';
import { compileConfig, compileList } from './collections.ts';
import { compileDictComprehension, compileListComprehension, compileQuantifier } from './loops.ts';
import { compileImported, compileName, importNamedBy } from './names.ts';
import type { Scope } from './scope.ts';

export function compileExpression(node: Expression, scope: Scope, { isCalled = false } = {}): Evaluate {
  const evaluate = node.kind === 'member' ? compileMember(node, scope, isCalled) : compileNode(node, scope);
  const { watched } = scope.linker;
  if (watched === undefined) return evaluate;
  watched.add(node);
  return (frame) => {
    const { recorder } = frame.run;
    recorder?.start(node);
    const value = evaluate(frame);
    recorder?.decisions.evaluated(node, value);
    if (node.kind === 'binary' && node.operator === '|') supplyCopied(value, node.at);
    return value;
  };
}

/** An expression whose truth chooses what runs next. */
export function compileTest(node: Expression, scope: Scope): Evaluate {
  const evaluate = compileExpression(node, scope);
  if (scope.linker.watched === undefined) return evaluate;
  return (frame) => {
    const value = evaluate(frame);
    frame.run.recorder?.decisions.decide(node, isTruthy(value));
    return value;
  };
}

/** Code that can fail sets `run.at` after its operands have run and before it acts, so that errors have a place. */
function compileNode(node: Exclude<Expression, Member>, scope: Scope): Evaluate {
  switch (node.kind) {
    case 'constant':
      return always(node.value);
    case 'float':
      return always(new Float(node.value));
    case 'unit':
      return always(new Unit(node.count, node.suffix));
    case 'template':
      return compileTemplate(node, scope);
    case 'name':
      return compileName(node.name, scope);
    case 'index':
      return compileIndex(node, scope);
    case 'slice':
      return compileSlice(node, scope);
    case 'call':
      return compileCall(node, scope);
    case 'unary':
      return compileStep(node, node.operand, scope, UNARY_OPERATIONS[node.operator]);
    case 'binary':
      return compileBinary(node, scope);
    case 'logical': {
      const left = compileExpression(node.left, scope);
      const right = compileExpression(node.right, scope);
      const stopsOn = node.operator === 'or';
      return (frame) => {
        const value = left(frame);
        return isTruthy(value) === stopsOn ? value : right(frame);
      };
    }
    case 'comparison':
      return compileComparison(node, scope);
    case 'cast': {
      const type = resolveType(node.type, scope.owner);
      const operand = compileStep(node, node.value, scope, (value) => value);
      return (frame) => cast(operand(frame), type, frame.run);
    }
    case 'conditional': {
      const test = compileTest(node.test, scope);
      const whenTrue = compileExpression(node.whenTrue, scope);
      const whenFalse = compileExpression(node.whenFalse, scope);
      return (frame) => (isTruthy(test(frame)) ? whenTrue(frame) : whenFalse(frame));
    }
    case 'list':
      return compileList(node.items, scope);
    case 'config':
      return compileConfig(node, scope);
    case 'listComprehension':
      return compileListComprehension(node, scope);
    case 'dictComprehension':
      return compileDictComprehension(node, scope);
    case 'quantifier':
      return compileQuantifier(node, scope);
    case 'lambda':
      return compileLambda(node, scope);
    case 'instantiation':
      return compileInstantiation(node, scope);
  }
}

export function compileOptional(node: Expression | undefined, scope: Scope, absent?: Value): Evaluate {
  return node ? compileExpression(node, scope) : always(absent);
}

function always(value: Value): Evaluate {
  return () => value;
}

/** An operation on one operand. */
function compileStep({ at }: Expression, operand: Expression, scope: Scope, act: (value: Value) => Value): Evaluate {
  const evaluate = compileExpression(operand, scope);
  return (frame) => {
    const value = evaluate(frame);
    frame.run.at = at;
    return act(value);
  };
}

/** `?.` and `?[` give None for anything false, an empty dict included, and guard only their own step. */
function compileMember(node: Member, scope: Scope, isCalled: boolean): Evaluate {
  const { name, optional, at } = node;
  const imported = importNamedBy(node.object, scope);
  if (imported) return compileImported(imported, name, scope);
  const evaluateObject = compileExpression(node.object, scope);
  return (frame) => {
    const object = evaluateObject(frame);
    frame.run.at = at;
    const value = optional && !isTruthy(object) ? null : memberOf(object, name);
    // A method's name is no key that the data could have had.
    if (value == null && !isCalled) frame.run.noteLookUp(object, name);
    return value;
  };
}

function compileIndex(node: Index, scope: Scope): Evaluate {
  const { optional, at } = node;
  const evaluateObject = compileExpression(node.object, scope);
  const evaluateIndex = compileExpression(node.index, scope);
  return (frame) => {
    const object = evaluateObject(frame);
    const index = evaluateIndex(frame);
    frame.run.at = at;
    const value = optional && !isTruthy(object) ? null : itemOf(object, index);
    if (value == null) frame.run.noteLookUp(object, index);
    return value;
  };
}

function compileSlice(node: Slice, scope: Scope): Evaluate {
  const { optional, at } = node;
  const evaluateObject = compileExpression(node.object, scope);
  const evaluateBounds = node.bounds.map((bound) => compileOptional(bound, scope));
  return (frame) => {
    const object = evaluateObject(frame);
    const bounds = evaluateBounds.map((evaluate) => evaluate(frame));
    frame.run.at = at;
    return optional && !isTruthy(object) ? null : sliceOf(object, bounds);
  };
}

function compileBinary(node: Binary, scope: Scope): Evaluate {
  const { at } = node;
  const operate = OPERATIONS[node.operator];
  const evaluateLeft = compileExpression(node.left, scope);
  const evaluateRight = compileExpression(node.right, scope);
  return (frame) => {
    const left = evaluateLeft(frame);
    const right = evaluateRight(frame);
    frame.run.at = at;
    return operate(left, right, frame.run);
  };
}

function compileComparison(node: Comparison, scope: Scope): Evaluate {
  const { at } = node;
  const first = compileExpression(node.first, scope);
  const links = node.rest.map(({ operator, operand }) => ({
    holds: COMPARISONS[operator],
    isLookUp: operator === 'in' || operator === 'not in',
    evaluate: compileExpression(operand, scope),
  }));
  return (frame) => {
    let left = first(frame);
    for (const { holds, isLookUp, evaluate } of links) {
      const right = evaluate(frame);
      frame.run.at = at;
      if (isLookUp) frame.run.noteLookUp(right, left);
      if (!holds(left, right)) return false;
      left = right;
    }
    return true;
  };
}

function compileTemplate(node: Template, scope: Scope): Evaluate {
  const parts = node.parts.map((part): Evaluate => {
    if (typeof part === 'string') return always(part);
    const show = { json: encodeJson, yaml: encodeYaml, text: display }[part.format ?? 'text'];
    return compileStep(node, part.value, scope, show);
  });
  return (frame) => {
    let text = '';
    for (const part of parts) text = concatenate(text, part(frame) as string);
    return text;
  };
}
