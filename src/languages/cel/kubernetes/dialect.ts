import { type CelFunc, CelScalar, type CelValue, celFunc, isCelError, isCelList, isCelMap } from '@bufbuild/cel';
import { UnsupportedError } from '../../../support/errors.ts';
import { Environment } from '../environment.ts';
import { CelFailure } from '../errors.ts';
import { childrenOf, type Expression, type ParsedExpression } from '../syntax.ts';
import { listFunctions, setFunctions } from './library/collections.ts';
import { formatFunctions } from './library/formats.ts';
import { cidrFunctions, ipFunctions } from './library/networks.ts';
import { quantityFunctions } from './library/quantities.ts';
import { regexFunctions } from './library/regex.ts';
import { stringFunctions } from './library/strings.ts';
import { timeFunctions } from './library/times.ts';
import { urlFunctions } from './library/urls.ts';
import { semverFunctions } from './library/versions.ts';
import { operators } from './operators.ts';
import { optionalFunctions } from './optionals.ts';
import { standardLibrary } from './standard.ts';
import { parseKubernetes } from './syntax.ts';

export interface KubernetesProgram {
  /** The variables that the expression reads. */
  readonly variables: ReadonlySet<string>;
  /** Throws a `CelFailure`, or an `UnsupportedError` if the outcome hangs on something that Crosscheck cannot do. */
  evaluate(variables: Readonly<Record<string, CelValue>>): CelValue;
}

/** A cluster stops a rule at a cost of a million, which Crosscheck does not count. Up to here it seldom has. */
const maxIterations = 100_000;

const builtIntoEvaluator = new Set(['_&&_', '_||_', '_?_:_', '_[_]', '@not_strictly_false']);
const typeNames = new Set('bool bytes double google int list map null_type string type uint'.split(' '));

let dialect: Dialect | undefined;

/**
 * CEL as Kubernetes 1.34 has it for validation rules, without its static type check.
 * Throws a `CelFailure` if the expression does not parse, and an `UnsupportedError` if it calls an unknown function.
 */
export function compileKubernetesCel(source: string): KubernetesProgram {
  dialect ??= new Dialect();
  return dialect.compile(source);
}

class Dialect {
  readonly #environment: Environment;
  readonly #names: ReadonlySet<string>;
  #iterations = 0;
  /** Kept aside, since `&&` and `||` report only the first of their errors. */
  #unsupported: UnsupportedError | undefined;

  constructor() {
    const functions = [
      ...stringFunctions(),
      ...timeFunctions(),
      ...operators(),
      ...optionalFunctions(),
      ...listFunctions(),
      ...setFunctions(),
      ...regexFunctions(),
      ...urlFunctions(),
      ...quantityFunctions(),
      ...ipFunctions(),
      ...cidrFunctions(),
      ...formatFunctions(),
      ...semverFunctions(),
      celFunc('@range', [CelScalar.DYN], CelScalar.DYN, (range) => this.#count(range)),
    ];
    this.#names = new Set([...standardLibrary(), ...functions].map(({ name }) => name));
    this.#environment = new Environment({
      functions: functions.map((original) => this.#watched(original)),
      parse: (source) => this.#parse(source),
    });
  }

  compile(source: string): KubernetesProgram {
    const program = this.#environment.compile(source);
    const { expr } = this.#parse(source);
    return {
      variables: new Set(this.#variablesIn(expr)),
      evaluate: (variables) => {
        this.#iterations = 0;
        this.#unsupported = undefined;
        try {
          return program.evaluate(variables);
        } catch (error) {
          throw error instanceof CelFailure ? (this.#unsupported ?? error) : error;
        }
      },
    };
  }

  #parse(source: string): ParsedExpression {
    return parseKubernetes(source, (name) => this.#names.has(name));
  }

  #variablesIn(expression: Expression): string[] {
    const { case: kind, value } = expression.exprKind;
    if (kind === 'identExpr') return typeNames.has(value.name) ? [] : [value.name];
    if (kind === 'callExpr' && !this.#names.has(value.function) && !builtIntoEvaluator.has(value.function)) {
      throw new UnsupportedError(`Crosscheck does not know the function ${value.function}()`);
    }
    return childrenOf(expression).flatMap((child) => {
      const names = this.#variablesIn(child);
      if (kind !== 'comprehensionExpr' || child === value.iterRange) return names;
      return names.filter((name) => name !== value.iterVar && name !== value.accuVar);
    });
  }

  #count(range: CelValue): CelValue {
    if (isCelList(range) || isCelMap(range)) this.#iterations += range.size;
    if (this.#iterations <= maxIterations) return range;
    throw new UnsupportedError(`the expression loops over more than ${maxIterations} items`);
  }

  #watched(original: CelFunc): CelFunc {
    const call: CelFunc['call'] = (id, target, args) => {
      const result = original.call(id, target, args);
      if (isCelError(result) && result.cause instanceof UnsupportedError) this.#unsupported ??= result.cause;
      return result;
    };
    return Object.assign(Object.create(original) as CelFunc, { call });
  }
}
