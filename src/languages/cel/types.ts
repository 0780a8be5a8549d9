/** A type as the checker knows it. A message has `fields`; a type parameter of a signature has `isVariable`. */
export interface Type {
  readonly name: string;
  readonly parameters: readonly Type[];
  readonly fields?: Readonly<Record<string, Type>>;
  readonly isVariable?: boolean;
}

export function namedType(name: string, ...parameters: readonly Type[]): Type {
  return { name, parameters };
}

export const boolType = namedType('bool');
export const bytesType = namedType('bytes');
export const doubleType = namedType('double');
export const intType = namedType('int');
export const nullType = namedType('null_type');
export const stringType = namedType('string');
export const uintType = namedType('uint');
export const dynType = namedType('dyn');
/** The type of an expression whose mistake is already reported. It fits anywhere, so that no second report follows. */
export const errorType = namedType('!error!');

export function listOf(element: Type): Type {
  return namedType('list', element);
}

export function mapOf(key: Type, value: Type): Type {
  return namedType('map', key, value);
}

export function messageType(name: string, fields: Readonly<Record<string, Type>>): Type {
  return { name, parameters: [], fields };
}

export function typeVariable(): Type {
  return { name: 'dyn', parameters: [], isVariable: true };
}

export function formatType({ name, parameters }: Type): string {
  if (name === nullType.name) return 'null';
  return parameters.length === 0 ? name : `${name}(${parameters.map(formatType).join(', ')})`;
}

export function isDynamic(type: Type): boolean {
  return type.name === dynType.name || type === errorType;
}

/** What is known so far about each type variable. */
export type Substitutions = Map<Type, Type>;

export function substitute(type: Type, known: Substitutions): Type {
  const bound = known.get(type);
  if (bound) return substitute(bound, known);
  if (type.parameters.length === 0) return type;
  return namedType(type.name, ...type.parameters.map((parameter) => substitute(parameter, known)));
}

/** Whether two types can describe one value. It records in `known` what that implies for their variables. */
function unify(left: Type, right: Type, known: Substitutions): boolean {
  if (left === right) return true;
  if (right.isVariable) return bind(right, left, known);
  if (left.isVariable) return bind(left, right, known);
  if (isDynamic(left) || isDynamic(right)) return true;
  if (left.name === nullType.name) return isNullable(right);
  if (right.name === nullType.name) return isNullable(left);
  if (left.name !== right.name) return false;
  return left.name === 'type' || unifyAll(left.parameters, right.parameters, known);
}

export function unifyAll(left: readonly Type[], right: readonly Type[], known: Substitutions): boolean {
  return left.length === right.length && left.every((type, i) => unify(type, right[i] ?? errorType, known));
}

function bind(variable: Type, type: Type, known: Substitutions): boolean {
  const bound = known.get(variable);
  if (bound && !unify(type, bound, known)) return false;
  const widened = bound ? moreGeneral(type, bound) : type;
  const resolved = substitute(widened, known);
  if (resolved === variable) return true;
  if (mentions(resolved, variable)) return bound !== undefined;
  known.set(variable, resolved);
  return true;
}

function mentions(type: Type, variable: Type): boolean {
  return type === variable || type.parameters.some((parameter) => mentions(parameter, variable));
}

function isNullable(type: Type): boolean {
  return (
    type.name === nullType.name ||
    type.fields !== undefined ||
    /^(google\.protobuf\.|kubernetes\.|optional_type$)/.test(type.name)
  );
}

export function moreGeneral(left: Type, right: Type): Type {
  return covers(left, right) ? left : right;
}

function covers(general: Type, specific: Type): boolean {
  if (general.name === dynType.name) return true;
  return (
    general.name === specific.name &&
    general.parameters.every((parameter, i) => covers(parameter, specific.parameters[i] ?? dynType))
  );
}
