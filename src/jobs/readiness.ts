import type { Services } from './services.ts';

/** Undefined while the database and the queue work. */
export async function whyUnready(
  { store, queue }: Pick<Services, 'store' | 'queue'>,
  exclude?: 'queue',
): Promise<string | undefined> {
  if (!(await store.isReachable())) return 'The database is unreachable.';
  if (exclude !== 'queue' && !(await queue.isWorking())) return 'The queue on Redis does not work. The log says why.';
  return undefined;
}
