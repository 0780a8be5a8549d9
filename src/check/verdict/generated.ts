import { groupBy } from '../../support/group-by.ts';
import { remembered } from '../../support/remembered.ts';
import type { Blame } from '../causes/suspects.ts';
import { digestOf } from '../digests.ts';
import type { CaseOutcome, GeneratedCase } from '../outcome.ts';
import type { CaseReport, Group } from '../report.ts';
import { effectsOf, effectsOnXr, FAILS, isAmong, isHarmful } from '../search/effects.ts';
import { describeChanges } from '../wording.ts';

/** A generated case as the report has it, with what its group needs. */
export interface Shown extends Pick<Group, 'reason' | 'summary'> {
  readonly report: CaseReport;
  readonly digest: string;
  readonly blame: Blame;
  readonly isProtected: boolean;
}

/** Leaves of each generated case only what no real case of its Composition shows, nor an earlier generated one. */
export function whatIsNew(generated: readonly GeneratedCase[], real: readonly CaseOutcome[]): Shown[] {
  const byComposition = new Map<string, Set<string>>();
  const refusals = new Set<string>();
  const all = generated.flatMap(
    ({ report, signed, subject, couldExist, isRuledOut, isOnMadeUpText, failureDigest, blame, traced }): Shown[] => {
      const shown = remembered(byComposition, `${report.composition} ${report.file}`, () =>
        shownByRealCases(report, real),
      );
      const isProtected = ({ signature }: (typeof signed)[number]): boolean => couldExist && signature.isProtected;
      const fresh = signed.filter(({ effects }) => effects.some((effect) => !isAmong(shown, effect)));
      const diagnostics = report.diagnostics.filter(({ code }) => !shown.has(FAILS + code));
      const composite = report.composite.filter((field) => !effectsOnXr([field]).some((effect) => shown.has(effect)));
      for (const effect of [...fresh.flatMap(({ effects }) => effects), ...effectsOnXr(composite)]) shown.add(effect);
      if (fresh.length + diagnostics.length + composite.length === 0) return [];

      const held = fresh.filter((each) => each.change.destructive || isProtected(each));
      const changes = fresh.map(({ change }) => change);
      const isRefused = diagnostics.some(({ code }) => code === 'invalid-xr');
      // An XRD refuses an XR whichever Composition it has.
      const refusal = `${subject} ${diagnostics[0]?.file}:${diagnostics[0]?.line}`;
      if (isRefused && couldExist && fresh.length === 0 && refusals.has(refusal)) return [];
      if (isRefused && couldExist) refusals.add(refusal);
      const told = held.length > 0 ? held.map(({ change }) => change) : changes;
      const effect =
        diagnostics.length > 0 ? (isRefused ? 'be refused' : 'fail') : describeChanges(told, composite).many;
      const isHarm = held.length > 0 || (couldExist && diagnostics.length > 0);
      const digests = held.map(({ change, signature, key }) =>
        change.destructive ? `${change.action} ${change.kind} ${key}` : signature.exact,
      );
      const doubt = isRuledOut ? 'no live XR is like this' : isOnMadeUpText && 'only on made-up text';
      const excuse = isHarm ? doubt : diagnostics.length > 0 && 'none can exist yet';
      return [
        {
          report: {
            ...report,
            changes,
            composite,
            diagnostics,
            status: report.status === 'failed' && diagnostics.length === 0 ? 'changed' : report.status,
          },
          reason: isHarm && !doubt ? 'generated' : 'change',
          summary: `${subject} would ${effect}${excuse ? `, but ${excuse}` : ''}.`,
          blame: blameFor(fresh, diagnostics.length > 0, traced) ?? blame,
          isProtected: fresh.some(isProtected),
          digest: digestOf(report.id, ...digests, ...(diagnostics.length > 0 ? [failureDigest] : [])),
        },
      ];
    },
  );
  // Several Compositions of one kind may have the same finding.
  const alike = groupBy(all, ({ summary }) => summary);
  return all.map((shown) =>
    alike.get(shown.summary)?.some(({ report }) => report.composition !== shown.report.composition)
      ? {
          ...shown,
          summary: shown.summary.replace(/\.$/, () => `, under the Composition "${shown.report.composition}".`),
        }
      : shown,
  );
}

/** Only for the harms that are shown, since a real case may speak for the others. Nothing unless all were traced. */
function blameFor(shown: GeneratedCase['signed'], fails: boolean, traced: GeneratedCase['traced']): Blame | undefined {
  const byHarm = new Map(traced);
  const failures = fails ? [...byHarm.keys()].filter((effect) => effect.startsWith(FAILS)) : [];
  const harms = [...shown.flatMap(({ effects }) => effects.filter(isHarmful)), ...failures];
  const found = harms.map((harm) => byHarm.get(harm) ?? []);
  const isKnown = found.length > 0 && found.every(({ length }) => length > 0);
  return isKnown ? { hunkIds: [...new Set(found.flat())], isSure: true } : undefined;
}

/** A Composition's file is among the inputs of the cases that use it, nested or not. */
function shownByRealCases({ file }: CaseReport, real: readonly CaseOutcome[]): Set<string> {
  const effects = real
    .filter(({ report }) => report.inputs.includes(file))
    .flatMap(({ report, effects: others = [] }) => [
      ...effectsOf(
        report.changes.filter(({ action }) => action === 'update'),
        {},
      ),
      ...effectsOnXr(report.composite),
      ...others,
    ]);
  return new Set(effects);
}
