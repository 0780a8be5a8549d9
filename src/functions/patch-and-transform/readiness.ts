import { FieldPathError, findField, parseFieldPath } from '../../manifests/fieldpath.ts';
import type { JsonObject } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import { attempt, Crash } from '../fault.ts';
import { observedCondition } from '../observed-condition.ts';
import type { ReadinessCheckSpec } from './input.ts';
import { invalid, type Problem, refuse, required, under } from './problem.ts';
import type { WholeNumbers } from './values.ts';

const fieldCheckTypes = ['NonEmpty', 'MatchString', 'MatchInteger', 'MatchTrue', 'MatchFalse'];

export function checkReadinessCheck(check: ReadinessCheckSpec): Problem | undefined {
  const { type = '' } = check;
  if (type === 'None') return undefined;
  if (type === 'MatchCondition') return under(['matchCondition'], checkMatchCondition(check));
  if (!fieldCheckTypes.includes(type)) return invalid(['type'], type, 'unknown readiness check type');
  if (type === 'MatchString' && check.matchString === undefined) {
    return required(['matchString'], 'cannot be nil for type MatchString');
  }
  if (type === 'MatchInteger' && check.matchInteger === undefined) {
    return required(['matchInteger'], 'cannot be nil for type MatchInteger');
  }
  return check.fieldPath === undefined ? required(['fieldPath'], 'cannot be empty') : undefined;
}

function checkMatchCondition({ matchCondition }: ReadinessCheckSpec): Problem | undefined {
  const empty = matchCondition && (['type', 'status'] as const).find((field) => !matchCondition[field]);
  return empty && required([empty], 'cannot be empty for type MatchCondition');
}

/** Whether an observed resource passes all the checks of the template at `at`. With none, it must be `Ready`. */
export function isReady(
  resource: JsonObject,
  checks: readonly ReadinessCheckSpec[],
  at: Path,
  wholeNumbers: WholeNumbers,
): boolean {
  if (checks.length === 0) return observedCondition(resource, 'Ready').status === 'True';
  return checks.every((check, index) => {
    const checkAt = [...at, 'readinessChecks', index];
    return attempt(checkAt, `cannot run readiness check at index ${index}`, () => {
      attempt(checkAt, 'invalid', () => refuse(checkReadinessCheck(check), checkAt));
      return passes(resource, check, checkAt, wholeNumbers);
    });
  });
}

function passes(resource: JsonObject, check: ReadinessCheckSpec, at: Path, wholeNumbers: WholeNumbers): boolean {
  if (check.type === 'None') return true;
  if (check.type !== 'MatchCondition') return fieldPasses(resource, check, wholeNumbers);
  if (check.matchCondition === undefined) {
    throw new Crash('a MatchCondition readiness check has no `matchCondition`; give its type and status', at);
  }
  const { type = '', status } = check.matchCondition;
  return observedCondition(resource, type).status === status;
}

function fieldPasses(resource: JsonObject, check: ReadinessCheckSpec, wholeNumbers: WholeNumbers): boolean {
  const { type, fieldPath = '' } = check;
  const value = findField(resource, parseFieldPath(fieldPath));
  if (value === undefined || type === 'NonEmpty') return value !== undefined;
  const notA = (what: string): Error => new FieldPathError(`${fieldPath}: not a ${what}`);
  if (type === 'MatchString') {
    if (typeof value !== 'string') throw notA('string');
    return value === check.matchString;
  }
  if (type === 'MatchInteger') {
    if (wholeNumbers !== 'int64' || !Number.isInteger(value)) throw notA('(int64) number');
    return value === check.matchInteger;
  }
  if (typeof value !== 'boolean') throw notA('bool');
  return value === (type === 'MatchTrue');
}
