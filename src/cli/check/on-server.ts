import { randomUUID } from 'node:crypto';
import type { Static } from 'typebox';
import type { CheckSummary } from '../../api/schemas/check.ts';
import type { CheckReport } from '../../check/report.ts';
import type { Comparison } from '../../fetch/compare.ts';
import { printAside } from '../output.ts';
import { projectRoute, ServerClient } from '../server-client.ts';
import { Uploader } from '../uploader.ts';
import type { CheckFlags } from './flags.ts';
import { followCheck } from './follow.ts';
import { placeOf } from './place.ts';

/** Has the service run and keep a check. */
export async function checkOnServer(
  server: string,
  dir: string,
  { head, base, merged, notes, baseCommit }: Comparison,
  flags: CheckFlags,
): Promise<{ report: CheckReport; approveWith: string }> {
  const client = new ServerClient(server);
  const project = await projectRoute(client, flags.project);
  const uploader = new Uploader(client, project, 'files');
  const body = {
    listings: {
      head: await uploader.addBundle(head),
      base: base && (await uploader.addBundle(base)),
      merged: merged && (await uploader.addBundle(merged)),
    },
    notes,
    baseCommit: flags.baseCommit ?? baseCommit,
    ...(await placeOf(dir, flags, process.env)),
  };
  await uploader.flush();
  const check = await client.post<Static<typeof CheckSummary>>(`${project}/checks?view=summary`, {
    body,
    headers: { 'idempotency-key': randomUUID() },
  });
  await followCheck(client, check);
  const report = await client.get<CheckReport>(`/checks/${check.id}/report`);
  const approveWith = `crosscheck approve ${check.id} --server ${client.url}`;
  if (report.verdict === 'needs-approval') printAside(`Approve it on that page, or with: ${approveWith}\n`);
  return { report, approveWith };
}
