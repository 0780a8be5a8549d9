// A check reports all of an XR's resources as created if it has no base, or if the XR does not render on its base.
// In a history that is false for an XR which was there before, so it is compared with the last check that rendered it.
import { mayBeSameCase, unqualified } from '../../check/case-ids.ts';
import type { CaseReport } from '../../check/report.ts';
import { diffCreations } from '../../diff/creations.ts';
import { openShownReport } from '../../jobs/stored-results.ts';
import { compareChecks } from '../../store/checks/check-comparisons.ts';
import type { Overview, StoredReport } from '../../store/checks/check-reports.ts';
import { getCheck, type StoredCheck } from '../../store/checks/checks.ts';
import { checksLeadingTo } from '../../store/checks/earlier-checks.ts';
import { BacklogFullError } from '../../store/queue/backlog.ts';
import { groupBy } from '../../support/group-by.ts';
import type { CaseHeading } from '../../tasks/checks/packed-report.ts';
import type { ApiServices } from '../scope.ts';

/** How long one request waits for comparisons, in all. */
const PATIENCE_SECONDS = 10;

export interface CaseChanges extends Pick<CaseReport, 'status' | 'changes' | 'composite'> {
  /** The check that they are measured from, if not the base. */
  readonly since?: string;
  readonly areChangesUnknown?: true;
}

const NONE = { changes: [], composite: [] };

/** Serves one request, and reads each check once. */
export class TrueChanges {
  readonly #services: ApiServices;
  readonly #deadline = performance.now() + PATIENCE_SECONDS * 1000;
  readonly #leadingTo = new Map<string, Promise<StoredCheck[]>>();
  readonly #headings = new Map<string, Promise<Map<string, CaseHeading[]>>>();
  readonly #overviews = new Map<string, Promise<Overview | undefined>>();
  readonly #comparisons = new Map<string, Promise<StoredCheck | undefined>>();

  constructor(services: ApiServices) {
    this.#services = services;
  }

  /** Gives undefined if the check changed nothing after all. */
  async of(check: StoredCheck, found: CaseReport): Promise<CaseChanges | undefined> {
    const isAllNew = found.status !== 'removed' && found.changes.every(({ action }) => action === 'create');
    const mayBeRestated = isAllNew && found.composite.length === 0;
    const earlier = mayBeRestated ? await this.#lastRendered(check, found) : undefined;
    if (earlier === undefined) return found;

    const facts = { status: found.status === 'added' ? 'changed' : found.status, since: earlier.id } as const;
    const between = await this.#between(earlier, check, found);
    if (between === undefined) return { ...facts, ...NONE, areChangesUnknown: true };
    const { changes, composite } = between;
    return changes.length + composite.length > 0 ? { ...facts, changes, composite } : undefined;
  }

  /** Gives undefined if the XR is new, or if the check's own base rendered it. */
  async #lastRendered(check: StoredCheck, found: CaseReport): Promise<StoredCheck | undefined> {
    const line = await once(this.#leadingTo, check.id, () => checksLeadingTo(this.#services.store, check));
    for (const earlier of line) {
      const heading = await this.#headingIn(earlier, found);
      const isBase = check.baseBlob !== null && earlier === line[0];
      if (heading === undefined) {
        const isMeasured = isBase && found.status === 'changed' && !found.changes.some(({ mayExist }) => mayExist);
        if (isMeasured || !(await this.#mayHaveMissed(earlier, found))) return undefined;
      } else if (heading.status === 'removed') return undefined;
      else if (hasRendered(heading)) return isBase ? undefined : earlier;
    }
    return undefined;
  }

  /** A check lacks the XRs of a file that it could not read. It passes if its base could not read that file either. */
  async #mayHaveMissed(check: StoredCheck, { file }: CaseReport): Promise<boolean> {
    if (check.verdict === null || check.verdict === 'failed') return true;
    const overview = await once(this.#overviews, check.id, async () => (await this.#reportOf(check))?.overview());
    return overview?.diagnostics.some((diagnostic) => diagnostic.file === file) === true;
  }

  async #between(
    earlier: StoredCheck,
    check: StoredCheck,
    found: CaseReport,
  ): Promise<Pick<CaseReport, 'changes' | 'composite'> | undefined> {
    // Where both reports have the XR in full, nothing needs to be run.
    if (earlier.baseBlob === null && (check.baseBlob === null || found.status === 'added')) {
      const whole = await this.#caseIn(earlier, found);
      return whole && { changes: diffCreations(whole.changes, found.changes), composite: [] };
    }
    if (earlier.headBlob === check.headBlob) return NONE;
    const comparison = await once(this.#comparisons, earlier.id + check.id, () => this.#compare(earlier, check));
    return comparison && this.#caseIn(comparison, found);
  }

  async #compare(earlier: StoredCheck, check: StoredCheck): Promise<StoredCheck | undefined> {
    const { store, queue, watcher } = this.#services;
    const secondsLeft = (this.#deadline - performance.now()) / 1000;
    if (secondsLeft <= 0) return undefined;
    try {
      const { id, jobs } = await compareChecks(store, earlier, check);
      queue.offer(jobs);
      if ((await getCheck(store, id)).job.finishedAt === null) await watcher.waitFor(id, secondsLeft);
      return await getCheck(store, id);
    } catch (error) {
      if (error instanceof BacklogFullError) return undefined;
      throw error;
    }
  }

  async #caseIn(check: StoredCheck, found: CaseReport): Promise<CaseReport | undefined> {
    const heading = await this.#headingIn(check, found);
    return heading && (await this.#reportOf(check))?.case(heading.id);
  }

  async #headingIn(check: StoredCheck, { id, file }: CaseReport): Promise<CaseHeading | undefined> {
    const byName = await once(this.#headings, check.id, async () =>
      groupBy((await (await this.#reportOf(check))?.headings()) ?? [], (heading) => unqualified(heading.id)),
    );
    const namesakes = byName.get(unqualified(id)) ?? [];
    return (
      namesakes.find((heading) => heading.id === id) ??
      namesakes.find((heading) => heading.file === file && mayBeSameCase(heading.id, id))
    );
  }

  #reportOf(check: StoredCheck): Promise<StoredReport | undefined> {
    return openShownReport(this.#services, check);
  }
}

/** An XR can render and still fail, as on a test. Its changes are then known. */
const hasRendered = ({ status, counts }: CaseHeading): boolean =>
  (status !== 'failed' && status !== 'unchecked') || counts.changes > 0;

function once<Value>(known: Map<string, Value>, key: string, find: () => Value): Value {
  const value = known.get(key) ?? find();
  known.set(key, value);
  return value;
}
