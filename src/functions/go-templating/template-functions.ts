import { GoError } from '../../languages/go/errors.ts';
import { define, type FunctionTable } from '../../languages/go/function.ts';
import { builtinNames } from '../../languages/gotemplate/library/builtins.ts';
import { fromYaml, toYaml } from '../../languages/gotemplate/library/yaml-values.ts';
import { include } from '../../languages/gotemplate/runtime/run.ts';
import { sprigFunctions } from '../../languages/gotemplate/sprig/functions.ts';
import type { Delimiters } from '../../languages/gotemplate/syntax/lexer.ts';
import { type Template, TemplateCompiler } from '../../languages/gotemplate/template.ts';
import { without } from '../../manifests/json.ts';
import { remembered } from '../../support/remembered.ts';
import { NAME_ANNOTATION } from './annotations.ts';
import { requestFunctions } from './request-functions.ts';

const functions: FunctionTable = {
  ...sprigFunctions,
  ...requestFunctions,
  include,
  toYaml: define(['any'], toYaml),
  fromYaml: define(['string'], fromYaml),
  setResourceNameAnnotation: define(['string'], (name) => `${NAME_ANNOTATION}: ${name}`),
  randomChoice: define(['...string'], (choices, context) => {
    const choice = choices[context.entropy().below(choices.length)];
    if (choice === undefined) throw new GoError('invalid argument to Intn');
    return choice;
  }),
};

export const functionNames = (): string[] => [...builtinNames(), ...Object.keys(functions)];

/** By the names that they lack. There are as many as releases that brought functions. */
const compilers = new Map<string, TemplateCompiler>();

/**
 * Compiles a template with all that function-go-templating offers it, but for the `missing` functions. Delimiters count
 * only if both are given.
 */
export function compileTemplate(
  text: string,
  { left, right }: Partial<Delimiters> = {},
  missing: readonly string[] = [],
): Template {
  const compiler = remembered(
    compilers,
    missing.join(),
    () => new TemplateCompiler('manifests', without(functions, ...missing)),
  );
  return compiler.compile(text, left === undefined || right === undefined ? undefined : { left, right });
}
