import type { ResourceChange } from '../../diff/change.ts';
import { groupBy } from '../../support/group-by.ts';
import { counted, listed } from '../../support/text.ts';
import { describeMigrations } from '../adoption/migrations.ts';
import type { Predicate } from '../outcome.ts';
import type { CaseReport, CheckReport, Group } from '../report.ts';
import { clause, describeChanges, predicate } from '../wording.ts';
import { isUneven } from './samples.ts';
import { verdictOf } from './verdict.ts';

/** With more kinds of change than this, the sentence only counts them. */
const KINDS_SPELLED_OUT = 2;

/** One sentence that accounts for every case once, such as `Of 400 XRs, 391 gain … and 9 are unchanged.` */
export function summarise({
  cases: all,
  groups,
  diagnostics,
  hasBase,
}: Omit<CheckReport, 'summary' | 'verdict'>): string {
  const cases = all.filter(({ generated }) => !generated);
  const unknown = new Set(groups.flatMap(({ reason, cases: ids }) => (reason === 'unknown-effect' ? ids : [])));
  // A change that no case read may be to the very code that could not be run.
  const isAllRead = !groups.some(({ reason }) => reason === 'unread');
  const isOutOfReach = ({ id, status, preexisting }: CaseReport): boolean =>
    isAllRead && status === 'unchecked' && preexisting === true && !unknown.has(id);
  const fates = groupBy(cases, (report) => (isOutOfReach(report) ? FATES.untouched : fateOf(report, hasBase)));
  const clauses = [...fates]
    .flatMap(([fate, reports]) =>
      'many' in fate ? [{ fate, count: reports.length }] : spelledOut(reports, groups, fate),
    )
    .sort((left, right) => right.count - left.count);
  const [only] = clauses;
  const ofCases =
    clauses.length === 1 && only
      ? clause(only.count, only.fate, 'XR')
      : `Of ${counted(cases.length, 'XR')}, ${listed(
          // A comma keeps the last "and" apart from an "and" or a comma within the clause before it.
          clauses.map(
            ({ count, fate }, index) =>
              clause(count, fate) + (index === clauses.length - 2 && / and |, /.test(fate.many) ? ',' : ''),
          ),
          clauses.length,
        )}`;

  const errors = diagnostics.filter(({ severity, preexisting }) => severity === 'error' && !preexisting).length;
  const unread = groups.filter(({ reason }) => reason === 'unread').length;
  const unedited = groups.some(({ reason }) => reason === 'existing-xr');
  const removedXrds = groups.filter((group) => group.reason === 'removed' && group.cases.length === 0).length;
  const unchanged = new Set(cases.filter(({ status }) => status === 'unchanged').map(({ id }) => id));
  const looksKnown = new Set([...unchanged, ...cases.flatMap(({ id, status }) => (status === 'changed' ? id : []))]);
  const rest = [
    errors > 0 && `the files have ${counted(errors, 'error')}`,
    unedited && 'XRs that lack the edit made to these, or whose pause ends, fail or lose resources',
    removedXrds > 0 &&
      `removing ${counted(removedXrds, 'XRD')} deletes all XRs of ${removedXrds > 1 ? 'their kinds' : 'its kind'}`,
    groups.some(
      ({ reason, cases: ids }) =>
        reason === 'unknown-effect' && (ids.length === 0 || ids.some((id) => looksKnown.has(id))),
    ) && 'some effects are unknown',
    unread > 0 && `no case reaches ${counted(unread, 'change')}`,
    groups.some(({ reason }) => reason === 'rules') && "the check's own rules change",
  ].filter((part) => part !== false);
  const showsNothing = hasBase && all.length === 0 && groups.length === 0;
  const ofReal =
    [describeMigrations(groups), cases.length > 0 && ofCases].filter(Boolean).join('; ').replace('; Of ', '; of ') ||
    (showsNothing ? 'No generated XR changes, and there is no example' : 'There is no example XR');
  const ofGenerated = describeGenerated(all, groups);
  const isLead =
    groups.some(({ reason }) => reason === 'generated') &&
    unchanged.size === cases.length &&
    !describeMigrations(groups);
  const parts = isLead
    ? [ofGenerated, cases.length > 0 && lowered(ofReal)]
    : [ofReal, ofGenerated && lowered(ofGenerated)];
  const sentence = `${[...parts, ...rest].filter(Boolean).join('; ')}.`;
  const isGapLetPass =
    fates.has(FATES.unchecked) && unknown.size > 0 && verdictOf({ cases: all, groups, diagnostics }) === 'passed';
  // After "Passed", a gap needs its reason.
  return isGapLetPass ? `The policy accepts that the check is incomplete: ${lowered(sentence)}` : sentence;
}

