import type { CelEnv } from '@bufbuild/cel';
import { own } from '../../manifests/json.ts';
import { UnsupportedError } from '../../support/errors.ts';
import { failureFrom, type Issue } from './errors.ts';
import { type Signature, signaturesOf } from './signatures.ts';
import { type Expression, type Node, offsetOf, type ParsedExpression, qualifiedNameOf } from './syntax.ts';
import {
  boolType,
  bytesType,
  doubleType,
  dynType,
  errorType,
  formatType,
  intType,
  isDynamic,
  listOf,
  mapOf,
  moreGeneral,
  namedType,
  nullType,
  type Substitutions,
  stringType,
  substitute,
  type Type,
  typeVariable,
  uintType,
  unifyAll,
} from './types.ts';

/** The type of each variable. A name may be qualified, as those of enum values are. */
export type Declarations = Readonly<Record<string, Type>>;

type Functions = CelEnv['funcs'];
export type Locals = ReadonlyMap<string, Type>;

const literalTypes: Declarations = {
  boolValue: boolType,
  bytesValue: bytesType,
  doubleValue: doubleType,
  int64Value: intType,
  nullValue: nullType,
  stringValue: stringType,
  uint64Value: uintType,
};

const nameableTypes: readonly Type[] = [
  ...Object.values(literalTypes),
  listOf(dynType),
  mapOf(dynType, dynType),
  ...['type', 'google.protobuf.Duration', 'google.protobuf.Timestamp'].map((name) => namedType(name)),
];

/** The static type of an expression. It throws a `CelFailure` with all that cel-go's checker would report. */
export function check(source: string, parsed: ParsedExpression, variables: Declarations, functions: Functions): Type {
  const checker = new Checker(parsed, variables, (name) => signaturesOf(name, functions.find(name)));
  const type = checker.typeOf(parsed.expr, new Map());
  if (checker.issues.length > 0) throw failureFrom('check', source, checker.issues);
  return type;
}

/** Plain CEL's checker. A dialect overrides the protected methods. */
export class Checker {
  readonly issues: Issue[] = [];
  readonly #parsed: ParsedExpression;
  readonly #variables: Declarations;
  readonly #signaturesOf: (name: string) => Signature[];
  #known: Substitutions = new Map();

  constructor(parsed: ParsedExpression, variables: Declarations, signatures: (name: string) => Signature[]) {
    this.#parsed = parsed;
    this.#variables = variables;
    this.#signaturesOf = signatures;
  }

