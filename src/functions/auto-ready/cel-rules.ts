import { Environment } from '../../languages/cel/environment.ts';
import { CelFailure } from '../../languages/cel/errors.ts';
import { boolType, dynType } from '../../languages/cel/types.ts';
import { fromJson } from '../../languages/cel/values.ts';
import { type JsonObject, objectAt, stringAt } from '../../manifests/json.ts';
import { Fatal } from '../fatal.ts';
import type { FunctionHost } from '../function.ts';
import type { Origin } from '../origin.ts';
import type { Ready } from '../protocol.ts';
import type { Input } from './input.ts';

/** What the rule for an object's kind says, if there is one. After a warning, the ordinary checks decide. */
export type RuleJudge = (object: JsonObject) => { readonly ready?: Ready; readonly warning?: string };

interface Rule {
  readonly expression: string;
  readonly origin: Origin;
}

let environment: Environment | undefined;

export function ruleJudge(input: Input, context: JsonObject | undefined, host: FunctionHost): RuleJudge {
  const rules = rulesOf(input, context);
  return (object) => {
    const rule = rules.get(ruleKeyOf(object));
    if (!rule) return {};
    const outcome = evaluate(rule.expression, object);
    if (typeof outcome === 'string') return { warning: outcome };
    host.note({ kind: 'condition', ...rule, holds: outcome });
    return { ready: outcome ? 'READY_TRUE' : 'READY_FALSE' };
  };
}

/** The group keeps its dots, although upstream's README says that they become underscores. */
function ruleKeyOf(object: JsonObject): string {
  const apiVersion = stringAt(object, 'apiVersion');
  const groupAndVersion = apiVersion.includes('/') ? apiVersion.replace('/', '_') : `_${apiVersion}`;
  return `${groupAndVersion}_${stringAt(object, 'kind')}`;
}

function rulesOf(input: Input, context: JsonObject | undefined): Map<string, Rule> {
  const { celHealthCheckCustomization: inline = {}, celHealthCheckCustomizationFrom: from } = input;
  const origin = { path: ['celHealthCheckCustomizationFrom'] };
  const shared = from === undefined ? {} : contextObjectAt(context, from);
  if (shared === undefined && Object.keys(inline).length > 0) {
    const message = `function-auto-ready crashes when it has inline rules and the context has no object at ${from}`;
    throw new Fatal(message, origin);
  }

  const rules = new Map<string, Rule>();
  for (const [key, expression] of Object.entries(shared ?? {})) {
    if (typeof expression === 'string') rules.set(key, { expression, origin });
  }
  for (const [key, expression] of Object.entries(inline)) {
    rules.set(key, { expression, origin: { path: ['celHealthCheckCustomization', key] } });
  }
  return rules;
}

/** A looser reading than that of a field path: every segment is a key, with or without brackets. */
function contextObjectAt(context: JsonObject | undefined, path: string): JsonObject | undefined {
  const keys = Array.from(path.matchAll(/\[([^[\]]+)]|[^.[\]]+/g), ([plain, bracketed]) => bracketed ?? plain);
  return keys.length > 0 ? objectAt(context, ...keys) : undefined;
}

/** The verdict, or the warning for a rule that fails. */
function evaluate(expression: string, object: JsonObject): boolean | string {
  environment ??= new Environment({ variables: { object: dynType } });
  try {
    const program = environment.compile(expression);
    if (program.type.name !== boolType.name) return 'celQuery does not return a bool type';
    return program.evaluate({ object: fromJson(object) }) === true;
  } catch (error) {
    if (!(error instanceof CelFailure)) throw error;
    const failure = error.stage === 'evaluation' ? 'failed to eval the program' : 'failed to compile query';
    return `${failure}: ${error.message}`;
  }
}
