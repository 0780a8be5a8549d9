import type { FieldChange, ResourceChange } from '../diff/change.ts';
import { groupBy } from '../support/group-by.ts';
import { counted, listed } from '../support/text.ts';
import type { Predicate } from './outcome.ts';

export function predicate(one: string, many = one): Predicate {
  return { one, many };
}

/** Such as `3 XRs lose Database "db"`. */
export function clause(count: number, { one, many }: Predicate, noun = ''): string {
  return `${noun === '' ? counted(count, '', '').trim() : counted(count, noun)} ${count === 1 ? one : many}`;
}

const VERBS = { delete: 'lose', abandon: 'abandon', release: 'stop managing', create: 'gain' };

/** What some changes do to an XR, as the rest of a sentence about it. */
export function describeChanges(changes: readonly ResourceChange[], composite: readonly FieldChange[]): Predicate {
  const byVerb = groupBy(changes, ({ action, destructive, replacing }) =>
    replacing ? 'replace' : action === 'delete' && !destructive ? 'release' : action,
  );
  const parts: [verb: string, object: string][] = [];
  for (const action of ['delete', 'abandon', 'release', 'create'] as const) {
    const affected = byVerb.get(action);
    if (affected) parts.push([VERBS[action], resourcesPhrase(affected)]);
  }
  const replaced = byVerb.get('replace');
  if (replaced) {
    const paths = pathsPhrase(replaced.flatMap(({ replacing = [] }) => replacing));
    parts.push(['need', `${resourcesPhrase(replaced)} replaced for a change to ${paths}, which the provider refuses`]);
  }
  const updates = byVerb.get('update');
  if (updates)
    parts.push(
      fieldsPhrase(
        updates.flatMap(({ fields }) => fields),
        resourcesPhrase(updates),
      ),
    );
  if (parts.length === 0) parts.push(fieldsPhrase(composite, 'the XR itself'));
  const conjugated = (ending: string): string =>
    listed(
      parts.map(([verb, object]) => `${verb.replace(/^\w+/, `$&${ending}`)} ${object}`),
      5,
    );
  return { one: conjugated('s'), many: conjugated('') };
}

function resourcesPhrase(changes: readonly ResourceChange[]): string {
  return changes.length > 2
    ? counted(changes.length, 'resource')
    : listed(changes.map(({ kind, resource }) => `${kind} "${resource}"`));
}

function fieldsPhrase(fields: readonly FieldChange[], holder: string): [verb: string, object: string] {
  const paths = fields.map(({ path }) => path);
  const isInitial = paths.length > 0 && paths.every((path) => path.startsWith('spec.initProvider'));
  const verb = fields.every(({ before }) => before === undefined)
    ? 'gain'
    : fields.every(({ after }) => after === undefined)
      ? 'drop'
      : 'change';
  return [verb, `${pathsPhrase(paths)} on ${holder}${isInitial ? ' (used only at creation)' : ''}`];
}

function pathsPhrase(paths: readonly string[]): string {
  const distinct = [...new Set(paths)];
  return distinct.length === 1 ? distinct.join('') : counted(distinct.length, 'field');
}
