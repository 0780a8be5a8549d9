import { randomUUID } from 'node:crypto';
import type { Static } from 'typebox';
import type { CheckSummary } from '../api/schemas/check.ts';
import { VERDICTS } from '../reports/check-sections.ts';
import type { Answer } from './answers.ts';
import { EXIT_CODES } from './check/flags.ts';
import { followCheck } from './check/follow.ts';
import type { ServerClient } from './server-client.ts';

export interface ReviewFlags {
  readonly reason?: string;
}

type Summary = Static<typeof CheckSummary>;

const routeOf = (id: string, part: string): string => `/checks/${encodeURIComponent(id)}/${part}?view=summary`;

const bodyOf = (fingerprints: readonly string[], { reason }: ReviewFlags): object => ({
  fingerprints: fingerprints.length > 0 ? fingerprints : undefined,
  reason,
});

export async function approve(
  client: ServerClient,
  id: string,
  fingerprints: string[],
  flags: ReviewFlags,
): Promise<string> {
  const { verdict } = await client.post<Summary>(routeOf(id, 'approvals'), { body: bodyOf(fingerprints, flags) });
  return verdict === 'passed' ? 'The check passes.' : 'Approved. Other groups still need approval.';
}

export async function withdraw(
  client: ServerClient,
  id: string,
  fingerprints: string[],
  flags: ReviewFlags,
): Promise<string> {
  await client.post(routeOf(id, 'withdrawals'), { body: bodyOf(fingerprints, flags) });
  return 'Withdrawn. The check needs approval again.';
}

export async function rerun(client: ServerClient, id: string): Promise<Answer> {
  const started = await client.post<Summary>(routeOf(id, 'reruns'), { headers: { 'idempotency-key': randomUUID() } });
  const { verdict, summary } = await followCheck(client, started);
  if (verdict === null) throw new Error('the check ended with no verdict');
  return { text: `${VERDICTS[verdict]}: ${summary}`, exitCode: EXIT_CODES[verdict] };
}
