import type { Static } from 'typebox';
import type { CheckSummary } from '../api/schemas/check.ts';
import { printable } from '../reports/terminal.ts';
import { messageOf } from '../support/errors.ts';
import { EXIT_CODES } from './check/flags.ts';
import { print, printAside } from './output.ts';
import { ServerClient } from './server-client.ts';

export interface ApproveFlags {
  readonly server: string;
  readonly reason?: string;
}

/** Prints what an action says or throws, and gives the exit code. */
export async function reported(action: Promise<string>): Promise<number> {
  try {
    print(`${await action}\n`);
    return 0;
  } catch (error) {
    printAside(`crosscheck: ${printable(messageOf(error))}\n`);
    return EXIT_CODES['could-not-run'];
  }
}

export async function approve(
  id: string,
  fingerprints: readonly string[],
  { server, reason }: ApproveFlags,
): Promise<string> {
  const body = { fingerprints: fingerprints.length > 0 ? fingerprints : undefined, reason };
  const route = `/checks/${encodeURIComponent(id)}/approvals?view=summary`;
  const { verdict } = await new ServerClient(server).post<Static<typeof CheckSummary>>(route, { body });
  return verdict === 'passed' ? 'The check passes.' : 'Approved. Other groups still need approval.';
}
