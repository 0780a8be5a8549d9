import { mayBeSameCase, unqualified } from '../../check/case-ids.ts';
import type { CaseOutcome } from '../../check/outcome.ts';
import { columnText } from '../database/column-text.ts';
import type { Transaction } from '../database/database.ts';
import { type Check, Prisma } from '../generated/client.ts';
import { branchesMatching, type Match, matching } from '../matching.ts';
import { type Page, type PageRequest, readPage } from '../pages.ts';
import type { Store } from '../store.ts';
import { type StoredCheck, withJobAndProject } from './checks.ts';

export interface TimelineFilter {
  readonly case?: string;
  /** A key. */
  readonly resource?: string;
  /** Of an XR, or the key, name or external name of a resource. */
  readonly name?: string;
  readonly branch?: string;
  readonly match?: Match;
  /** An id. */
  readonly check?: string;
  readonly pullRequest?: number;
  readonly verdict?: string;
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
  check: Check,
  first: number,
  outcomes: readonly CaseOutcome[],
): Promise<void> {
  const { id: checkId, projectId, trigger } = check;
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
    digest: changes.every(({ action }) => action === 'create')
      ? cipher.hash(`timeline ${JSON.stringify(changes)}`)
      : null,
  }));
  await transaction.$executeRaw`
    INSERT INTO "TimelineEntry" (id, "checkId", "projectId", "caseId", resources, digest)
    SELECT entry.id, ${checkId}::uuid, ${projectId}::uuid, entry."caseId", entry.resources, entry.digest
    FROM json_to_recordset(${JSON.stringify(entries)}::text::json) AS entry(id uuid, "caseId" text, resources text[], digest text)
    WHERE ${await isNews(transaction, check)}`;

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

/**
 * With no base every case is new each time, which is news only if it renders differently than it last did on its branch
 * or, failing that, on the default branch. While an earlier check is under way that is not known, so all are kept.
 */
async function isNews(transaction: Transaction, { id, projectId, branch, baseBlob }: Check): Promise<Prisma.Sql> {
  if (baseBlob !== null) return Prisma.sql`TRUE`;
  const underWay = await transaction.job.findFirst({
    where: { status: { in: ['queued', 'running'] }, kind: 'check', projectId, id: { lt: id } },
    select: { id: true },
  });
  if (underWay) return Prisma.sql`TRUE`;
  const lastEntry = (where: Prisma.Sql): Prisma.Sql => Prisma.sql`(
    SELECT coalesce(digest, '') FROM "TimelineEntry" AS earlier JOIN "Check" ON "Check".id = earlier."checkId"
    WHERE earlier."projectId" = ${projectId}::uuid AND earlier."caseId" = entry."caseId" AND "Check".id < ${id}::uuid
      AND "Check".verdict IS NOT NULL AND ${where}
    ORDER BY earlier.id DESC LIMIT 1)`;
  return Prisma.sql`entry.digest IS NULL OR entry.digest IS DISTINCT FROM coalesce(
    ${lastEntry(Prisma.sql`"Check".branch IS NOT DISTINCT FROM ${branch}::text`)},
    ${lastEntry(Prisma.sql`"Check"."onDefaultBranch"`)})`;
}

export async function readTimeline(
  store: Store,
  projectId: string,
  filter: TimelineFilter,
  page: PageRequest,
): Promise<Page<Sighting>> {
  const { prisma } = store;
  const conditions = await conditionsOf(store, projectId, filter);
  const { items, next } = await readPage(page, ({ where, orderBy, take }) => {
    const bounds = where.AND.map(({ id }) =>
      'lt' in id ? Prisma.sql`entry.id < ${id.lt}::uuid` : Prisma.sql`entry.id > ${id.gt}::uuid`,
    );
    const keys =
      filter.name === undefined ? Prisma.sql`NULL::text[]` : Prisma.sql`ARRAY(${keysNamed(filter.name, filter.match)})`;
    return prisma.$queryRaw<{ id: string; checkId: string; caseId: string; keys: string[] | null }[]>`
      SELECT entry.id, entry."checkId", entry."caseId", ${keys} AS keys
      FROM "TimelineEntry" AS entry JOIN "Check" ON "Check".id = entry."checkId"
      WHERE entry."projectId" = ${projectId}::uuid AND ${Prisma.join([...conditions, ...bounds], ' AND ')}
      ORDER BY entry.id ${Prisma.raw(orderBy.id)} LIMIT ${take}`;
  });
  const where = { id: { in: items.map(({ checkId }) => checkId) } };
  const checks = await prisma.check.findMany({ where, include: withJobAndProject });
  const sightings = items.flatMap(({ id, checkId, caseId, keys }) => {
    const check = checks.find((candidate) => candidate.id === checkId);
    return check ? [{ id, check, caseId, keys: keys === null || keys.includes('') ? undefined : keys }] : [];
  });
  return { items: sightings, next };
}

async function conditionsOf(store: Store, projectId: string, filter: TimelineFilter): Promise<Prisma.Sql[]> {
  const { case: caseId, resource, name, match, check, pullRequest, verdict } = filter;
  const branches = await branchesMatching(store, projectId, filter);
  const casesNamed = async (text: string, how?: Match): Promise<string[]> => {
    const where = { projectId, name: matching(indexed(text), how) };
    return (await store.prisma.timelineName.groupBy({ by: ['caseId'], where })).map((known) => known.caseId);
  };
  const idsOf = async (id: string): Promise<string[]> => [
    indexed(id),
    ...(await casesNamed(unqualified(id))).filter((other) => mayBeSameCase(other, id)),
  ];
  return [
    Prisma.sql`"Check".verdict IS NOT NULL`,
    caseId !== undefined && Prisma.sql`entry."caseId" = ANY(${await idsOf(caseId)}::text[])`,
    resource !== undefined && mayHaveChanged(Prisma.sql`${indexed(resource)}`),
    // Says nothing new, but with the ids spelled out Postgres reads only those cases' entries, not the whole history.
    name !== undefined && Prisma.sql`entry."caseId" = ANY(${await casesNamed(name, match)}::text[])`,
    name !== undefined && Prisma.sql`EXISTS (${keysNamed(name, match)})`,
    branches !== undefined && Prisma.sql`"Check".branch = ANY(${branches}::text[])`,
    check !== undefined && Prisma.sql`entry."checkId" = ${check}::uuid`,
    pullRequest !== undefined && Prisma.sql`"Check"."pullRequest" = ${pullRequest}`,
    verdict !== undefined && Prisma.sql`"Check".verdict = ${verdict}`,
  ].filter((condition) => condition !== false);
}

/** An entry with a digest may list all that its XR has. A key that the XR once had, and that it lacks, was then deleted. */
function mayHaveChanged(key: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`(${key} = ANY(entry.resources) OR (entry.digest IS NOT NULL AND EXISTS (
    SELECT FROM "TimelineName" AS once
    WHERE once."projectId" = entry."projectId" AND once.name = ${key} AND once."caseId" = entry."caseId")))`;
}

function keysNamed(name: string, match: Match | undefined): Prisma.Sql {
  const fits =
    match === 'part'
      ? Prisma.sql`strpos(lower(known.name), lower(${indexed(name)})) > 0`
      : Prisma.sql`known.name = ${indexed(name)}`;
  return Prisma.sql`
    SELECT known.resource FROM "TimelineName" AS known
    WHERE known."projectId" = entry."projectId" AND ${fits} AND known."caseId" = entry."caseId"
      AND (known.resource = '' OR known.resource = ANY(entry.resources) OR entry.digest IS NOT NULL)`;
}
