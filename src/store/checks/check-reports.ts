import { setImmediate as nextTurn } from 'node:timers/promises';
import type { CaseReport, CheckReport } from '../../check/report.ts';
import { verdictOf } from '../../check/verdict/verdict.ts';
import { compareBytewise } from '../../manifests/json.ts';
import { MASKING_EDITION } from '../../secrets/edition.ts';
import type { CaseHeading, PackedReport } from '../../tasks/checks/packed-report.ts';
import { approvalsOf } from '../approvals/approvals.ts';
import type { BlobBatch, Blobs } from '../blobs.ts';
import { snapshotsOfCheck } from '../snapshots.ts';
import type { Store } from '../store.ts';
import type { StoredCheck } from './checks.ts';

/** Where the parts of a report are. Parts that two reports share are stored once. */
interface ReportIndex {
  readonly format: 1;
  readonly masking?: number;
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
  const index: ReportIndex = { format: 1, masking: MASKING_EDITION, overview, headings, pages };
  return batch.add(JSON.stringify(index), [overview, headings, ...pages.map(([, address]) => address)]);
}

/** Takes and gives the JSON text of an overview or a page. */
type Remask = (text: string) => Promise<string>;

/** `remask` is used only if an earlier release masked the report. */
export async function openReport(store: Store, check: StoredCheck, remask: Remask): Promise<StoredReport | undefined> {
  if (check.reportBlob === null) return undefined;
  const index = await store.blobs.readJson<ReportIndex>(check.reportBlob);
  return new StoredReport(
    store,
    check,
    index,
    index.masking === MASKING_EDITION ? (text) => Promise.resolve(text) : remask,
  );
}

/** A report, of which only the parts that are asked for are read. */
export class StoredReport {
  readonly #store: Store;
  readonly #blobs: Blobs;
  readonly #check: StoredCheck;
  readonly #index: ReportIndex;
  readonly #shown: Remask;

  constructor(store: Store, check: StoredCheck, index: ReportIndex, shown: Remask) {
    this.#shown = shown;
    this.#store = store;
    this.#blobs = store.blobs;
    this.#check = check;
    this.#index = index;
  }

  /** With the approvals so far. */
  async overview(): Promise<Overview> {
    const { id, snapshotTakenAt, job } = this.#check;
    const stored = await this.#read<Overview>(this.#index.overview);
    const approved = new Set((await approvalsOf(this.#store, id)).map(({ fingerprint }) => fingerprint));
    const groups = stored.groups.map((group) => ({ ...group, approved: approved.has(group.fingerprint) }));
    const clusters = (await snapshotsOfCheck(this.#store, this.#check)).map(({ cluster, takenAt }) => ({
      name: cluster,
      ...snapshotAge(new Date(takenAt), job.createdAt),
    }));
    return {
      ...stored,
      verdict: stored.verdict === 'failed' ? 'failed' : verdictOf({ cases: [], diagnostics: [], groups }),
      groups,
      ...(snapshotTakenAt && { snapshot: snapshotAge(snapshotTakenAt, job.createdAt) }),
      ...(clusters.some(({ name }) => name !== '') && { clusters }),
    };
  }

  headings(): Promise<CaseHeading[]> {
    return this.#blobs.readJson(this.#index.headings);
  }

  async case(id: string): Promise<CaseReport | undefined> {
    const page = this.#index.pages.findLast(([firstCase]) => compareBytewise(firstCase, id) <= 0);
    return page && (await this.#read<CaseReport[]>(page[1])).find((report) => report.id === id);
  }

  /** The cases, as the JSON text of one list after another. */
  async *pages(): AsyncGenerator<string> {
    const addresses = this.#index.pages.map(([, address]) => address);
    for (let first = 0; first < addresses.length; first += PAGES_PER_QUERY) {
      const portion = addresses.slice(first, first + PAGES_PER_QUERY);
      for (const page of portion.map(await this.#blobs.readAll(portion))) yield await this.#shown(page);
      await nextTurn();
    }
  }

  /** Enough for a comment, which shows changes only as the groups have them, and names each kind that is not covered. */
  async withoutChanges(): Promise<CheckReport> {
    const cases: CaseReport[] = [];
    const uncoveredKinds = new Set<string>();
    for await (const page of this.pages()) {
      for (const report of JSON.parse(page) as CaseReport[]) {
        const changes = report.changes.filter(
          ({ isUncovered, kind }) => isUncovered && !uncoveredKinds.has(kind) && uncoveredKinds.add(kind),
        );
        cases.push({ ...report, changes, composite: [], drift: undefined });
      }
    }
    return { ...(await this.overview()), cases };
  }

  async #read<Part>(address: string): Promise<Part> {
    return JSON.parse(await this.#shown(await this.#blobs.read(address))) as Part;
  }
}

export function snapshotAge(takenAt: Date, checkedAt: Date): NonNullable<CheckReport['snapshot']> {
  const ageSeconds = Math.max(0, Math.round((checkedAt.getTime() - takenAt.getTime()) / 1000));
  return { takenAt: takenAt.toISOString(), ageSeconds };
}
