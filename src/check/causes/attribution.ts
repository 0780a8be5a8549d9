import { canonicalJson } from '../../manifests/json.ts';
import { groupBy } from '../../support/group-by.ts';
import { remembered } from '../../support/remembered.ts';
import type { CaseOutcome, Signature } from '../outcome.ts';
import type { Cause, Group } from '../report.ts';
import type { QuotedHunk } from './quote.ts';
import { situationOf, type Trace } from './situations.ts';
import { type Blame, blameOnAny, type NamedField } from './suspects.ts';

const MAX_CAUSES = 10;
const VALUES_SHOWN = 3;

/** Says which changed lines are behind the changes of cases, from the traces of some of them. */
export class Attribution {
  readonly #traced: ReadonlyMap<string, readonly string[]>;
  readonly #quoted: ReadonlyMap<string, QuotedHunk>;
  readonly #ofCases = new Map<CaseOutcome, { readonly situation: string; readonly blame: Blame }>();

  constructor(traces: readonly Trace[], quoted: readonly QuotedHunk[]) {
    this.#traced = new Map(
      traces.flatMap(({ situation, byShape }) => byShape.map(([shape, ids]) => [situation + shape, ids] as const)),
    );
    this.#quoted = new Map(quoted.map((hunk) => [hunk.id, hunk]));
  }

  /** For one change of a case or, with no signature, for whatever else happens to it. */
  blameOf(outcome: CaseOutcome, signature?: Signature): Blame {
    const { situation, blame } = remembered(this.#ofCases, outcome, () => ({
      situation: this.#traced.size > 0 ? situationOf(outcome) : '',
      blame: blameOnAny(outcome.hunks, outcome.namedFields),
    }));
    const hunkIds = signature && this.#traced.get(situation + signature.shape);
    return hunkIds ? { ...blame, hunkIds, isSure: true } : blame;
  }

  causesOf(blames: readonly Blame[]): Pick<Group, 'causes' | 'moreCauses' | 'areCausesUnsure'> {
    const byHunk = groupBy(
      [...new Set(blames)].flatMap(({ hunkIds, fields }) => hunkIds.map((id) => ({ id, fields }))),
      ({ id }) => id,
    );
    // Those that most XRs share come first, and then an edit to a Composition is not hidden by edits to its XRs.
    const hunks = [...byHunk]
      .map(([id, blamed]) => ({ hunk: this.#quoted.get(id), xrs: [...new Set(blamed.map(({ fields }) => fields))] }))
      .sort((left, right) => right.xrs.length - left.xrs.length);
    const causes = hunks.slice(0, MAX_CAUSES).flatMap(({ hunk, xrs }): Cause[] => {
      const reads = readsOf(
        xrs.flatMap((fields) => fields?.filter(({ name }) => hunk?.fieldNames.includes(name)) ?? []),
      );
      return hunk ? [{ ...hunk.cause, ...(reads.length > 0 && { reads }) }] : [];
    });
    return {
      causes,
      ...(hunks.length > MAX_CAUSES && { moreCauses: hunks.length - MAX_CAUSES }),
      ...(blames.some(({ isSure }) => !isSure) && { areCausesUnsure: true }),
    };
  }
}

function readsOf(fields: readonly NamedField[]): NonNullable<Cause['reads']> {
  return [...groupBy(fields, ({ path }) => path)].map(([path, all]) => {
    const distinct = [...groupBy(all, ({ value }) => canonicalJson(value)).values()].sort(
      (left, right) => right.length - left.length,
    );
    const values = distinct.slice(0, VALUES_SHOWN).flatMap(([first]) => (first ? [first.value] : []));
    return { path, values, ...(distinct.length > VALUES_SHOWN && { moreValues: distinct.length - VALUES_SHOWN }) };
  });
}
