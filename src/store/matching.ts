import { columnText } from './database/column-text.ts';
import type { Store } from './store.ts';

/** How a filter's text is compared: with the whole of a value, or with any part of it in any case. */
export type Match = 'whole' | 'part';

/** A condition on a column. Prisma passes the wildcards of LIKE on as they are. */
export function matching(
  text: string | undefined,
  match: Match | undefined,
): string | { contains: string; mode: 'insensitive' } | undefined {
  if (text === undefined || match !== 'part') return text && columnText(text);
  return { contains: columnText(text).replaceAll(/[\\%_]/g, '\\$&'), mode: 'insensitive' };
}

/** A branch's whole name means that branch alone, or `main` would also bring the proposals on `fix-main`. */
export async function branchesMatching(
  { prisma }: Store,
  projectId: string,
  { branch, match }: { readonly branch?: string; readonly match?: Match },
): Promise<string[] | undefined> {
  if (branch === undefined) return undefined;
  if (match !== 'part') return [columnText(branch)];
  const found = await prisma.check.groupBy({ by: ['branch'], where: { projectId, branch: matching(branch, match) } });
  const names = found.flatMap((group) => group.branch ?? []);
  const whole = names.filter((name) => name.toLowerCase() === branch.toLowerCase());
  return whole.length > 0 ? whole : names;
}
