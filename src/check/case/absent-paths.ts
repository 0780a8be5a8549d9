import { AbsenceProbe, distinctReads, STAND_IN } from '../../diagnostics/absent.ts';
import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { inspected } from '../../diagnostics/inspect.ts';
import { asMocked, describeRead, mockAdvice } from '../../diagnostics/mocks/advice.ts';
import { mockedPaths } from '../../diagnostics/mocks/mocked-paths.ts';
import { stepsWhere } from '../../diagnostics/shortcut.ts';
import { locateOrigin } from '../../engine/pipeline/pipeline.ts';
import { compositesIn, type LiveComposite } from '../../engine/settle/live.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import type { Origin } from '../../functions/origin.ts';
import { linesOf } from '../../languages/coverage.ts';
import { listed } from '../../support/text.ts';
import { isChanged } from '../changed-lines.ts';
import type { Plan } from '../plan.ts';

/** The observed paths that a change depends on, and that the mocks never supplied. */
export function absentPaths(plan: Plan, settlement: Settlement): Diagnostic[] {
  return compositesIn(settlement.live).flatMap((live) => [...absentIn(plan, live)]);
}

function* absentIn(plan: Plan, live: LiveComposite): Iterable<Diagnostic> {
  const isMocked = mockedPaths(live);
  const steps = stepsWhere(live.lastPass.reconciliation.trace, (summary) => summary.absent().some(isMocked));
  for (const [run, inspection] of inspected(steps)) {
    const isNew = (origin: Origin): boolean => isChanged(plan, 'head', locateOrigin(run.step, origin));
    const absent = inspection.absent.filter(({ path }) => isMocked(path));
    if (absent.length === 0) continue;
    // If a changed line did not run, an unchanged read may be the guard that stopped it.
    const hidesChange = !inspection.isOfPatches && linesOf(inspection.coverage(), { ran: false }).some(isNew);
    const reads = distinctReads(absent.filter(({ origin }) => hidesChange || isNew(origin)));
    const [first] = reads;
    if (first === undefined) continue;
    const probe = AbsenceProbe.of(run, isMocked);
    const supplies = reads
      .flatMap((read) => probe?.wholePaths(read) ?? [])
      .map((read) => ({ ...read, value: STAND_IN }));
    const paths = listed(supplies.map(({ path }) => describeRead(path)));
    yield {
      code: 'absent-observed-path',
      severity: 'warning',
      message: `Step "${run.step.name}" reads ${paths}, which no mock supplies, so what depends on that is not checked.`,
      fix: mockAdvice(
        supplies.map((supply) => asMocked(supply, live)),
        live,
      ),
      ...locateOrigin(run.step, first.origin),
    };
  }
}
