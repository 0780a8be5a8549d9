import { checkLabelValue, checkQualifiedName } from '../../../languages/formats/names.ts';
import type { Field } from './field.ts';

export function labels(field: Field): void {
  for (const key of field.keys) {
    for (const complaint of checkQualifiedName(key)) field.at(key).invalid(complaint, key);
    field.at(key).named(checkLabelValue);
  }
}

export function annotations(field: Field): void {
  for (const key of field.keys) {
    for (const complaint of checkQualifiedName(key.toLowerCase())) field.at(key).invalid(complaint, key);
  }
}

export function labelSelector(selector: Field): void {
  labels(selector.at('matchLabels'));
  for (const expression of selector.at('matchExpressions').items) {
    const [operator, values] = [expression.at('operator'), expression.at('values')];
    if (expression.at('key').required()) expression.at('key').named(checkQualifiedName);
    if (operator.required()) operator.oneOf('In', 'NotIn', 'Exists', 'DoesNotExist');
    if (operator.text.endsWith('In')) values.required("must be specified when `operator` is 'In' or 'NotIn'");
    else if (values.isSet) values.forbidden("may not be specified when `operator` is 'Exists' or 'DoesNotExist'");
  }
}

export function selects(selector: Field, target: Field): boolean {
  const wanted = selector.at('matchLabels');
  return (
    wanted.keys.every((key) => target.at(key).value === wanted.at(key).value) &&
    selector.at('matchExpressions').items.every((expression) => {
      const { value } = target.at(expression.at('key').text);
      const operator = expression.at('operator').text;
      const isListed = expression.at('values').items.some((item) => item.value === value);
      const holds = operator.endsWith('In') ? isListed : value !== undefined;
      return holds !== operator.includes('Not');
    })
  );
}
