import { CelFailure } from '../../languages/cel/errors.ts';
import { type CheckedExpression, checkKubernetesCel } from '../../languages/cel/kubernetes/checker.ts';
import { optionalOf } from '../../languages/cel/kubernetes/signatures.ts';
import { formatType, isDynamic, type Type } from '../../languages/cel/types.ts';
import { listAt, valueAt } from '../../manifests/json.ts';
import { UnsupportedError } from '../../support/errors.ts';
import { didYouMean } from '../../support/near-miss.ts';
import { fieldSchema, type Rule, readSchema, type Schema } from '../schema.ts';
import { stepsOf } from '../validation/rules.ts';
import { type Flaw, flaw, under } from './flaw.ts';
import { lineageOf, type SchemaNode } from './nodes.ts';
import { leastCost, mostOccurrences } from './rule-cost.ts';
import { ruleType } from './rule-types.ts';

const RULES = 'x-kubernetes-validations';
const REASONS = ['FieldValueInvalid', 'FieldValueForbidden', 'FieldValueRequired', 'FieldValueDuplicate'];
const MAX_COST = 10_000_000;

/** What the server finds when it compiles the CEL rules of one node. */
export function ruleFlaws(node: SchemaNode): Flaw[] {
  const schema = readSchema(node.json);
  if (schema.rules.length === 0) return [];
  const self = ruleType(schema, 'self', node.parent === undefined || schema.embeddedResource);
  if (self === undefined) return [flaw([RULES], 'a rule cannot read a value that has no type', 'Give it a type.')];
  return schema.rules.flatMap((rule, index) => {
    const setsOptionalOldSelf = valueAt(listAt(node.json, RULES)[index], 'optionalOldSelf') !== undefined;
    const flaws = [...wordingFlaws(rule, schema), ...expressionFlaws(rule, node, self, setsOptionalOldSelf)];
    return under([RULES, index], flaws);
  });
}

function* wordingFlaws({ rule, message, reason, fieldPath }: Rule, schema: Schema): Iterable<Flaw> {
  const breaksLines = (text: string): boolean => /[\n\r]/.test(text.trim());
  if (rule.trim() === '') yield flaw([], 'it has no rule', 'Write a CEL expression under "rule".');
  else if (breaksLines(message)) yield flaw(['message'], 'it has a line break', 'Write it on one line.');
  else if (message.trim() === '' && (message !== '' || breaksLines(rule)))
    yield flaw(['message'], 'it must not be blank, nor absent from a rule of several lines', 'Write a message.');
  if (reason !== '' && !REASONS.includes(reason))
    yield flaw(['reason'], `"${reason}" is unknown`, `Use one of ${REASONS.join(', ')}.`);
  if (fieldPath !== '' && !leadsToField(fieldPath, schema))
    yield flaw(['fieldPath'], `"${fieldPath}" is no field`, 'Write a path from here, such as ".size", with no index.');
}

function leadsToField(fieldPath: string, schema: Schema): boolean {
  return (
    /^(\.[^.[\]]+|\['([^'\\]|\\.)*'\])+$/.test(fieldPath) &&
    stepsOf(fieldPath).reduce<Schema | undefined>((at, step) => at && fieldSchema(at, step), schema) !== undefined
  );
}

function* expressionFlaws(rule: Rule, node: SchemaNode, self: Type, setsOptionalOldSelf: boolean): Iterable<Flaw> {
  const variables = { self, oldSelf: rule.optionalOldSelf ? optionalOf(self) : self };
  for (const [field, wanted] of [
    ['rule', 'bool'],
    ['messageExpression', 'string'],
  ] as const) {
    if (rule[field].trim() === '') continue;
    try {
      const checked = checkKubernetesCel(rule[field], variables);
      if (!isDynamic(checked.type) && checked.type.name !== wanted)
        yield flaw([field], `it gives ${formatType(checked.type)}`, `Make it give a ${wanted}.`);
      if (field === 'rule') yield* transitionFlaws(checked, node, setsOptionalOldSelf);
      if (leastCost(checked.expression, node) * (field === 'rule' ? mostOccurrences(node) : 1) > MAX_COST) {
        yield flaw(
          [field],
          'its estimated cost is over the limit',
          'Set maxItems, maxProperties and maxLength on the lists, maps and strings that it reads or is within. ' +
            'The results of string(), format() and orValue() count as endless, and so does "namespace" unless it is written "__namespace__".',
        );
      }
    } catch (error) {
      if (error instanceof CelFailure) yield compileFlaw(field, error, self);
      else if (!(error instanceof UnsupportedError)) throw error;
    }
  }
}

function* transitionFlaws({ variables }: CheckedExpression, node: SchemaNode, setsOptional: boolean): Iterable<Flaw> {
  if (!variables.has('oldSelf')) {
    if (setsOptional) yield flaw(['optionalOldSelf'], 'the rule does not read oldSelf', 'Remove it.');
  } else if (lineageOf(node).some(isUnpairedItem)) {
    yield flaw(
      ['rule'],
      'oldSelf is unknown within a list whose items have no keys',
      'Move the rule up to the list, or give the list "x-kubernetes-list-type: map" and keys.',
    );
  }
}

function isUnpairedItem({ keyword, parent }: SchemaNode): boolean {
  return keyword === 'items' && parent?.json['x-kubernetes-list-type'] !== 'map';
}

function compileFlaw(field: string, { message }: CelFailure, self: Type): Flaw {
  const [mistake = ''] = message.replace(/^ERROR: <input>:-?\d+:\d+: /, '').split('\n');
  const unknown = /^undefined field '(.*)'/.exec(mistake)?.[1];
  const fix =
    unknown === undefined
      ? 'Mend the expression. "self" is the value that the rule stands on, with the types of its schema.'
      : `Read only fields that the schema declares with a type.${didYouMean(unknown, fieldNamesIn(self))}`;
  return flaw([field], `it does not compile: ${mistake}`, fix);
}

function fieldNamesIn({ fields = {}, parameters }: Type): string[] {
  return [...Object.keys(fields), ...[...Object.values(fields), ...parameters].flatMap(fieldNamesIn)];
}
