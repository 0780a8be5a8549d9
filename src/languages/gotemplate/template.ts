import { BoundedCache } from '../../support/bounded-cache.ts';
import { remembered } from '../../support/remembered.ts';
import { toBytes } from '../go/bytes.ts';
import type { FunctionTable } from '../go/function.ts';
import type { Value } from '../go/value.ts';
import { compileDefinition } from './compiler/statements.ts';
import { reportingFaults } from './errors.ts';
import { isBuiltin } from './library/builtins.ts';
import { type Definition, Run, type RunSettings } from './runtime/run.ts';
import type { Delimiters } from './syntax/lexer.ts';
import { parse } from './syntax/parser.ts';
import { Source } from './syntax/source.ts';

/** A compiled template. It keeps nothing from one rendering to the next. */
export interface Template {
  /** Returns bytes (see `toText`). Throws `TemplateError` or `UnsupportedTemplateError`. */
  render(data: Value, settings: RunSettings): string;
}

/** Compiles templates that share a name and a set of functions, and remembers the recent ones. */
export class TemplateCompiler {
  private readonly name: string;
  private readonly functions: FunctionTable;
  private readonly cache = new BoundedCache<Template>(256);

  /** `name` appears in errors. The functions come on top of Go's own, and hide any of the same name. */
  constructor(name: string, functions: FunctionTable = {}) {
    this.name = name;
    this.functions = functions;
  }

  /** An empty delimiter is the usual one. Throws `TemplateError` or `UnsupportedTemplateError`. */
  compile(text: string, delimiters?: Delimiters): Template {
    const left = toBytes(delimiters?.left || '{{');
    const right = toBytes(delimiters?.right || '}}');
    const key = JSON.stringify([left, right]) + text;
    return remembered(this.cache, key, () => this.compileAfresh(new Source(this.name, text), { left, right }));
  }

  private compileAfresh(source: Source, delimiters: Delimiters): Template {
    const { functions } = this;
    const isFunction = (name: string): boolean => Object.hasOwn(functions, name) || isBuiltin(name);
    const definitions = new Map<string, Definition>();
    for (const [name, body] of reportingFaults(source, () => parse(source, delimiters, isFunction))) {
      definitions.set(name, compileDefinition(name, body, functions));
    }
    return {
      render: (data, settings) =>
        reportingFaults(source, () => new Run(source, definitions, settings).capture(source.name, data)),
    };
  }
}