const lowered = (sentence: string): string =>
  sentence.replace(/^[A-Z]\b|^[A-Z](?=[a-z])/, (first) => first.toLowerCase());

/** Only the harmful ones, if there are such. */
function describeGenerated(cases: readonly CaseReport[], groups: readonly Group[]): string | undefined {
  const harmful = groups.filter(({ reason }) => reason === 'generated');
  const generated = cases.filter((report) => report.generated);
  if (harmful.length > 1) return `${counted(harmful.length, 'XR')} that could exist would fail or lose something`;
  if (harmful.length === 1) return harmful[0]?.summary.slice(0, -1);
  if (generated.length === 0) return undefined;
  const isNew = generated.every(({ status }) => status === 'added');
  return clause(
    generated.length,
    isNew ? FATES.renders : predicate('shows more changes', 'show more changes'),
    'generated XR',
  );
}

/** For cases that are described by their groups of these `reasons`, or as `otherwise` where that would be too long. */
interface Detailed {
  readonly reasons: readonly Group['reason'][];
  readonly otherwise: Predicate;
}

const FATES = {
  unchanged: predicate('is unchanged', 'are unchanged'),
  added: predicate('is new', 'are new'),
  renders: predicate('renders', 'render'),
  removed: predicate('is removed', 'are removed'),
  fails: predicate('fails', 'fail'),
  nowFails: predicate('now fails', 'now fail'),
  stillFails: predicate('still fails', 'still fail'),
  unchecked: predicate('could not be checked'),
  untouched: predicate(
    'is untouched by the change (and cannot be rendered here)',
    'are untouched by the change (and cannot be rendered here)',
  ),
  destructive: { reasons: ['destructive'], otherwise: predicate('loses resources', 'lose resources') },
  replacing: { reasons: ['destructive'], otherwise: predicate('needs resources replaced', 'need resources replaced') },
  changed: { reasons: ['change', 'protected'], otherwise: predicate('changes', 'change') },
} satisfies Record<string, Predicate | Detailed>;

function fateOf({ status, preexisting, changes }: CaseReport, hasBase: boolean): Predicate | Detailed {
  if (status === 'failed') return preexisting ? FATES.stillFails : hasBase ? FATES.nowFails : FATES.fails;
  if (status === 'added' && !hasBase) return FATES.renders;
  const harmful = status === 'changed' ? changes.filter(({ destructive }) => destructive) : [];
  if (harmful.length === 0) return FATES[status];
  return harmful.every(({ replacing }) => replacing) ? FATES.replacing : FATES.destructive;
}

function spelledOut(
  reports: readonly CaseReport[],
  groups: readonly Group[],
  { reasons, otherwise }: Detailed,
): { fate: Predicate; count: number }[] {
  const memberships = groupBy(
    groups
      .filter(({ reason }) => reasons.includes(reason))
      .flatMap((group) => group.cases.map((id) => ({ id, group }))),
    ({ id }) => id,
  );
  const all = new Set(reports.flatMap(({ id }) => (memberships.get(id) ?? []).map(({ group }) => group)));
  if ([...all].some(({ changes }) => isUneven(changes))) {
    const isTold = ({ destructive }: ResourceChange): boolean => destructive === reasons.includes('destructive');
    const changes = reports.flatMap((report) => report.changes.filter(isTold));
    return [
      {
        fate: describeChanges(
          changes,
          [...all].flatMap(({ composite }) => composite),
          { inAll: reports.length > 1 },
        ),
        count: reports.length,
      },
    ];
  }
  const fates = reports.map(({ id }) => {
    const own = (memberships.get(id) ?? []).map(({ group }) => group);
    return own.length === 0
      ? otherwise
      : describeChanges(
          own.flatMap(({ changes }) => changes),
          own.flatMap(({ composite }) => composite),
        );
  });
  const kinds = [...groupBy(fates, ({ many }) => many).values()];
  if (kinds.length > KINDS_SPELLED_OUT) return [{ fate: otherwise, count: reports.length }];
  return kinds.map((same) => ({ fate: same[0] ?? otherwise, count: same.length }));
}
