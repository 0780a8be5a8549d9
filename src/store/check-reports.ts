import { setImmediate as nextTurn } from 'node:timers/promises';
import type { CaseReport, CheckReport } from '../check/report.ts';
import { verdictOf } from '../check/verdict/verdict.ts';
import { compareBytewise } from '../manifests/json.ts';
import type { CaseHeading, PackedReport } from '../tasks/packed-report.ts';
import { approvalsOf } from './approvals.ts';
import type { BlobBatch, Blobs } from './blobs.ts';
import type { StoredCheck } from './checks.ts';
import type { Store } from './store.ts';

/** Where the parts of a report are. Parts that two reports share are stored once. */
interface ReportIndex {
  readonly format: 1;
  readonly overview: string;
  readonly headings: string;
  /** In order of id. */
  readonly pages: readonly (readonly [firstCase: string, address: string])[];
}

export type Overview = Omit<CheckReport, 'cases'>;

const PAGES_PER_QUERY = 16;

export async function addReport(batch: BlobBatch, report: PackedReport): Promise<string> {
  const pages: [string, string][] = [];
  for (const { firstCase, text } of report.pages) {
    if (pages.push([firstCase, batch.add(text)]) % PAGES_PER_QUERY === 0) await nextTurn();
  }
  const [overview, headings] = [batch.add(report.overview), batch.add(report.headings)];
  const index: ReportIndex = { format: 1, overview, headings, pages };
  return batch.add(JSON.stringify(index), [overview, headings, ...pages.map(([, address]) => address)]);
}

export async function openReport(store: Store, check: StoredCheck): Promise<StoredReport | undefined> {
  if (check.reportBlob === null) return undefined;
  return new StoredReport(store, check, await store.blobs.readJson<ReportIndex>(check.reportBlob));
}

/** A report, of which only the parts that are asked for are read. */
export class StoredReport {
  readonly #store: Store;
  readonly #blobs: Blobs;
  readonly #check: StoredCheck;
  readonly #index: ReportIndex;

  constructor(store: Store, check: StoredCheck, index: ReportIndex) {
    this.#store = store;
    this.#blobs = store.blobs;
    this.#check = check;
    this.#index = index;
  }

  /** With the approvals so far. */
  async overview(): Promise<Overview> {
    const { id, snapshotTakenAt, job } = this.#check;
    const stored = await this.#blobs.readJson<Overview>(this.#index.overview);
    const approved = new Set((await approvalsOf(this.#store, id)).map(({ fingerprint }) => fingerprint));
    const groups = stored.groups.map((group) => ({ ...group, approved: approved.has(group.fingerprint) }));
    return {
      ...stored,
      verdict: stored.verdict === 'failed' ? 'failed' : verdictOf({ cases: [], diagnostics: [], groups }),
      groups,
      ...(snapshotTakenAt && { snapshot: snapshotAge(snapshotTakenAt, job.createdAt) }),
    };
  }

  headings(): Promise<CaseHeading[]> {
    return this.#blobs.readJson(this.#index.headings);
  }

  async case(id: string): Promise<CaseReport | undefined> {
    const page = this.#index.pages.findLast(([firstCase]) => compareBytewise(firstCase, id) <= 0);
    return page && (await this.#blobs.readJson<CaseReport[]>(page[1])).find((report) => report.id === id);
  }

  /** The cases, as the JSON text of one list after another. */
  async *pages(): AsyncGenerator<string> {
    const addresses = this.#index.pages.map(([, address]) => address);
    for (let first = 0; first < addresses.length; first += PAGES_PER_QUERY) {
      const portion = addresses.slice(first, first + PAGES_PER_QUERY);
      yield* portion.map(await this.#blobs.readAll(portion));
      await nextTurn();
    }
  }

  /** Enough for a comment, which shows changes only as the groups have them. */
  async withoutChanges(): Promise<CheckReport> {
    const cases: CaseReport[] = [];
    for await (const page of this.pages()) {
      cases.push(...(JSON.parse(page) as CaseReport[]).map((report) => ({ ...report, changes: [], composite: [] })));
    }
    return { ...(await this.overview()), cases };
  }
}

export function snapshotAge(takenAt: Date, checkedAt: Date): NonNullable<CheckReport['snapshot']> {
  const ageSeconds = Math.max(0, Math.round((checkedAt.getTime() - takenAt.getTime()) / 1000));
  return { takenAt: takenAt.toISOString(), ageSeconds };
}
