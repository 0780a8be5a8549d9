import { joinEvidence } from '../../evidence.ts';
import { type CaseOutcome, type SignedChange, signedChangesOf } from '../../outcome.ts';
import type { CaseReport } from '../../report.ts';
import { needsApproval, whatIfFails } from '../concerns.ts';
import type { Variant } from './variants.ts';

/** Adds to a case's outcome what happens only in a variant of it. */
export function withVariant(own: CaseOutcome, other: CaseOutcome, variant: Variant): CaseOutcome {
  const { head, circumstance, notes, isDoubtful } = variant;
  const main = withProtectedComposite(own, other);
  const shown = new Set(main.signatures.map(({ exact }) => exact));
  const unseen = signedChangesOf(other).filter(({ signature }) => !shown.has(signature.exact));
  if (notes === undefined) return withChanges(main, other, unseen.filter(needsApproval), circumstance);

  const said = new Set(main.report.diagnostics.map(({ message }) => message));
  const diagnostics = other.report.diagnostics
    .filter(({ message, preexisting }) => !preexisting && !said.has(message))
    .map((found) => ({
      ...found,
      severity: isDoubtful && found.severity === 'error' ? ('warning' as const) : found.severity,
      message: `${found.message} (This happens ${circumstance}.)`,
    }));
  const fails = failsAnew(other.report);
  const { report, ...outcome } = withChanges(main, other, unseen, circumstance);
  const held = new Set(main.concerns.map(({ predicate }) => predicate.one));
  return {
    ...outcome,
    report: {
      ...(fails && !isDoubtful ? asFailed(report) : report),
      diagnostics: [...report.diagnostics, ...notes, ...diagnostics],
      inputs: [...new Set([...report.inputs, ...other.report.inputs])].sort(),
    },
    // Each digest covers other inputs, so a concern that both have is kept twice, unless it is only a warning.
    concerns: [
      ...main.concerns,
      ...(fails && isDoubtful ? [whatIfFails('failed', circumstance, [head])] : []),
      ...other.concerns.filter(({ reason, predicate }) => reason !== 'warning' || !held.has(predicate.one)),
    ],
    effects: [...(main.effects ?? []), ...(other.effects ?? [])],
    evidence: {
      ...joinEvidence([main.evidence, other.evidence]),
      namedObjects: main.evidence.namedObjects,
      handovers: main.evidence.handovers,
    },
  };
}

function withChanges(
  main: CaseOutcome,
  other: CaseOutcome,
  added: readonly SignedChange[],
  circumstance: string,
): CaseOutcome {
  if (added.length === 0) return main;
  const explained = added.map(({ change }) => ({
    ...change,
    reason: [`This happens ${circumstance}.`, change.reason ?? []].flat().join(' '),
  }));
  return {
    ...main,
    report: { ...asChanged(main.report), changes: [...main.report.changes, ...explained] },
    signatures: [...main.signatures, ...added.map(({ signature }) => signature)],
    hunks: [...(main.hunks ?? []), ...(other.hunks ?? [])],
    names: [...(main.names ?? []), ...(other.names ?? [])],
  };
}

const failsAnew = ({ status, preexisting }: CaseReport): boolean => status === 'failed' && !preexisting;

function asFailed({ preexisting: _, ...report }: CaseReport): CaseReport {
  return { ...report, status: 'failed' };
}

/** A report has room for one change to the XR itself. The variant's is taken if only that one needs approval. */
function withProtectedComposite(main: CaseOutcome, { report, compositeSignature }: CaseOutcome): CaseOutcome {
  if (!compositeSignature?.isProtected || main.compositeSignature?.isProtected) return main;
  return { ...main, compositeSignature, report: { ...asChanged(main.report), composite: report.composite } };
}

function asChanged(report: CaseReport): CaseReport {
  return report.status === 'unchanged' ? { ...report, status: 'changed' } : report;
}
