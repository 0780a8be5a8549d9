import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Static } from 'typebox';
import type { CheckSummary } from '../api/schemas/check.ts';
import type { Snapshot } from '../api/schemas/project.ts';
import { printable } from '../reports/terminal.ts';
import { messageOf } from '../support/errors.ts';
import { fileText } from '../support/file-text.ts';
import { counted } from '../support/text.ts';
import { EXIT_CODES } from './check/flags.ts';
import { print, printAside } from './output.ts';
import { projectRoute, ServerClient } from './server-client.ts';

export interface ApproveFlags {
  readonly server: string;
  readonly reason?: string;
}

export interface SnapshotFlags {
  readonly server: string;
  readonly project?: string;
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

export async function sendSnapshot(names: readonly string[], { server, project }: SnapshotFlags): Promise<string> {
  const client = new ServerClient(server);
  const files = new Map<string, string>();
  for (const [index, name] of names.entries()) {
    const shown = name === '-' ? 'fleet.yaml' : path.basename(name);
    files.set(
      files.has(shown) ? `${index + 1}-${shown}` : shown,
      fileText(name === '-' ? await buffer(process.stdin) : await readFile(name)),
    );
  }
  const body = { files: Object.fromEntries(files) };
  const { objects } = await client.post<Static<typeof Snapshot>>(`${await projectRoute(client, project)}/snapshots`, {
    body,
  });
  return `Stored a snapshot of ${counted(objects, 'object')}.`;
}
