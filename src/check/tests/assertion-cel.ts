import { Environment } from '../../languages/cel/environment.ts';
import { CelFailure } from '../../languages/cel/errors.ts';
import { fromJson } from '../../languages/cel/values.ts';
import { type JsonObject, mapValues } from '../../manifests/json.ts';
import { UnsupportedError } from '../../support/errors.ts';

const environment = new Environment();

/** Why an assertion does not hold. One that cannot be evaluated does not hold either. */
export function problemWith(expression: string, variables: JsonObject): string | undefined {
  try {
    const result = environment.compile(expression).evaluate(mapValues(variables, (value) => fromJson(value)));
    if (result === true) return undefined;
    return `${expression} is ${result === false ? 'false' : 'not a boolean'}.`;
  } catch (error) {
    if (!(error instanceof CelFailure || error instanceof UnsupportedError)) throw error;
    return `${expression} cannot be evaluated: ${error.message.replace(/\.$/, '')}.`;
  }
}
