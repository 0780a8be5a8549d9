import type { CaseOutcome, Concern } from '../../outcome.ts';
import type { CasePair } from '../../pairing.ts';
import { predicate } from '../../wording.ts';
import { unknownEffect } from '../concerns.ts';
import { describeSelector, lacksOf } from '../run/missing-inputs.ts';
import type { CaseContext, Side } from '../run/side.ts';
import { assumptionsOf, madeUpFor, masked } from './assumptions.ts';
import { type CaseRun, isConclusive, sidesRunIn } from './case-run.ts';
import { isSound } from './faults.ts';
import { learnStandIns } from './learn.ts';
import { isInEnvironment } from './reads.ts';
import { withAlternatives } from './with-alternatives.ts';

/** Runs a case again with stand-ins, if it lacked some object. The `plain` outcome stands unless all then goes well. */
export async function withStandIns(
  pair: CasePair,
  plain: CaseRun,
  run: (context: CaseContext) => Promise<CaseRun>,
): Promise<CaseOutcome> {
  const { plan } = plain.context;
  const ran = sidesRunIn(plain);
  if (!ran.some(({ settlements }) => settlements.some((settled) => lacksOf(settled, plan).length > 0)))
    return plain.outcome;

  // The head may have stopped before it read the input that the change edits, so the base has a say even if it did not run.
  const both = [plain.base, plain.head].filter((side) => side !== undefined);
  const context = await learnStandIns(plain.context, (trial) => both.map((side) => side.in(trial)));
  if (context.standIns === undefined) return plain.outcome;
  const assumed = await run(context);
  if (!isTrusted(assumed)) return plain.outcome;

  const { head, base } = assumed;
  const isCompared = head && base && base.settlements.length > 0;
  const outcome = isCompared
    ? await withAlternatives(pair, assumed.outcome, context.standIns, head, base)
    : assumed.outcome;
  if (!isConclusive({ ...assumed, outcome: { ...assumed.outcome, concerns: outcome.concerns } })) return plain.outcome;
  const concerns = [...outcome.concerns, ...(isCompared ? otherObjects(head, base) : [])];
  const isUnknown = outcome.report.status === 'unchanged' && concerns.some(({ reason }) => reason === 'unknown-effect');
  return {
    ...outcome,
    report: {
      ...outcome.report,
      ...(isUnknown && { status: 'unchecked' }),
      assume: [...(outcome.report.assume ?? []), ...assumptionsOf(sidesRunIn(assumed))],
    },
    concerns,
    // Names that are made from made-up values may clash where real ones would not.
    evidence: { ...outcome.evidence, namedObjects: plain.outcome.evidence.namedObjects },
  };
}

/** Any fault may be due to made-up data. `<no value>` means that a read was not traced to its stand-in. */
function isTrusted(run: CaseRun): boolean {
  const { report } = run.outcome;
  const { plan } = run.context;
  const settlements = sidesRunIn(run).flatMap((side) => side.settlements);
  return (
    isConclusive(run) &&
    !report.diagnostics.some(({ code }) => code === 'no-value') &&
    settlements.every((settled) => isSound(settled) && lacksOf(settled, plan).every(({ hasStandIn }) => hasStandIn))
  );
}

/** A stand-in cannot tell whether an object that only the head asks for exists, nor what a dropped one gave the environment. */
function otherObjects(head: Side, base: Side): Concern[] {
  const [now, earlier] = [madeUpFor([head]), madeUpFor([base])];
  const added = [...now].flatMap(([key, lack]) => (earlier.has(key) ? [] : [lack]));
  const dropped = [...earlier].flatMap(([key, lack]) => (now.has(key) || !isInEnvironment(lack) ? [] : [lack]));
  const [lack] = added.length > 0 || ![...now.values()].some(isInEnvironment) ? added : dropped;
  if (lack === undefined) return [];
  const [object = ''] = masked([describeSelector(lack.selector)], [head, base]);
  const [when, what] = [added.length > 0 ? 'now' : 'no longer', `${object}, which is not in the repository`];
  return [unknownEffect(predicate(`${when} needs ${what}`, `${when} need ${what}`), [base, head])];
}
