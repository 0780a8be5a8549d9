import { KclError } from '../errors.ts';
import { dottedNames, type Expression, type Name } from '../syntax/ast.ts';
import { membersOfSchema } from './members.ts';
import type { Package, SchemaDeclaration } from './packages.ts';
import { NOT_IN_LEGACY, typeOfBuiltin } from './signatures.ts';
import { ANY, type Type, typeDeclaredBy } from './types.ts';

/** The names in force at a point of the program being checked, and their types. */
export class TypeScope {
  readonly owner: Package;
  /** The schema whose body this is in. */
  readonly schema: SchemaDeclaration | undefined;
  readonly types: Map<string, Type>;
  readonly parent: TypeScope | undefined;
  /** The loop variables that a bare key stands for. KCL forgets them all whenever a dict, a loop or a lambda ends. */
  readonly loopVariables: Set<string>;
  /** What the entries of a dict are held to. It reaches every dict in an expression, even an operand's or a test's. */
  expected: Type;

  constructor(owner: Package, schema?: SchemaDeclaration, parent?: TypeScope) {
    this.owner = owner;
    this.schema = schema;
    this.parent = parent;
    this.types = parent ? new Map<string, Type>() : owner.variableTypes;
    this.loopVariables = parent?.loopVariables ?? new Set();
    this.expected = parent?.expected ?? ANY;
  }

  /** Runs a check in a scope of its own. */
  within<Result>(check: (scope: TypeScope) => Result, schema = this.schema): Result {
    const result = check(new TypeScope(this.owner, schema, this));
    this.loopVariables.clear();
    return result;
  }

  expecting(expected: Type, check: () => Type): Type {
    const outer = this.expected;
    this.expected = expected;
    const type = check();
    this.expected = outer;
    return type;
  }

  local(name: string): Type | undefined {
    return this.parent && (this.types.get(name) ?? this.parent.local(name));
  }

  typeOf({ name, at }: Name): Type {
    const local = this.local(name);
    const attribute = this.schema && membersOfSchema(this.schema).types.get(name);
    const inner =
      attribute && attribute.kind !== 'any' && !this.loopVariables.has(name) ? attribute : (local ?? attribute);
    if (inner) return inner;
    const { owner } = this;
    if (owner.declarations.has(name)) return owner.variableTypes.get(name) ?? ANY;
    // A mixin or a rule may use the attributes of a schema that it knows nothing of.
    const isOnTrust = this.schema?.node.role === 'mixin' || this.schema?.node.role === 'rule';
    if (isOnTrust || owner.imports.has(name)) return ANY;
    const builtin = typeOfBuiltin(name);
    if (builtin && !(at.source.isLegacy && NOT_IN_LEGACY.has(name))) return builtin;
    throw new KclError('CompileError', `name '${name}' is not defined`, at);
  }

  /** Whether a name can only mean what the package declares or imports under it. */
  isTopLevel(name: string): boolean {
    return !this.local(name) && !(this.schema && membersOfSchema(this.schema).types.has(name));
  }

  /** The schema that `Name` or `package.Name` stands for. */
  schemaNamedBy(expression: Expression): SchemaDeclaration | undefined {
    const [first, second, third] = dottedNames(expression) ?? [];
    if (first === undefined || third !== undefined || !this.isTopLevel(first)) return undefined;
    const holder = second === undefined ? this.owner : this.owner.imports.get(first);
    const declaration = holder?.kind === 'package' ? holder.declarations.get(second ?? first) : undefined;
    const type = declaration && typeDeclaredBy(declaration);
    return type?.kind === 'schema' ? type.declaration : undefined;
  }
}
