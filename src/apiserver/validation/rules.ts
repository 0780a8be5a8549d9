import type { CelValue } from '@bufbuild/cel';
import { CelFailure } from '../../languages/cel/errors.ts';
import { compileKubernetesCel, type KubernetesProgram } from '../../languages/cel/kubernetes/dialect.ts';
import { optional } from '../../languages/cel/kubernetes/optionals.ts';
import { isList, isObject, type Json, type JsonObject } from '../../manifests/json.ts';
import { messageOf, UnsupportedError } from '../../support/errors.ts';
import type { Path } from '../../support/location.ts';
import { type Complaint, type Findings, fieldError, fieldText, invalid } from '../field-error.ts';
import { fieldSchema, mapValueSchema, type Rule, type Schema } from '../schema.ts';
import type { Revision } from './revision.ts';
import { optionalOldValue, ruleValue, unescapeName } from './rule-values.ts';

/** Evaluates the `x-kubernetes-validations` of a schema. */
export function validateRules(object: JsonObject, schema: Schema, revision: Revision | undefined): Findings {
  const walker = new RuleWalker(schema);
  walker.visit({ value: object, schema, path: [], revision, nearest: revision });
  return walker.findings;
}

interface Place {
  readonly value: Json;
  readonly schema: Schema;
  readonly path: Path;
  readonly revision: Revision | undefined;
  /** The revision of this value or, if it has none, of the closest one around it. */
  readonly nearest: Revision | undefined;
}

type Variables = Readonly<Record<string, CelValue>>;

const maxMessageBytes = 5 * 1024;

class RuleWalker {
  readonly findings: Findings = { errors: [], unsupported: [] };
  readonly #root: Schema;

  constructor(root: Schema) {
    this.#root = root;
  }

  visit(place: Place): void {
    const { value, schema, path, revision, nearest } = place;
    if (value === null) return;
    for (const rule of schema.rules) this.#apply(rule, place);
    const below = (step: string | number, part: Json, partSchema: Schema, own: Revision | undefined): void =>
      this.visit({ value: part, schema: partSchema, path: [...path, step], revision: own, nearest: own ?? nearest });
    if (isList(value) && schema.items?.hasRules) {
      for (const [index, item] of value.entries()) below(index, item, schema.items, revision?.item(item));
    } else if (isObject(value)) {
      for (const name in value) {
        const child = fieldSchema(schema, name);
        if (child?.hasRules) below(name, value[name] as Json, child, revision?.field(name));
      }
    }
  }