  typeOf(expression: Expression | undefined, locals: Locals): Type {
    return expression ? substitute(this.infer(expression, locals), this.#known) : errorType;
  }

  protected infer(expression: Expression, locals: Locals): Type {
    const { case: kind, value } = expression.exprKind;
    switch (kind) {
      case 'constExpr':
        return own(literalTypes, value.constantKind.case ?? '') ?? dynType;
      case 'identExpr':
        return locals.get(value.name) ?? this.#declared(value.name) ?? this.#undeclared(expression, value.name);
      case 'selectExpr':
        return this.#declared(qualifiedNameOf(expression)) ?? this.#select(expression, value, locals);
      case 'callExpr':
        return this.call(expression, value, locals);
      case 'listExpr':
        return listOf(this.#join(value.elements, locals));
      case 'structExpr':
        return this.#map(value, locals);
      case 'comprehensionExpr':
        return this.unknownMacro(expression) ?? this.#comprehension(value, locals);
      default:
        return errorType;
    }
  }

  #declared(name: string | undefined): Type | undefined {
    if (name === undefined) return undefined;
    const named = nameableTypes.find((type) => type.name === name);
    return own(this.#variables, name) ?? (named && namedType('type', named));
  }

  #select(expression: Expression, { operand, field, testOnly }: Node<'selectExpr'>, locals: Locals): Type {
    const type = this.fieldType(expression, this.typeOf(operand, locals), field);
    return testOnly ? boolType : type;
  }

  protected fieldType(expression: Expression, owner: Type, field: string): Type {
    if (owner.fields) return own(owner.fields, field) ?? this.report(expression, `undefined field '${field}'`);
    if (owner.name === 'map') return owner.parameters[1] ?? dynType;
    if (!isDynamic(owner)) this.report(expression, `type '${formatType(owner)}' does not support field selection`);
    return dynType;
  }

  protected call(expression: Expression, { function: name, target, args }: Node<'callExpr'>, locals: Locals): Type {
    const types = [...(target ? [target] : []), ...args].map((operand) => this.typeOf(operand, locals));
    if (name === '_&&_' || name === '_||_') return this.logical(args, types);
    return this.overload(expression, name, target !== undefined, types);
  }

  protected overload(expression: Expression, name: string, hasTarget: boolean, types: readonly Type[]): Type {
    const signatures = this.#signaturesOf(name);
    if (signatures.length === 0) return this.#undeclared(expression, name);

    const results = signatures
      .filter(({ isMethod, parameters }) => isMethod === hasTarget && this.#fits(types, parameters))
      .map(({ result }) => substitute(result, this.#known));
    const [first] = results;
    if (first) return results.every((result) => formatType(result) === formatType(first)) ? first : dynType;

    const names = types.map(formatType);
    const applied = hasTarget ? `${names[0]}.(${names.slice(1).join(', ')})` : `(${names.join(', ')})`;
    return this.report(expression, `found no matching overload for '${name}' applied to '${applied}'`);
  }

  protected logical(operands: readonly Expression[], types: readonly Type[]): Type {
    const wrong = types.flatMap((type, i) => (this.#fits([type], [boolType]) ? [] : [{ type, operand: operands[i] }]));
    for (const { type, operand } of wrong) this.report(operand, `expected type 'bool' but found '${formatType(type)}'`);
    return wrong.length > 0 ? errorType : boolType;
  }

  #map({ messageName, entries }: Node<'structExpr'>, locals: Locals): Type {
    if (messageName) throw new UnsupportedError(`Crosscheck cannot build the message ${messageName}{…} in CEL`);
    const keys = entries.map(({ keyKind }) => (keyKind.case === 'mapKey' ? keyKind.value : undefined));
    const values = entries.map(({ value }) => value);
    return mapOf(this.#join(keys, locals), this.#join(values, locals));
  }

  /** The one type that describes all the items of a literal. */
  #join(items: readonly (Expression | undefined)[], locals: Locals): Type {
    const [first = typeVariable(), ...rest] = items.map((item) => this.typeOf(item, locals));
    return rest.reduce(
      (joined, type, index) =>
        this.#fits([joined], [type]) ? moreGeneral(joined, type) : this.mixedItems(items[index + 1], joined, type),
      first,
    );
  }

  /** The type of a literal's items from the first one that does not fit those before it. */
  protected mixedItems(_item: Expression | undefined, _joined: Type, _type: Type): Type {
    return dynType;
  }

  /** The library also expands `existsOne`, which plain cel-go spells only `exists_one`. */
  protected unknownMacro(expression: Expression): Type | undefined {
    const call = this.#parsed.sourceInfo?.macroCalls[String(expression.id)]?.exprKind;
    const isUnknown = call?.case === 'callExpr' && call.value.function === 'existsOne';
    return isUnknown ? this.#undeclared(expression, call.value.function) : undefined;
  }

  #comprehension(loop: Node<'comprehensionExpr'>, locals: Locals): Type {
    const item = this.#itemType(loop.iterRange, this.typeOf(loop.iterRange, locals));
    const outer = new Map(locals).set(loop.accuVar, this.typeOf(loop.accuInit, locals));
    const inner = new Map(outer).set(loop.iterVar, item);
    this.typeOf(loop.loopCondition, inner);
    this.typeOf(loop.loopStep, inner);
    return this.typeOf(loop.result, outer);
  }

  #itemType(expression: Expression | undefined, range: Type): Type {
    if (range.name === 'list' || range.name === 'map') return range.parameters[0] ?? dynType;
    if (isDynamic(range)) return dynType;
    return this.report(
      expression,
      `expression of type '${formatType(range)}' cannot be range of a comprehension (must be list, map, or dynamic)`,
    );
  }

  /** Keeps what a match implies about type variables, and forgets what a failed one would have. */
  #fits(types: readonly Type[], parameters: readonly Type[]): boolean {
    const trial = new Map(this.#known);
    const fits = unifyAll(types, parameters, trial);
    if (fits) this.#known = trial;
    return fits;
  }

  #undeclared(expression: Expression, name: string): Type {
    return this.report(expression, `undeclared reference to '${name}' (in container '')`);
  }

  protected report(expression: Expression | undefined, message: string): Type {
    this.issues.push({ offset: offsetOf(this.#parsed, expression?.id), message });
    return errorType;
  }
}
