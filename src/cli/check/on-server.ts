import { randomUUID } from 'node:crypto';
import type { Static } from 'typebox';
import type { CheckSummary } from '../../api/schemas/check.ts';
import type { CheckReport } from '../../check/report.ts';
import type { Comparison } from '../../fetch/compare.ts';
import type { Bundle } from '../../support/bundle.ts';
import { projectRoute, ServerClient } from '../server-client.ts';
import type { CheckFlags } from './flags.ts';
import { placeOf } from './place.ts';
import { showProgress } from './progress.ts';

/** Has the service run and keep a check. */
export async function checkOnServer(
  server: string,
  dir: string,
  { head, base, merged, notes, baseCommit }: Comparison,
  flags: CheckFlags,
): Promise<CheckReport> {
  const client = new ServerClient(server);
  const body = {
    files: Object.fromEntries(head),
    baseChanges: base && differencesOf(base, head),
    mergeChanges: merged && differencesOf(merged, head),
    notes,
    baseCommit: flags.baseCommit ?? baseCommit,
    ...(await placeOf(dir, flags, process.env)),
  };
  const route = `${await projectRoute(client, flags.project)}/checks?view=summary`;
  let check = await client.post<Static<typeof CheckSummary>>(route, {
    body,
    headers: { 'idempotency-key': randomUUID() },
  });
  process.stderr.write(`Check ${client.url}/checks/${check.id}\n`);

  const onProgress = showProgress();
  while (check.status === 'queued' || check.status === 'running') {
    check = await client.get(`/checks/${check.id}?view=summary`, { prefer: 'wait=1' });
    if (check.progress) onProgress(check.progress.done, check.progress.total);
  }
  if (check.status === 'failed') throw new Error(check.error);
  const report = await client.get<CheckReport>(`/checks/${check.id}/report`);
  if (report.verdict === 'needs-approval') {
    process.stderr.write(`Approve it on that page, or with: crosscheck approve ${check.id} --server ${client.url}\n`);
  }
  return report;
}

/** The files that differ from the head's, with null for those that only the head has. */
function differencesOf(other: Bundle, head: Bundle): Record<string, string | null> {
  const differing = [...new Set([...other.keys(), ...head.keys()])].filter(
    (file) => other.get(file) !== head.get(file),
  );
  return Object.fromEntries(differing.map((file) => [file, other.get(file) ?? null]));
}
