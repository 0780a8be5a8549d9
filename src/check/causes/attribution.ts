import { canonicalJson } from '../../manifests/json.ts';
import { groupBy } from '../../support/group-by.ts';
import { remembered } from '../../support/remembered.ts';
import type { CaseOutcome, Signature } from '../outcome.ts';
import type { CaseReport, Cause, Caused } from '../report.ts';
import { failuresOf } from './failures.ts';
import { diffOf, type QuotedHunk } from './quote.ts';
import { situationOf, type Trace } from './situations.ts';
import { type Blame, blameOnAny, type NamedField } from './suspects.ts';

const MAX_CAUSES = 10;
const VALUES_SHOWN = 3;

/** Says which changed lines are behind the changes of cases, from the traces of some of them. */
export class Attribution {
  readonly #traced: ReadonlyMap<string, readonly string[]>;
  readonly #quoted: ReadonlyMap<string, QuotedHunk>;
  /** The hunk that follows each, where no unchanged line is between them. */
  readonly #next: ReadonlyMap<string | undefined, QuotedHunk>;
  readonly #ofCases = new Map<CaseOutcome, { readonly situation: string; readonly blame: Blame }>();

  constructor(traces: readonly Trace[], quoted: readonly QuotedHunk[]) {
    this.#traced = new Map(
      traces.flatMap(({ situation, byShape }) => byShape.map(([shape, ids]) => [situation + shape, ids] as const)),
    );
    this.#quoted = new Map(quoted.map((hunk) => [hunk.id, hunk]));
    this.#next = new Map(quoted.map((hunk) => [hunk.follows, hunk]));
  }

  /** For one change of a case or, with no signature, for whatever else happens to it. */
  blameOf(outcome: CaseOutcome, signature?: Pick<Signature, 'shape'>): Blame {
    const { situation, blame } = remembered(this.#ofCases, outcome, () => ({
      situation: this.#traced.size > 0 ? situationOf(outcome) : '',
      blame: blameOnAny(outcome.hunks, outcome.namedFields),
    }));
    const hunkIds = signature && this.#traced.get(situation + signature.shape);
    return hunkIds ? { ...blame, hunkIds, isSure: true } : blame;
  }

  /** The report of a case, in which each error that the change brings has its causes. */
  reportOf(outcome: CaseOutcome): CaseReport {
    const { report, isBroken } = outcome;
    if (!isBroken) return report;
    const blames = new Map(
      failuresOf(outcome).map((failure) => {
        const blame = this.blameOf(outcome, failure);
        // Even the only edit that a case reads may be innocent, as when a new test fails.
        return [failure.diagnostic, blame === this.blameOf(outcome) ? { ...blame, isSure: false } : blame];
      }),
    );
    const diagnostics = report.diagnostics.map((diagnostic) => {
      const blame = blames.get(diagnostic);
      return blame?.hunkIds.length ? { ...diagnostic, ...this.causesOf([blame]) } : diagnostic;
    });
    return { ...report, diagnostics };
  }

  causesOf(blames: readonly Blame[]): Caused {
    const byHunk = groupBy(
      [...new Set(blames)].flatMap(({ hunkIds, fields }) => hunkIds.map((id) => ({ id, fields }))),
      ({ id }) => id,
    );
    const xrsOf = (hunks: readonly QuotedHunk[]): Blame['fields'][] => [
      ...new Set(hunks.flatMap(({ id }) => byHunk.get(id) ?? []).map(({ fields }) => fields)),
    ];
    // Those that most XRs share come first, and then an edit to a Composition is not hidden by edits to its XRs.
    const runs = this.#runsOf(new Set(byHunk.keys()))
      .map((hunks) => ({ hunks, xrs: xrsOf(hunks) }))
      .sort((left, right) => right.xrs.length - left.xrs.length);
    const causes = runs.slice(0, MAX_CAUSES).map(({ hunks, xrs }): Cause => {
      const [{ file, line, isFileRemoved }] = hunks;
      const names = new Set(hunks.flatMap(({ fieldNames }) => fieldNames));
      const reads = readsOf(xrs.flatMap((fields) => fields?.filter(({ name }) => names.has(name)) ?? []));
      return {
        file,
        line,
        ...(isFileRemoved && { isFileRemoved }),
        diff: diffOf(hunks),
        ...(reads.length > 0 && { reads }),
      };
    });
    return {
      causes,
      ...(runs.length > MAX_CAUSES && { moreCauses: runs.length - MAX_CAUSES }),
      ...(blames.some(({ isSure }) => !isSure) && { areCausesUnsure: true }),
    };
  }

  /** Hunks that follow each other are one cause. */
  #runsOf(ids: ReadonlySet<string>): [QuotedHunk, ...QuotedHunk[]][] {
    const firsts = [...ids].flatMap((id) => this.#quoted.get(id) ?? []).filter(({ follows = '' }) => !ids.has(follows));
    return firsts.map((first) => {
      const run: [QuotedHunk, ...QuotedHunk[]] = [first];
      for (let next = this.#next.get(first.id); next && ids.has(next.id); next = this.#next.get(next.id))
        run.push(next);
      return run;
    });
  }
}

/** The causes of one mistake, from those that it has in each of some cases. */
export function joinedCauses(all: readonly Caused[]): Caused {
  const byPlace = groupBy(
    all.flatMap(({ causes = [] }) => causes),
    ({ file, line }) => `${file}:${line}`,
  );
  if (byPlace.size === 0) return {};
  const commonest = [...byPlace.values()].sort((left, right) => right.length - left.length);
  const causes = commonest.slice(0, MAX_CAUSES).flatMap((same): Cause[] => {
    const fields = same.flatMap(({ reads = [] }) =>
      reads.flatMap(({ path, values }) => values.map((value) => ({ path, value }))),
    );
    return same.slice(0, 1).map((cause) => ({ ...cause, ...(fields.length > 0 && { reads: readsOf(fields) }) }));
  });
  const more = all.reduce((most, { moreCauses = 0 }) => Math.max(most, moreCauses), byPlace.size - causes.length);
  return {
    causes,
    ...(more > 0 && { moreCauses: more }),
    ...(all.some(({ areCausesUnsure }) => areCausesUnsure) && { areCausesUnsure: true }),
  };
}

function readsOf(fields: readonly Omit<NamedField, 'name'>[]): NonNullable<Cause['reads']> {
  return [...groupBy(fields, ({ path }) => path)].map(([path, all]) => {
    const distinct = [...groupBy(all, ({ value }) => canonicalJson(value)).values()].sort(
      (left, right) => right.length - left.length,
    );
    const values = distinct.slice(0, VALUES_SHOWN).flatMap(([first]) => (first ? [first.value] : []));
    return { path, values, ...(distinct.length > VALUES_SHOWN && { moreValues: distinct.length - VALUES_SHOWN }) };
  });
}
