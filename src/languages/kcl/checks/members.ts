import { remembered } from '../../../support/remembered.ts';
import { type Attribute, flatten, namesSetBy } from '../syntax/ast.ts';
import { partsOf, relativesOf } from './hierarchy.ts';
import type { SchemaDeclaration } from './packages.ts';
import { ANY, resolveType, type Type } from './types.ts';

/** What a schema's instances hold, with all that it inherits and mixes in. */
interface Members {
  readonly types: ReadonlyMap<string, Type>;
  readonly declared: ReadonlyMap<string, Attribute>;
  /** Whether an instance may have other keys too. */
  readonly isOpen: boolean;
  /** What every key must be, under an index signature such as `["a" | "b"]: T`. */
  readonly key: Type;
  /** What the index signature lets other keys hold. */
  readonly value: Type;
}

const known = new WeakMap<SchemaDeclaration, Members>();

export function membersOfSchema(declaration: SchemaDeclaration): Members {
  return remembered(known, declaration, collect);
}

function collect(declaration: SchemaDeclaration): Members {
  const types = new Map<string, Type>();
  const declared = new Map<string, Attribute>();
  const { protocol } = relativesOf(declaration);
  const parts = [...(protocol ? [protocol] : []), ...partsOf(declaration)];
  for (const { node, module } of parts) {
    const isMixedIn = node.role === 'mixin' && node !== declaration.node;
    for (const statement of flatten(node.body)) {
      if (statement.kind === 'attribute' && !(isMixedIn && declared.has(statement.name))) {
        declared.set(statement.name, statement);
        types.set(statement.name, resolveType(statement.type, module.owner));
      }
      for (const name of namesSetBy(statement)) if (!types.has(name)) types.set(name, ANY);
    }
  }
  const isOpen = ['mixin', 'rule'].includes(declaration.node.role) || parts.some(({ node }) => node.indexSignature);
  const signature = declaration.node.indexSignature;
  const key = resolveType(signature?.othersOnly ? undefined : signature?.key, declaration.module.owner);
  return { types, declared, isOpen, key, value: resolveType(signature?.value, declaration.module.owner) };
}
