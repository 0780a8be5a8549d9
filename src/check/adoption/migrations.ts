// Writes the moves between XRs into the outcomes, so that a removed XR and its successor read as one change.
import type { ResourceChange } from '../../diff/change.ts';
import { groupBy } from '../../support/group-by.ts';
import { listed } from '../../support/text.ts';
import { digestOf } from '../digests.ts';
import { type CaseOutcome, type Concern, type Predicate, type SignedChange, signedChangesOf } from '../outcome.ts';
import type { Group } from '../report.ts';
import { clause, describeChanges, predicate } from '../wording.ts';
import type { Move } from './across-xrs.ts';
import { asFormer, asNewcomer, isLoss } from './takeovers.ts';

export interface Migrated {
  /** For the cases of the report. */
  readonly reported: readonly CaseOutcome[];
  /** For its groups: without the changes that a migration shows. */
  readonly grouped: readonly CaseOutcome[];
  /** The ids of the removed and new XRs of which a migration says all. */
  readonly told: ReadonlySet<string>;
}

export function withMoves(outcomes: readonly CaseOutcome[], moves: readonly Move[]): Migrated {
  const [leaving, arriving] = [groupBy(moves, ({ from }) => from), groupBy(moves, ({ to }) => to.id)];
  const reported = outcomes.map((outcome) =>
    annotated(outcome, leaving.get(outcome.report.id), arriving.get(outcome.report.id)),
  );
  const byId = new Map(reported.map((outcome) => [outcome.report.id, outcome]));
  const isRemoved = (id: string): boolean => byId.get(id)?.concerns.some(({ reason }) => reason === 'removed') === true;
  const isNew = (id: string): boolean => byId.get(id)?.report.status === 'added' || isRemoved(id);
  const migrations = moves.filter(({ from }) => isRemoved(from));
  const shown = new Set<ResourceChange>();

  const concerns = new Map(
    [...groupBy(migrations, ({ from }) => from)].map(([id, own]) => {
      const gained = [...new Set(own.map(({ to }) => to.id))].flatMap((taker) =>
        signedOf(byId.get(taker)).filter(({ change }) =>
          change.predecessor ? (change.predecessor.case ?? taker) === id : isNew(taker) && change.action === 'create',
        ),
      );
      for (const { change } of gained) shown.add(change);
      return [id, concernsOf(byId.get(id), own, gained)];
    }),
  );
  const grouped = reported.map((outcome) => {
    const migration = concerns.get(outcome.report.id);
    if (migration === undefined && !arriving.has(outcome.report.id)) return outcome;
    const kept = withChanges(
      outcome,
      signedChangesOf(outcome).filter(({ change }) => !shown.has(change)),
    );
    return migration
      ? { ...kept, concerns: [...kept.concerns.filter(({ reason }) => reason !== 'removed'), ...migration] }
      : kept;
  });
  const told = migrations.flatMap(({ from, to }) => [from, to.id]);
  const isPlain = (id: string): boolean => ['added', 'removed'].includes(byId.get(id)?.report.status ?? '');
  return { reported, grouped, told: new Set(told.filter(isPlain)) };
}

const signedOf = (outcome: CaseOutcome | undefined): SignedChange[] => (outcome ? signedChangesOf(outcome) : []);

/** A removed XR's losses come last, and have no signatures: its concern stands for them. */
function annotated(outcome: CaseOutcome, leaving: readonly Move[] = [], arriving: readonly Move[] = []): CaseOutcome {
  if (leaving.length + arriving.length === 0) return outcome;
  const departures = new Map(leaving.map((move) => [move.ofNewcomer.predecessor.resource, move]));
  const arrivals = new Map(arriving.map((move) => [move.ofFormer.successor.resource, move]));
  const signed = signedChangesOf(outcome).map((each) => {
    const { action, resource } = each.change;
    const move = action === 'update' ? undefined : (action === 'create' ? arrivals : departures).get(resource);
    return move === undefined ? each : action === 'create' ? asNewcomer(each, move, false) : asFormer(each, move);
  });
  const unsigned = outcome.report.changes
    .slice(signed.length)
    .map((change) => ({ ...change, ...departures.get(change.resource)?.ofFormer }));
  return withChanges(outcome, signed, unsigned);
}

