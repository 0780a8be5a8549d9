import type { Static } from 'typebox';
import type { CheckSummary } from '../../api/schemas/check.ts';
import { printAside } from '../output.ts';
import type { ServerClient } from '../server-client.ts';
import { showProgress } from './progress.ts';

type Summary = Static<typeof CheckSummary>;

/** Prints where a check of the service is, and waits for its end. Throws if it could not run. */
export async function followCheck(client: ServerClient, started: Summary): Promise<Summary> {
  printAside(`Check ${client.url}/checks/${started.id}\n`);
  const onProgress = showProgress();
  let check = started;
  while (check.status === 'queued' || check.status === 'running') {
    check = await client.get(`/checks/${check.id}?view=summary`, { prefer: 'wait=1' });
    if (check.progress) onProgress(check.progress.done, check.progress.total);
  }
  if (check.status === 'failed') throw new Error(check.error);
  return check;
}
