import { KclError } from '../errors.ts';
import { flatten, namesSetBy, type SchemaStatement, type Statement, type TypeAlias } from '../syntax/ast.ts';
import type { Source } from '../syntax/source.ts';
import type { Type } from './types.ts';

/** One file of a package. */
export interface Module {
  readonly source: Source;
  readonly statements: readonly Statement[];
  readonly owner: Package;
}

export interface SystemModule {
  readonly kind: 'system';
  readonly name: string;
}

export interface VariableDeclaration {
  readonly kind: 'variable';
  readonly name: string;
  readonly owner: Package;
}

export interface SchemaDeclaration {
  readonly kind: 'schema';
  readonly node: SchemaStatement;
  readonly module: Module;
}

export interface AliasDeclaration {
  readonly kind: 'alias';
  readonly node: TypeAlias;
  readonly module: Module;
}

export type Declaration = VariableDeclaration | SchemaDeclaration | AliasDeclaration;

/** Files that share their top-level names. */
export class Package {
  readonly kind = 'package';
  /** The dotted path that imports it. The main package has none. */
  readonly path: string | undefined;
  readonly modules: Module[] = [];
  readonly imports = new Map<string, Package | SystemModule>();
  readonly declarations = new Map<string, Declaration>();
  /** What the checker has learnt of its variables. */
  readonly variableTypes = new Map<string, Type>();
  /** The variables whose written type is a schema. To KCL, `variable {…}` makes a new instance of that schema. */
  readonly writtenSchemas = new Map<string, SchemaDeclaration>();

  constructor(path: string | undefined) {
    this.path = path;
  }

  add(source: Source, statements: readonly Statement[]): void {
    const module = { source, statements, owner: this };
    this.modules.push(module);
    for (const statement of flatten(statements)) this.declare(statement, module);
  }

  private declare(node: Statement, module: Module): void {
    if (node.kind === 'schema') {
      if (this.declarations.has(node.name)) {
        throw new KclError('UniqueKeyError', `Unique key error name '${node.name}'`, node.at);
      }
      this.declarations.set(node.name, { kind: 'schema', node, module });
    } else if (node.kind === 'alias') {
      this.declarations.set(node.name, { kind: 'alias', node, module });
    }
    for (const name of namesSetBy(node)) {
      if (!this.declarations.has(name)) this.declarations.set(name, { kind: 'variable', name, owner: this });
    }
  }
}
