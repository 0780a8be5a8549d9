import { idBoundaryAt } from './ids.ts';

export interface PageRequest {
  readonly limit: number;
  /** The `next` of the page before. */
  readonly cursor?: string;
  readonly since?: Date;
  readonly until?: Date;
  /** Which come first. The newest, by default. */
  readonly order?: 'newest' | 'oldest';
}

export interface Page<T> {
  readonly items: T[];
  readonly next: string | null;
}

interface PageQuery {
  readonly where: { AND: { id: { lt: string } | { gt: string } }[] };
  readonly orderBy: { id: 'asc' | 'desc' };
  readonly take: number;
}

/** Reads one page of any table with time-ordered ids. New rows never shift a later page. */
export async function readPage<Row extends { readonly id: string }>(
  { limit, cursor, since, until, order }: PageRequest,
  findMany: (query: PageQuery) => Promise<Row[]>,
): Promise<Page<Row>> {
  const bounds: PageQuery['where']['AND'] = [];
  if (cursor !== undefined) bounds.push({ id: order === 'oldest' ? { gt: cursor } : { lt: cursor } });
  if (since !== undefined) bounds.push({ id: { gt: idBoundaryAt(since) } });
  if (until !== undefined) bounds.push({ id: { lt: idBoundaryAt(until) } });
  const orderBy = { id: order === 'oldest' ? 'asc' : 'desc' } as const;
  const rows = await findMany({ where: { AND: bounds }, orderBy, take: limit + 1 });
  const items = rows.slice(0, limit);
  return { items, next: rows.length > limit ? (items.at(-1)?.id ?? null) : null };
}