function withChanges(
  outcome: CaseOutcome,
  signed: readonly SignedChange[],
  unsigned: readonly ResourceChange[] = [],
): CaseOutcome {
  return {
    ...outcome,
    report: { ...outcome.report, changes: [...signed.map(({ change }) => change), ...unsigned] },
    signatures: signed.map(({ signature }) => signature),
  };
}

function concernsOf(
  giver: CaseOutcome | undefined,
  moves: readonly Move[],
  gained: readonly SignedChange[],
): Concern[] {
  const lost = giver?.report.changes.filter(isLoss) ?? [];
  const all = [...withoutWrappers(lost), ...withoutWrappers(gained.map(({ change }) => change))];
  // An object that only lets go of what is adopted needs no line of its own.
  const changes = all.filter(({ successor, destructive }) => destructive || (successor?.adoption ?? 'none') === 'none');
  const isFaithful =
    changes.every(isUnchanged) && !moves.some(({ hasSecrets, isProtected }) => hasSecrets || isProtected);
  const removal = giver?.concerns.find(({ reason }) => reason === 'removed');
  const digest = digestOf(
    removal?.digest ?? '',
    ...moves.map(({ to }) => to.id),
    ...gained.map(({ signature }) => signature.exact),
  );
  const guarded = gained.filter(({ signature }) => signature.isProtected).map(({ change }) => change);
  const migration: Concern = {
    reason: 'migration',
    predicate: describeMigration(moves, changes, isFaithful),
    digest,
    changes: isFaithful ? [] : changes,
    variety: isFaithful ? '' : digestOf(...gained.map(({ signature }) => signature.loose)),
  };
  if (guarded.length === 0) return [migration];
  const touches = predicate(
    'moves to an XR that changes what is protected',
    'move to XRs that change what is protected',
  );
  return [migration, { ...migration, reason: 'protected', predicate: touches, changes: guarded }];
}

const isUnchanged = ({ predecessor }: ResourceChange): boolean =>
  predecessor?.adoption === 'certain' && predecessor.fields.length === 0;

/** A nested XR is no more than its resources, which are listed too. */
function withoutWrappers(changes: readonly ResourceChange[]): ResourceChange[] {
  const owners = new Set(changes.map(({ resource }) => resource.slice(0, Math.max(resource.lastIndexOf('/'), 0))));
  return changes.filter(({ resource }) => !owners.has(resource));
}

function describeMigration(moves: readonly Move[], changes: readonly ResourceChange[], isFaithful: boolean): Predicate {
  const targets = [...new Set(moves.map(({ from, to }) => (from === to.id ? 'a new XRD' : to.id)))];
  const gained = changes.filter(({ action }) => action === 'create');
  const lost = changes.filter(isLoss);
  const adopts = gained.some(({ predecessor }) => (predecessor?.adoption ?? 'none') !== 'none');
  const secrets = moves.some(({ hasSecrets }) => hasSecrets) ? ['secret values are not compared'] : [];
  const sentence = (number: keyof Predicate, start: string, old: keyof Predicate): string =>
    [
      `${start} ${adopts ? describeChanges(gained, [])[number] : `adopt${number === 'one' ? 's' : ''} nothing`}${isFaithful ? ': a faithful migration' : ''}`,
      ...(lost.length > 0 ? [`the old ${old === 'one' ? 'XR' : 'XRs'} ${describeChanges(lost, [])[old]}`] : []),
      ...(moves.some(({ losesProtection }) => losesProtection) ? ['protection from deletion is lost'] : []),
      ...secrets,
    ].join('; ');
  const subject = targets[0] === 'a new XRD' ? 'where it' : 'which';
  return {
    one: sentence(targets.length > 1 ? 'many' : 'one', `moves to ${listed(targets)}, ${subject}`, 'one'),
    many: sentence('many', 'move to new XRs, which', 'many'),
  };
}

/** For the summary. */
export function describeMigrations(groups: readonly Group[]): string | undefined {
  const migrations = groups.filter(({ reason }) => reason === 'migration');
  if (migrations.length <= 1) return migrations[0]?.summary.slice(0, -1);
  const count = (some: readonly Group[]): number => some.reduce((sum, { cases }) => sum + cases.length, 0);
  const faithful = count(migrations.filter(({ changes }) => changes.length === 0));
  const moved = clause(count(migrations), predicate('moves to a new XR', 'move to new XRs'), 'XR');
  return faithful === count(migrations)
    ? `${moved}, which adopt their resources unchanged`
    : `${moved}, ${faithful === 0 ? 'none' : faithful} of them faithfully`;
}
