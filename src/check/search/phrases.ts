import { describeField } from '../../diagnostics/mocks/advice.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import { isObject } from '../../manifests/json.ts';
import { groupBy } from '../../support/group-by.ts';
import type { Path } from '../../support/location.ts';
import { describeOutput } from '../case/stand-ins/with-outputs.ts';
import { type Edit, MATCHES, OUTPUTS, STAND_INS } from './xrs/candidate.ts';

/** Such as `spec.ha: true`. */
export function phrasesOf(differences: readonly Edit[]): string[] {
  const listOf = ({ path }: Edit): string => (typeof path.at(-1) === 'number' ? placeOf(path.slice(0, -1)) : '');
  const byList = groupBy(differences, listOf);
  const phrases = differences.map((edit) => {
    const { path, value } = edit;
    const items = listOf(edit) === '' ? [] : (byList.get(listOf(edit)) ?? []);
    if (items.length > (path[0] === STAND_INS ? 1 : 2))
      return `${Number(items.at(-1)?.path.at(-1)) + 1} items in ${listOf(edit)}`;
    if (path[0] === OUTPUTS) return describeOutputEdit(edit);
    if (path[0] === STAND_INS && path[1] === MATCHES) return `${Number(value)} matches for the selector of ${path[2]}`;
    if (path[0] === STAND_INS && items.length > 0 && isObject(value)) return `1 item in ${listOf(edit)}`;
    if (path[0] === STAND_INS) return `${placeOf(path)} set to ${JSON.stringify(items.length > 0 ? [value] : value)}`;
    return value === undefined ? `no ${placeOf(path)}` : `${placeOf(path)}: ${JSON.stringify(value)}`;
  });
  return [...new Set(phrases)];
}

function placeOf(path: Path): string {
  const [root, key = '', ...field] = path;
  if (root === STAND_INS) return String(key);
  return root === OUTPUTS ? describeField({ key: String(key), field }) : formatFieldPath(path);
}

export function describeOutputEdit({ path: [, key = '', ...field], value }: Edit): string {
  return describeOutput({ key: String(key), field, value });
}
