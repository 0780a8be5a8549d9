import { locateOrigin } from '../../engine/pipeline/pipeline.ts';
import { RUN, type StepRun } from '../../engine/pipeline/trace.ts';
import { compositesIn } from '../../engine/settle/live.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import type { AbsentRead, Write } from '../../functions/inspection.ts';
import type { Origin } from '../../functions/origin.ts';
import { fieldAt, startsWith, walk } from '../../functions/paths.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import { groupBy } from '../../support/group-by.ts';
import type { Path } from '../../support/location.ts';
import { remembered } from '../../support/remembered.ts';
import { lineKeyOf } from '../absent.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { asideOf, inspectionOf, objectIn } from '../inspect.ts';
import { mockedPaths } from '../mocks/mocked-paths.ts';
import { describeTarget } from '../patches.ts';
import { finalDesired } from '../resources.ts';
import type { RenderEvidence } from '../rule.ts';

const PLACEHOLDER = /<no value>|%!\w\(<nil>\)/;

/** When a placeholder is harmless. */
interface Excuse {
  /** Whether it is if this read may have caused it. */
  readonly byRead: (read: AbsentRead) => boolean;
  readonly applies: (write: Write, hasSuchRead: boolean) => boolean;
}

/** What is known of the failed reads that may have caused a placeholder. */
interface Suspects {
  readonly hasExcuse: boolean;
  readonly readsDesired: boolean;
}

/** A placeholder in the XR's status is harmless if it goes away once the resources exist. */
const isPassing: Excuse = {
  byRead: ({ path }) => startsWith(path, ['observed', 'resources']),
  applies: ({ key }, hasSuchRead) => key === undefined && hasSuchRead,
};

/** A template prints a value that is not there, and Go's placeholder, such as `<no value>`, ends up in a resource. */
export function noValue(evidence: RenderEvidence): Iterable<Diagnostic> {
  return placeholdersIn(evidence, isPassing);
}

/** Looks at the first reconcile as well as the last, because a cluster applies its output too. */
export function* noValueWhileSettling({ live, passes }: Settlement): Iterable<Diagnostic> {
  for (const composite of compositesIn(live)) {
    const first = passes.find(({ prefix }) => prefix === composite.lastPass.prefix);
    if (first && first.reconciliation.observed?.resources === undefined)
      yield* placeholdersIn(first, { byRead: () => false, applies: ({ key }) => key === undefined });
    const isMocked = mockedPaths(composite);
    // The XR's status is usually copied from its resources, so a gap in a mock leaves a gap there too.
    const mayBeMocked = ({ path }: AbsentRead): boolean =>
      isMocked(path) || startsWith(path, ['observed', 'composite', 'resource', 'status']);
    yield* placeholdersIn(composite.lastPass, { byRead: mayBeMocked, applies: (_, hasSuchRead) => hasSuchRead });
  }
}

function* placeholdersIn(evidence: RenderEvidence, excuse: Excuse): Iterable<Diagnostic> {
  const { trace, result } = evidence.reconciliation;
  for (const { [RUN]: run } of result ? trace : []) {
    if (!asideOf(run, 'missing-value')) continue;
    const suspectsAt = suspectsIn(run, excuse);
    for (const write of inspectionOf(run)?.writes ?? []) {
      const final = objectIn(finalDesired(evidence), write.key);
      for (const [path, value] of walk(write.object)) {
        const printed = typeof value === 'string' ? PLACEHOLDER.exec(value)?.[0] : undefined;
        if (printed === undefined || fieldAt(final, path) !== value) continue;
        const { hasExcuse, readsDesired } = suspectsAt(write.originOf(path));
        if (!excuse.applies(write, hasExcuse)) yield warning(run, write, path, printed, readsDesired);
      }
    }
  }
}

/** The failed reads on the line that wrote a field. If there are none, all of them: a variable may carry the value. */
function suspectsIn(run: StepRun, { byRead }: Excuse): (origin: Origin) => Suspects {
  const absent = inspectionOf(run)?.absent ?? [];
  const byLine = groupBy(absent, ({ origin }) => lineKeyOf(origin));
  const known = new Map<readonly AbsentRead[], Suspects>();
  return (origin) =>
    remembered(known, byLine.get(lineKeyOf(origin)) ?? absent, (reads) => ({
      hasExcuse: reads.some(byRead),
      readsDesired: reads.some(({ path }) => startsWith(path, ['desired', 'composite'])),
    }));
}

function warning(run: StepRun, write: Write, path: Path, printed: string, readsDesired: boolean): Diagnostic {
  return {
    code: 'no-value',
    severity: 'warning',
    message: `${formatFieldPath(path)} of ${describeTarget(write.key)} gets the text "${printed}", because the template prints a value that is not there.`,
    fix: readsDesired
      ? 'Read the XR from .observed.composite.resource: the desired XR holds only what earlier steps wrote.'
      : 'Correct the path, pipe the value through "default", or leave the field out with "with".',
    ...locateOrigin(run.step, write.originOf(path)),
  };
}
