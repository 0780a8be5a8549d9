import { resolveType, type Type } from '../checks/types.ts';
import { conform } from '../runtime/conformance.ts';
import type { Dict } from '../runtime/dict.ts';
import { type Evaluate, Frame } from '../runtime/frame.ts';
import { LambdaValue } from '../runtime/lambda.ts';
import { union } from '../runtime/merge.ts';
import { Schema, type SchemaPart } from '../runtime/schema.ts';
import { Callable, deepCopy, type Keywords, type Value } from '../runtime/values.ts';
import {
  type Arguments,
  type Call,
  type Expression,
  flatten,
  type Instantiation,
  type Lambda,
  namesSetBy,
  type Parameter,
} from '../syntax/ast.ts';
import { compileConfig } from './collections.ts';
import { compileExpression, compileOptional } from './expressions.ts';
import { withShadows } from './names.ts';
import type { Scope } from './scope.ts';
import { compileBlock, executeAll } from './statements.ts';

interface CompiledArguments {
  readonly positional: Evaluate<Value[]>;
  readonly keywords: Evaluate<Keywords>;
}

export function compileArguments(given: Arguments, scope: Scope): CompiledArguments {
  const positional = given.positional.map((argument) => compileExpression(argument, scope));
  const keywords = given.keywords.map(({ name, value }) => [name, compileExpression(value, scope)] as const);
  return {
    positional: (frame) => positional.map((evaluate) => evaluate(frame)),
    keywords: (frame) =>
      keywords.length === 0 ? undefined : new Map(keywords.map(([name, evaluate]) => [name, evaluate(frame)])),
  };
}

/** Calling what is not a function gives Undefined, as in KCL: `dict.get("key")` raises no error. */
export function compileCall(node: Call, scope: Scope): Evaluate {
  const { at } = node.callee;
  const evaluateCallee = compileExpression(node.callee, scope, { isCalled: true });
  const given = compileArguments(node.arguments, scope);
  const call = withShadows(scope, (frame, callee: Value) => {
    const positional = given.positional(frame);
    const keywords = given.keywords(frame);
    frame.run.at = at;
    return callee instanceof Callable ? callee.invoke(positional, keywords, frame.run) : undefined;
  });
  return (frame) => call(frame, evaluateCallee(frame));
}

export function compileInstantiation(node: Instantiation, scope: Scope): Evaluate {
  const evaluateConfig = compileConfig(node.config, scope);
  const evaluateBase = compileBase(node.schema, scope);
  const given = compileArguments(node.arguments, scope);
  scope.stopSupplyingKeys();
  const apply = withShadows(scope, (frame, config: Dict) => {
    const base = evaluateBase(frame);
    const positional = given.positional(frame);
    const keywords = given.keywords(frame);
    const { run } = frame;
    run.at = node.at;
    return base instanceof Schema
      ? base.instantiate(config, positional, keywords, run)
      : union(deepCopy(base), config, run);
  });
  return (frame) => {
    frame.run.instantiationDepth++;
    const config = evaluateConfig(frame);
    const value = apply(frame, config);
    frame.run.recorder?.inherit(value, config);
    frame.run.instantiationDepth--;
    return value;
  };
}

function compileBase(base: Expression, scope: Scope): Evaluate {
  const isTopLevel = base.kind === 'name' && scope.lookUp(base.name).length === 0;
  const schema = isTopLevel ? scope.owner.writtenSchemas.get(base.name) : undefined;
  return schema ? ({ run }) => run.schemaOf(schema) : compileExpression(base, scope);
}

/**
 * Declares the parameters in `scope`. One that is given no argument and has no default is None. KCL works out every
 * default before it looks at the arguments, so one that is not needed can still fail.
 */
export function compileParameters(parameters: readonly Parameter[], scope: Scope): SchemaPart['bindArguments'] {
  const compiled = parameters.map(({ name, type, fallback }) => ({
    name,
    type: resolveType(type, scope.owner),
    fallback: compileOptional(fallback, scope, null),
    slot: scope.declare(name, 'parameter').use(),
  }));
  return (frame, positional, keywords, checks) => {
    for (const { fallback, slot } of compiled) frame.slots[slot] = fallback(frame);
    let position = 0;
    for (const { name, type, slot } of compiled) {
      let value = position < positional.length ? positional[position] : (frame.slots[slot] as Value);
      if (keywords?.has(name)) value = keywords.get(name);
      frame.slots[slot] = checks ? conform(value, type, frame.run) : value;
      position++;
    }
  };
}

export function compileLambda(node: Lambda, outer: Scope): Evaluate {
  const scope = outer.lambda();
  const bindArguments = compileParameters(node.parameters, scope);
  for (const name of flatten(node.body).flatMap(namesSetBy)) scope.declare(name, 'variable');
  const body = compileBlock(node.body, scope);
  const resultType: Type = resolveType(node.result, scope.owner);
  const parameterTypes = node.parameters.map(({ type }) => resolveType(type, scope.owner));
  const resultAt = node.body.at(-1)?.at ?? node.at;
  const { size } = scope.frame;
  return (home) => {
    const closure = { frame: home, slots: [...home.slots] };
    return new LambdaValue(parameterTypes, (positional, keywords, run) => {
      run.enter();
      const frame = new Frame(run, size, closure, home.self);
      bindArguments(frame, positional, keywords, true);
      const result = executeAll(body, frame);
      run.callDepth--;
      run.at = resultAt;
      return conform(result, resultType, run);
    });
  };
}