  #apply(rule: Rule, place: Place): void {
    const { path, schema } = place;
    try {
      const complaint = judge(rule, place);
      if (complaint === undefined) return;
      const where = [...path, ...stepsOf(rule.fieldPath)];
      this.findings.errors.push(fieldError(where, complaint, fieldText(where, this.#root)));
    } catch (error) {
      const field = fieldText(path, this.#root);
      const reason = whyUndecided(error, rule, schema);
      if (reason === undefined) this.findings.errors.push(fieldError(path, runtimeFailure(error, rule, schema), field));
      else
        this.findings.unsupported.push({ field, path, message: `cannot evaluate \`${rule.rule.trim()}\`: ${reason}` });
    }
  }
}

/** Throws if the rule gives no answer. */
function judge(rule: Rule, { value, schema, path, revision, nearest }: Place): Complaint | undefined {
  if (rule.rule.trim() === '') return undefined;
  const program = compiled(rule);
  const isTransition = program.variables.has('oldSelf');
  const old = revision?.old ?? undefined;
  if (isTransition ? old === undefined && !rule.optionalOldSelf : nearest?.isSettled) return undefined;

  const isResource = path.length === 0 || schema.embeddedResource;
  const self = ruleValue(value, schema, isResource);
  const hasOld = isTransition && old !== undefined;
  const variables: Variables = hasOld ? { self, oldSelf: ruleValue(old, schema, isResource) } : { self };
  const verdict = program.evaluate(
    rule.optionalOldSelf ? { self, oldSelf: optional(hasOld ? optionalOldValue(old, schema) : undefined) } : variables,
  );
  if (typeof verdict !== 'boolean')
    throw new UnsupportedError('a cluster would refuse the schema: it gives no boolean');
  if (verdict || (!isTransition && nearest?.isUnchanged)) return undefined;

  const detail = computedMessage(rule, variables) ?? (rule.message.trim() || `failed rule: ${rule.rule.trim()}`);
  if (rule.reason === 'FieldValueForbidden' || rule.reason === 'FieldValueRequired')
    return { type: rule.reason, detail };
  if (rule.reason === 'FieldValueDuplicate') return { type: rule.reason, value: schema.type ?? '' };
  return invalid(schema.type ?? '', detail);
}

const programs = new WeakMap<Rule, KubernetesProgram>();

function compiled(rule: Rule): KubernetesProgram {
  let program = programs.get(rule);
  if (program === undefined) {
    program = compileKubernetesCel(rule.rule);
    const unknown = [...program.variables].find((name) => name !== 'self' && name !== 'oldSelf');
    if (unknown !== undefined) throw new UnsupportedError(`Crosscheck does not know the name ${unknown}`);
    programs.set(rule, program);
  }
  return program;
}

/** An expression that fails, or gives anything but one line of text, leaves the plain message. */
function computedMessage({ messageExpression }: Rule, variables: Variables): string | undefined {
  if (messageExpression === '') return undefined;
  try {
    const result = compileKubernetesCel(messageExpression).evaluate(variables);
    const message = typeof result === 'string' ? result.trim() : '';
    return /^[^\n]+$/.test(message) && Buffer.byteLength(message) <= maxMessageBytes ? message : undefined;
  } catch (error) {
    if (error instanceof CelFailure || error instanceof UnsupportedError) return undefined;
    throw error;
  }
}

/** A cluster checks types before it accepts a rule, so only a dynamic value can be of the wrong one at run time. */
function whyUndecided(error: unknown, rule: Rule, schema: Schema): string | undefined {
  if (error instanceof UnsupportedError || (error instanceof CelFailure && error.stage !== 'evaluation')) {
    return error.message;
  }
  if (messageOf(error) !== 'no such overload' || rule.optionalOldSelf) return undefined;
  const words = new Set(rule.rule.match(/\w+/g)?.map(unescapeName));
  if (words.has('dyn') || reachesDynamicValue(schema, words)) return undefined;
  return 'it gives a function or operator a value of a type that Crosscheck does not know it to take';
}

function reachesDynamicValue(schema: Schema, fieldNames: ReadonlySet<string>): boolean {
  const elements = [schema.items, mapValueSchema(schema)].filter((element) => element !== undefined);
  const fields = [...fieldNames].flatMap((name) => schema.properties.get(name) ?? []);
  return (
    schema.intOrString ||
    elements.some((element) => element.nullable) ||
    [...elements, ...fields].some((part) => reachesDynamicValue(part, fieldNames))
  );
}

function runtimeFailure(error: unknown, rule: Rule, schema: Schema): Complaint {
  const [cause, name] = [messageOf(error), rule.message.trim() || rule.rule.trim()];
  const detail =
    cause === 'no such overload'
      ? `'${cause}': call arguments did not match a supported operator, function or macro signature for rule: ${name}`
      : `${cause} evaluating rule: ${name}`;
  return invalid(schema.type ?? '', detail);
}

/** Reads a path such as `.tags['a.b']`. */
export function stepsOf(fieldPath: string): string[] {
  return [...fieldPath.matchAll(/\.([^.[\]]+)|\['((?:[^'\\]|\\.)*)'\]/g)].map(
    ([, name, quoted = '']) => name ?? quoted.replace(/\\(.)/g, '$1'),
  );
}
