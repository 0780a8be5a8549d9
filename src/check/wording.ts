import { type FieldChange, isRenamedUsage, type ResourceChange } from '../diff/change.ts';
import { groupBy } from '../support/group-by.ts';
import { counted, listed } from '../support/text.ts';
import type { Predicate } from './outcome.ts';
import type { GroupField } from './report.ts';

export function predicate(one: string, many = one): Predicate {
  return { one, many };
}

/** Such as `3 XRs lose Database "db"`. */
export function clause(count: number, { one, many }: Predicate, noun = ''): string {
  return `${noun === '' ? counted(count, '', '').trim() : counted(count, noun)} ${count === 1 ? one : many}`;
}

const VERBS = {
  delete: 'lose',
  destroy: 'delete the real resource of',
  abandon: 'abandon',
  leave: 'leave behind the old object of',
  release: 'stop managing',
  'hand-over': 'hand over',
  create: 'gain',
  compose: 'compose',
};

type Happening = keyof typeof VERBS | 'update' | 'replace' | 'reorder' | 'rename' | 'certain' | 'possible';

function happeningOf(change: ResourceChange): Happening {
  const { action, destructive, replacing, predecessor, successor, stake } = change;
  if (change.mayExist) return 'compose';
  if (isRenamedUsage(change)) return 'rename';
  if (stake === 'order') return 'reorder';
  if (predecessor && predecessor.adoption !== 'none') return predecessor.adoption;
  if (replacing) return 'replace';
  const isAdopted = successor !== undefined && successor.adoption !== 'none';
  if (action === 'delete' && !destructive) return isAdopted ? 'hand-over' : 'release';
  // Beside "adopts it unchanged", losing the old object would sound harmless.
  if (action === 'delete' && successor?.adoption === 'certain') return 'destroy';
  return action === 'abandon' && isAdopted ? 'leave' : action;
}

/** What some changes do to an XR, as the rest of a sentence about it. Those of several XRs are counted `inAll`. */
export function describeChanges(
  changes: readonly ResourceChange[],
  composite: readonly FieldChange[],
  { inAll = false } = {},
): Predicate {
  const resourcesPhrase = inAll ? totalPhrase : namesPhrase;
  const byVerb = groupBy(changes, happeningOf);
  // Within one XR, the adoption says it all.
  if (
    changes.some(({ predecessor }) => predecessor) &&
    byVerb.get('hand-over')?.every(({ successor }) => !successor?.case)
  )
    byVerb.delete('hand-over');
  const parts: [verb: string, object: string][] = [];
  for (const [adoption, verb] of [
    ['certain', 'adopt'],
    ['possible', 'seem to adopt'],
  ] as const) {
    const adopted = byVerb.get(adoption);
    if (adopted) parts.push([verb, `${resourcesPhrase(adopted)} ${adoptionPhrase(adopted)}`]);
  }
  for (const action of Object.keys(VERBS) as (keyof typeof VERBS)[]) {
    const affected = byVerb.get(action);
    const remark = action === 'delete' && affected?.every(({ stake }) => stake === 'no-data') ? ' (no data)' : '';
    if (affected) parts.push([VERBS[action], resourcesPhrase(affected) + remark]);
  }
  const replaced = byVerb.get('replace');
  if (replaced) {
    const paths = pathsPhrase(replaced.flatMap(({ replacing = [] }) => replacing));
    // After another clause, the reason would make the sentence hard to follow.
    const reason = inAll
      ? `(the provider refuses a change to ${paths})`
      : `for a change to ${paths}, which the provider refuses`;
    const why = parts.length > 0 ? '' : ` ${reason}`;
    parts.push(['need', `${resourcesPhrase(replaced)} replaced${why}`]);
  }
  const updates = byVerb.get('update');
  if (updates)
    parts.push(
      fieldsPhrase(
        updates.flatMap(({ fields }) => fields),
        resourcesPhrase(updates),
      ),
    );
  if (byVerb.has('rename')) parts.push(['keep', 'the same protection under a new Usage']);
  if (byVerb.has('reorder')) parts.push(['change', 'the order of deletion']);
  // Most of what changes on an XR follows from its resources, but not that its users lose a connection detail.
  const dropped = composite.filter(({ path, after }) => path.startsWith('connectionDetails') && after === undefined);
  const ofXr = parts.length === 0 ? composite : dropped;
  if (parts.length === 0 || ofXr.length > 0) parts.push(fieldsPhrase(ofXr, 'the XR itself'));
  const conjugated = (ending: string): string =>
    listed(
      parts.map(([verb, object]) => `${verb.replace(/^\w+/, `$&${ending}`)} ${object}`),
      5,
    );
  return { one: conjugated('s'), many: conjugated('') + (inAll ? ' between them' : '') };
}

function totalPhrase(changes: readonly ResourceChange[]): string {
  const [kind, other] = new Set(changes.map((change) => change.kind));
  return counted(changes.length, other === undefined ? `${kind} resource` : 'resource');
}

function namesPhrase(changes: readonly ResourceChange[]): string {
  return changes.length > 2
    ? counted(changes.length, 'resource')
    : listed(changes.map(({ kind, resource }) => `${kind} "${resource}"`));
}

function adoptionPhrase(changes: readonly ResourceChange[]): string {
  const paths = changes.flatMap(({ predecessor }) => predecessor?.fields.map(({ path }) => path) ?? []);
  const refused = changes.flatMap(({ replacing = [] }) => replacing);
  const change = refused.length > 0 ? `${pathsPhrase(refused)} that the provider refuses` : pathsPhrase(paths);
  return paths.length === 0 ? 'unchanged' : `with a change to ${change}`;
}

function fieldsPhrase(samples: readonly GroupField[], holder: string): [verb: string, object: string] {
  const fields = samples.flatMap((field) => [field, ...(field.variants ?? [])]);
  const isWhole = samples.every(({ moreVariants }) => !moreVariants);
  const paths = fields.map(({ path }) => path);
  const isInitial = paths.length > 0 && paths.every((path) => path.startsWith('spec.initProvider'));
  const verb =
    isWhole && fields.every(({ before }) => before === undefined)
      ? 'gain'
      : isWhole && fields.every(({ after }) => after === undefined)
        ? 'drop'
        : 'change';
  return [verb, `${pathsPhrase(paths)} on ${holder}${isInitial ? ' (used only at creation)' : ''}`];
}

function pathsPhrase(paths: readonly string[]): string {
  const distinct = [...new Set(paths)];
  return distinct.length === 1 ? distinct.join('') : counted(distinct.length, 'field');
}
