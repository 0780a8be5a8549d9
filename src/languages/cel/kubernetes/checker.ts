import { UnsupportedError } from '../../../support/errors.ts';
import { Checker, type Declarations, type Locals } from '../checker.ts';
import { CelFailure, failureFrom } from '../errors.ts';
import { type Expression, type Node, type ParsedExpression, qualifiedNameOf } from '../syntax.ts';
import { dynType, errorType, formatType, isDynamic, listOf, mapOf, namedType, type Type } from '../types.ts';
import { compileKubernetesCel } from './dialect.ts';
import { kubernetesSignaturesOf, optionalOf } from './signatures.ts';
import { mark, marked, markedKey, parseMarked } from './syntax.ts';

export interface CheckedExpression {
  readonly expression: Expression;
  /** `dyn` also where Crosscheck cannot tell. */
  readonly type: Type;
  /** The declared variables that it reads. */
  readonly variables: ReadonlySet<string>;
}

const TYPE_NAMES = ['dyn', 'optional_type', 'net.IP', 'net.CIDR', 'kubernetes.URL', 'kubernetes.Quantity'];
const PREDICATE_MACROS = new Set(['all', 'exists', 'exists_one', 'existsOne']);
const TRANSFORM_MACROS = new Set(['transformList', 'transformMap', 'transformMapEntry']);
/** Calls whose literal argument the server tries when it compiles, each with a call that tries it here. */
const LITERAL_TRIALS = new Map([
  ...['duration', 'timestamp'].map((name) => [name, name] as const),
  ...['.matches', '.find', '.findAll'].map((name) => [name, `''${name}`] as const),
]);

/** Checks the types in a validation rule. Throws a `CelFailure` only where Kubernetes 1.34 would refuse it. */
export function checkKubernetesCel(source: string, variables: Declarations): CheckedExpression {
  try {
    const parsed = parseMarked(source);
    const checker = new KubernetesChecker(parsed, variables);
    const type = checker.typeOf(parsed.expr, new Map());
    if (checker.issues.length > 0) throw failureFrom('check', source, checker.issues);
    return { expression: parsed.expr, type, variables: checker.read };
  } catch (error) {
    throw error instanceof RangeError ? new UnsupportedError('the CEL expression is nested too deeply') : error;
  }
}

/** Adds optionals, qualified functions, further macros and the checks of literals to plain CEL. */
class KubernetesChecker extends Checker {
  readonly read = new Set<string>();
  #formatDepth = 0;

  constructor(parsed: ParsedExpression, variables: Declarations) {
    const types = Object.fromEntries(TYPE_NAMES.map((name) => [name, namedType('type', namedType(name))]));
    super(parsed, { ...types, ...variables }, kubernetesSignaturesOf);
  }

  protected override infer(expression: Expression, locals: Locals): Type {
    const { case: kind, value } = expression.exprKind;
    if (kind === 'identExpr' && !locals.has(value.name)) this.read.add(value.name);
    if (kind === 'selectExpr' && value.field === mark) return asOptional(this.typeOf(value.operand, locals));
    if (kind === 'callExpr') return this.#macro(value, locals) ?? this.#call(expression, value, locals);
    if (kind === 'listExpr' && value.elements.some(marked)) return listOf(dynType);
    if (kind === 'structExpr' && value.entries.some(markedKey)) return mapOf(dynType, dynType);
    return super.infer(expression, locals);
  }

  protected override fieldType(expression: Expression, owner: Type, field: string): Type {
    return isOptional(owner)
      ? optionalOf(super.fieldType(expression, contentOf(owner), field))
      : super.fieldType(expression, owner, field);
  }

  protected override unknownMacro(): undefined {}

  /** Only the arguments of `format` may be of several types. */
  protected override mixedItems(item: Expression | undefined, joined: Type, type: Type): Type {
    if (this.#formatDepth > 0) return dynType;
    return this.report(item, `expected type '${formatType(joined)}' but found '${formatType(type)}'`);
  }

  #call(expression: Expression, call: Node<'callExpr'>, locals: Locals): Type {
    const { function: name, target, args } = call;
    const key = name === '_[_]' ? marked(args[1]) : undefined;
    if (key) {
      const operands = [asOptional(this.typeOf(args[0], locals)), this.typeOf(key, locals)];
      return this.overload(expression, name, false, operands);
    }
    const qualified = `${qualifiedNameOf(target)}.${name}`;
    if (kubernetesSignaturesOf(qualified).length > 0)
      return this.call(expression, { ...call, function: qualified, target: undefined }, locals);

    const depth = name === 'format' ? 1 : 0;
    this.#formatDepth += depth;
    const type = this.call(expression, call, locals);
    this.#formatDepth -= depth;
    const mistake = type === errorType ? undefined : mistakeInLiteral(call);
    return mistake === undefined ? type : this.report(expression, mistake);
  }

  /** The parser leaves the macros that plain CEL lacks as calls. */
  #macro({ function: name, target, args }: Node<'callExpr'>, locals: Locals): Type | undefined {
    const bindsTwo = args.length >= 3 && (PREDICATE_MACROS.has(name) || TRANSFORM_MACROS.has(name));
    const bindsOne = args.length === 2 && ['optMap', 'optFlatMap', 'sortBy'].includes(name);
    if (target === undefined || !(bindsOne || bindsTwo)) return undefined;
    const range = this.typeOf(target, locals);
    const [first = dynType, second = dynType] = range.parameters;
    const bound = bindsOne ? [first] : range.name === 'list' ? [namedType('int'), first] : [first, second];
    const inner = new Map(locals);
    for (const [index, type] of bound.entries()) inner.set(qualifiedNameOf(args[index]) ?? '', type);
    const results = args.slice(bound.length).map((body) => this.typeOf(body, inner));
    if (PREDICATE_MACROS.has(name)) return this.logical(args.slice(2), results);
    return name === 'sortBy' ? range : dynType;
  }
}

const isOptional = (type: Type): boolean => type.name === 'optional_type';
const contentOf = (type: Type): Type => type.parameters[0] ?? dynType;
const asOptional = (type: Type): Type => (isOptional(type) || isDynamic(type) ? type : optionalOf(type));

function mistakeInLiteral({ function: name, target, args: [argument] }: Node<'callExpr'>): string | undefined {
  const trial = LITERAL_TRIALS.get(target ? `.${name}` : name);
  const literal = argument?.exprKind.case === 'constExpr' ? argument.exprKind.value.constantKind : undefined;
  if (trial === undefined || literal?.case !== 'stringValue') return undefined;
  try {
    compileKubernetesCel(`${trial}(literal)`).evaluate({ literal: literal.value });
    return undefined;
  } catch (error) {
    if (error instanceof CelFailure) return `invalid ${name} argument: ${error.message}`;
    throw error;
  }
}
