import type { CaseOutcome } from '../check/outcome.ts';
import { type StoredCheck, withJobAndProject } from './checks.ts';
import { columnText } from './column-text.ts';
import type { Transaction } from './database.ts';
import { type Check, Prisma } from './generated/client.ts';
import { type Page, type PageRequest, readPage } from './pages.ts';
import type { Store } from './store.ts';

export interface TimelineFilter {
  readonly case?: string;
  /** A key. */
  readonly resource?: string;
  /** Of an XR, or the key, name or external name of a resource. */
  readonly name?: string;
  readonly branch?: string;
}

export interface Sighting {
  readonly id: string;
  readonly check: StoredCheck;
  readonly caseId: string;
  /** The keys that the name stands for. Absent if the whole case is meant. */
  readonly keys?: readonly string[];
}

/** Enough for a million cases. The rest of an id keeps the order of the checks. */
const INDEX_DIGITS = 5;
/** Three of these fit in an entry of an index, whatever their script. */
const indexed = (text: string): string => columnText(text, 280);

/** Indexes the real cases that changed. `first` is the place of the first outcome in its check. */
export async function addToTimeline(
  { cipher }: Store,
  transaction: Transaction,
  { id: checkId, projectId, trigger, baseBlob }: Check,
  first: number,
  outcomes: readonly CaseOutcome[],
): Promise<void> {
  const changed = outcomes
    .map((outcome, offset) => ({ ...outcome, index: first + offset }))
    .filter(({ report }) => !report.generated)
    .filter(
      ({ report: { status, changes } }) => changes.length > 0 || ['changed', 'added', 'removed'].includes(status),
    );
  if (changed.length === 0 || trigger === 'comparison') return;

  const entries = changed.map(({ report: { id, changes }, index }) => ({
    id: checkId.slice(0, -INDEX_DIGITS) + index.toString(16).padStart(INDEX_DIGITS, '0'),
    caseId: indexed(id),
    resources: [...new Set(changes.map(({ resource }) => indexed(resource)))],
    digest: baseBlob === null ? cipher.hash(`timeline ${JSON.stringify(changes)}`) : null,
  }));
  // With no base every case is new each time, which is news only if it renders differently.
  await transaction.$executeRaw`
    INSERT INTO "TimelineEntry" (id, "checkId", "projectId", "caseId", resources, digest)
    SELECT entry.id, ${checkId}::uuid, ${projectId}::uuid, entry."caseId", entry.resources, entry.digest
    FROM json_to_recordset(${JSON.stringify(entries)}::text::json) AS entry(id uuid, "caseId" text, resources text[], digest text)
    WHERE entry.digest IS NULL OR entry.digest IS DISTINCT FROM (
      SELECT digest FROM "TimelineEntry" WHERE "projectId" = ${projectId}::uuid AND "caseId" = entry."caseId"
      ORDER BY id DESC LIMIT 1)`;

  const names = changed.flatMap(({ report, names = [] }) =>
    names.map(([resource, name]) => [name, report.id, resource].map(indexed)),
  );
  // One order for all writers, or two could deadlock.
  await transaction.$executeRaw`
    INSERT INTO "TimelineName" ("projectId", name, "caseId", resource)
    SELECT ${projectId}::uuid, known->>0, known->>1, known->>2
    FROM json_array_elements(${JSON.stringify(names)}::text::json) AS known
    ORDER BY 3, 2, 4 ON CONFLICT DO NOTHING`;
}

export async function readTimeline(
  { prisma }: Store,
  projectId: string,
  filter: TimelineFilter,
  page: PageRequest,
): Promise<Page<Sighting>> {
  const ofNamed = await casesNamed(prisma, projectId, filter.name);
  const { items, next } = await readPage(page, ({ where, take }) => {
    const bounds = where.AND.map(({ id }) =>
      'lt' in id ? Prisma.sql`entry.id < ${id.lt}::uuid` : Prisma.sql`entry.id >= ${id.gte}::uuid`,
    );
    const keys = filter.name === undefined ? Prisma.sql`NULL::text[]` : Prisma.sql`ARRAY(${keysNamed(filter.name)})`;
    return prisma.$queryRaw<{ id: string; checkId: string; caseId: string; keys: string[] | null }[]>`
      SELECT entry.id, entry."checkId", entry."caseId", ${keys} AS keys
      FROM "TimelineEntry" AS entry JOIN "Check" ON "Check".id = entry."checkId"
      WHERE entry."projectId" = ${projectId}::uuid AND ${Prisma.join([...conditionsOf(filter), ...ofNamed, ...bounds], ' AND ')}
      ORDER BY entry.id DESC LIMIT ${take}`;
  });
  const where = { id: { in: items.map(({ checkId }) => checkId) } };
  const checks = await prisma.check.findMany({ where, include: withJobAndProject });
  const sightings = items.flatMap(({ id, checkId, caseId, keys }) => {
    const check = checks.find((candidate) => candidate.id === checkId);
    return check ? [{ id, check, caseId, keys: keys === null || keys.includes('') ? undefined : keys }] : [];
  });
  return { items: sightings, next };
}

/** Says nothing new, but with the ids spelled out Postgres reads only those cases' entries, not the whole history. */
async function casesNamed(prisma: Store['prisma'], projectId: string, name: string | undefined): Promise<Prisma.Sql[]> {
  if (name === undefined) return [];
  const known = await prisma.timelineName.findMany({
    where: { projectId, name: indexed(name) },
    select: { caseId: true },
  });
  return [Prisma.sql`entry."caseId" = ANY(${known.map(({ caseId }) => caseId)}::text[])`];
}

function conditionsOf({ case: caseId, resource, name, branch }: TimelineFilter): Prisma.Sql[] {
  return [
    Prisma.sql`"Check".verdict IS NOT NULL`,
    caseId !== undefined && Prisma.sql`entry."caseId" = ${indexed(caseId)}`,
    resource !== undefined && Prisma.sql`${indexed(resource)} = ANY(entry.resources)`,
    name !== undefined && Prisma.sql`EXISTS (${keysNamed(name)})`,
    branch !== undefined && Prisma.sql`"Check".branch = ${columnText(branch)}`,
  ].filter((condition) => condition !== false);
}

function keysNamed(name: string): Prisma.Sql {
  return Prisma.sql`
    SELECT known.resource FROM "TimelineName" AS known
    WHERE known."projectId" = entry."projectId" AND known.name = ${indexed(name)} AND known."caseId" = entry."caseId"
      AND (known.resource = '' OR known.resource = ANY(entry.resources))`;
}
