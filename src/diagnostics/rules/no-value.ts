import { locateOrigin } from '../../engine/pipeline.ts';
import { compositesIn } from '../../engine/settle/live.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { RUN, type StepRun } from '../../engine/trace.ts';
import type { AbsentRead, Write } from '../../functions/inspection.ts';
import { fieldAt, startsWith, walk } from '../../functions/paths.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import type { Path } from '../../support/location.ts';
import { isSameLine } from '../absent.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { asideOf, inspectionOf, objectIn } from '../inspect.ts';
import { mockedPaths } from '../mocks/mocked-paths.ts';
import { describeTarget } from '../patches.ts';
import { finalDesired } from '../resources.ts';
import type { RenderEvidence } from '../rule.ts';

const PLACEHOLDER = /<no value>|%!\w\(<nil>\)/;

/** Whether a value that these reads did not find is nobody's mistake. */
type Excuse = (reads: readonly AbsentRead[], write: Write) => boolean;

/** The XR's status is only a report, and is put right once the resources exist. */
const isPassing: Excuse = (reads, { key }) =>
  key === undefined && reads.some(({ path }) => startsWith(path, ['observed', 'resources']));

/** A template prints a value that is not there, and Go's words for that end up in a resource. */
export function noValue(evidence: RenderEvidence): Iterable<Diagnostic> {
  return placeholdersIn(evidence, isPassing);
}

/** The first reconcile is applied like any other, so it counts as well as the last. */
export function* noValueWhileSettling({ live, passes }: Settlement): Iterable<Diagnostic> {
  for (const composite of compositesIn(live)) {
    const first = passes.find(({ prefix }) => prefix === composite.lastPass.prefix);
    if (first && first.reconciliation.observed?.resources === undefined)
      yield* placeholdersIn(first, (_, { key }) => key === undefined);
    const isMocked = mockedPaths(composite);
    // The XR's status is made from that of its resources, and lacks what their mocks lack.
    const mayBeMocked = ({ path }: AbsentRead): boolean =>
      isMocked(path) || startsWith(path, ['observed', 'composite', 'resource', 'status']);
    yield* placeholdersIn(composite.lastPass, (reads) => reads.some(mayBeMocked));
  }
}

function* placeholdersIn(evidence: RenderEvidence, isExcused: Excuse): Iterable<Diagnostic> {
  const { trace, result } = evidence.reconciliation;
  for (const { [RUN]: run } of result ? trace : []) {
    if (!asideOf(run, 'missing-value')) continue;
    for (const write of inspectionOf(run)?.writes ?? []) {
      const final = objectIn(finalDesired(evidence), write.key);
      for (const [path, value] of walk(write.object)) {
        const printed = typeof value === 'string' ? PLACEHOLDER.exec(value)?.[0] : undefined;
        if (printed === undefined || fieldAt(final, path) !== value) continue;
        const reads = suspectsOf(run, write, path);
        if (!isExcused(reads, write)) yield warning(run, write, path, printed, reads);
      }
    }
  }
}

/** What was missed on the same line, or else anywhere, since a variable may have carried it there. */
function suspectsOf(run: StepRun, write: Write, path: Path): readonly AbsentRead[] {
  const absent = inspectionOf(run)?.absent ?? [];
  const origin = write.originOf(path);
  const onLine = absent.filter((read) => isSameLine(read.origin, origin));
  return onLine.length > 0 ? onLine : absent;
}

function warning(run: StepRun, write: Write, path: Path, printed: string, reads: readonly AbsentRead[]): Diagnostic {
  const readsDesired = reads.some((read) => startsWith(read.path, ['desired', 'composite']));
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
