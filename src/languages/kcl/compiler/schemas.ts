import type { SchemaDeclaration } from '../checks/packages.ts';
import { resolveType } from '../checks/types.ts';
import { fail } from '../errors.ts';
import type { Construction } from '../runtime/construction.ts';
import type { Evaluate } from '../runtime/frame.ts';
import { OPERATIONS } from '../runtime/operators.ts';
import type { SchemaPart } from '../runtime/schema.ts';
import { asText, isTruthy } from '../runtime/values.ts';
import type { Assertion, Attribute, Decorator } from '../syntax/ast.ts';
import { compileArguments, compileParameters } from './calls.ts';
import { compileExpression, compileOptional } from './expressions.ts';
import type { Linker } from './linker.ts';
import { Scope } from './scope.ts';
import { compileAssertion, compileBlock } from './statements.ts';

export function compileSchemaPart(declaration: SchemaDeclaration, linker: Linker): SchemaPart {
  const { node, module } = declaration;
  const scope = Scope.outermost(linker, module.owner, 'schema');
  const bindArguments = compileParameters(node.parameters, scope);
  const signature = node.indexSignature;
  const indexSignature = signature && {
    type: resolveType(signature.value, module.owner),
    keySlot: signature.keyName === undefined ? undefined : scope.declare(signature.keyName, 'parameter').use(),
    fallback: compileOptional(signature.fallback, scope),
  };
  return {
    declaration,
    frame: scope.frame,
    bindArguments,
    steps: compileBlock(node.body, scope),
    decorate: compileDecorators(node.decorators, node.name, scope),
    checks: node.checks.map((check) => compileCheck(check, scope)),
    indexSignature,
  };
}

export function compileAttribute(attribute: Attribute, scope: Scope): Evaluate {
  const { name, merges, at } = attribute;
  const type = resolveType(attribute.type, scope.owner);
  const decorate = compileDecorators(attribute.decorators, name, scope);
  const evaluateDefault = attribute.value && compileExpression(attribute.value, scope);
  return (frame) => {
    const self = frame.self as Construction;
    if (self.config.has(name)) decorate(frame);
    self.declare(name, type);
    if (evaluateDefault && !self.isOverridden(name)) {
      const value = evaluateDefault(frame);
      frame.run.at = at;
      self.assign(name, merges ? OPERATIONS['|'](self.values.get(name), value, frame.run) : value);
    } else if (!evaluateDefault && frame.run.replaying) {
      // Declared again without a default, it takes the inherited one, which may not have run yet.
      self.read(name);
    }
    self.finish(name);
    return undefined;
  };
}

/** A failed check is reported where the instance was written, since that is what needs mending, and quotes itself. */
function compileCheck(check: Assertion, scope: Scope): Evaluate<void> {
  return compileAssertion(check, scope, (message, { run, self }) => {
    const { schema, at } = (self as Construction).instance;
    const [line] = check.at.source.text.slice(check.at.offset).split('\n', 1);
    run.at = at;
    return `Check failed on the condition${message ? `: ${message}` : ''} (in ${schema.name}: ${line?.trim()})`;
  });
}

/** Only `@deprecated` acts, and only when strict, which it is by default. */
function compileDecorators(decorators: readonly Decorator[], subject: string, scope: Scope): Evaluate<void> {
  const deprecations = decorators
    .filter((decorator) => decorator.name === 'deprecated')
    .map((decorator) => compileArguments(decorator.arguments, scope));
  return (frame) => {
    for (const given of deprecations) {
      const keywords = given.keywords(frame);
      if (keywords?.has('strict') && !isTruthy(keywords.get('strict'))) continue;
      const [version, reason] = [asText(keywords?.get('version')), asText(keywords?.get('reason'))];
      frame.run.at = (frame.self as Construction).instance.at;
      fail(`${subject} was deprecated${version && ` since version ${version}`}${reason && `, ${reason}`}`);
    }
  };
}
