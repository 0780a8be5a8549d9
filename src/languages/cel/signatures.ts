import type { CelFunc, CelType } from '@bufbuild/cel';
import { boolType, dynType, intType, listOf, mapOf, namedType, type Type, typeVariable } from './types.ts';

export interface Signature {
  /** A method's receiver is its first parameter. */
  readonly isMethod: boolean;
  readonly parameters: readonly Type[];
  readonly result: Type;
}

const orderings = new Set(['_<_', '_<=_', '_>_', '_>=_']);

/** The overloads of a function as cel-go declares them, given those that the evaluator has. */
export function signaturesOf(name: string, implementations: Iterable<CelFunc> = []): Signature[] {
  const generic = genericSignatures(name, typeVariable(), typeVariable());
  if (generic.length > 0 && name !== '_+_') return generic;
  const concrete = [...implementations].map(signatureOf).filter(({ parameters: [left, right] }) => {
    // Numbers of two types can be ordered at run time, but not when both types are known beforehand.
    if (orderings.has(name)) return left?.name === right?.name;
    if (name === 'duration') return left?.name !== intType.name;
    return name !== '_+_' || left?.name !== 'list';
  });
  return [...concrete, ...generic];
}

/** The evaluator has no type parameters, so it declares these with `dyn` or builds them in. */
function genericSignatures(name: string, first: Type, second: Type): Signature[] {
  switch (name) {
    case '_==_':
    case '_!=_':
      return [signature([first, first], boolType)];
    case '_&&_':
    case '_||_':
      return [signature([boolType, boolType], boolType)];
    case '@not_strictly_false':
      return [signature([boolType], boolType)];
    case '_?_:_':
      return [signature([boolType, first, first], first)];
    case '_[_]':
      return [signature([listOf(first), intType], first), signature([mapOf(second, first), second], first)];
    case '@in':
      return [signature([first, listOf(first)], boolType), signature([first, mapOf(first, second)], boolType)];
    case '_+_':
      return [signature([listOf(first), listOf(first)], listOf(first))];
    case 'type':
      return [signature([first], namedType('type', first))];
    default:
      return [];
  }
}

function signature(parameters: readonly Type[], result: Type): Signature {
  return { isMethod: false, parameters, result };
}

function signatureOf({ target, arguments: parameters, result }: CelFunc): Signature {
  return {
    isMethod: target !== undefined,
    parameters: [...(target ? [target] : []), ...parameters].map(typeOf),
    result: typeOf(result),
  };
}

function typeOf(type: CelType): Type {
  if (type.kind === 'list') return listOf(typeOf(type.element));
  if (type.kind === 'map') return mapOf(typeOf(type.key), typeOf(type.value));
  return type.name === dynType.name ? dynType : namedType(type.name);
}
