import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Static } from 'typebox';
import type { Snapshot } from '../../api/schemas/project.ts';
import { Sandbox } from '../../sandbox/sandbox.ts';
import { INDEX, SNAPSHOT_FORMAT } from '../../snapshots/layout.ts';
import { rowsOf } from '../../snapshots/open.ts';
import { counted } from '../../support/text.ts';
import { distinctNames } from '../../tasks/snapshots/clusters-of-files.ts';
import { ExportReader, TASKS_AT_ONCE } from '../../tasks/snapshots/export-reader.ts';
import type { Tasks } from '../../tasks/tasks.ts';
import { orCouldNotRun } from '../check/local.ts';
import { Environment } from '../environment.ts';
import { print, printAside } from '../output.ts';
import { projectRoute, ServerClient } from '../server-client.ts';
import { Uploader } from '../uploader.ts';
import { exportFile } from './files.ts';
import { readCluster } from './from-cluster.ts';

export interface SnapshotFlags {
  readonly context?: string;
  readonly dir: string;
  readonly output?: string;
  readonly server?: string;
  readonly project?: string;
  readonly cluster?: string;
}

type Destination = (reader: ExportReader) => Promise<void>;

/** Gives the exit code. */
export function runSnapshot(files: readonly string[], flags: SnapshotFlags): Promise<number> {
  return orCouldNotRun(async () => {
    const { context, dir } = flags;
    if ((context === undefined) === (files.length === 0))
      throw new Error('give either the files of an export, or --context');
    const send = await destinationOf(flags);
    const callEndpoint = (): Promise<never> => Promise.reject(new Error('reading an export calls no function'));
    const sandbox = new Sandbox<Tasks>({
      ...new Environment(process.env).sandboxLimits(),
      size: TASKS_AT_ONCE,
      callEndpoint,
    });
    try {
      const reader = context === undefined ? await readFiles(sandbox, files) : await readCluster(sandbox, context, dir);
      if (reader.counts.objects === 0) throw new Error('the export holds no object');
      await send(reader);
      return 0;
    } finally {
      await sandbox.close();
    }
  });
}

async function readFiles(sandbox: Sandbox<Tasks>, names: readonly string[]): Promise<ExportReader> {
  const reader = new ExportReader(sandbox);
  const files = names.map(exportFile);
  const shown = distinctNames(
    files.map((file) => file.path),
    (file) => path.basename(file),
  );
  for (const [index, { text }] of files.entries()) await reader.read(shown[index] ?? '', text);
  return reader;
}

/** A mistake in the flags shows before the export is read. */
async function destinationOf({
  server,
  project,
  output,
  context,
  cluster = context,
}: SnapshotFlags): Promise<Destination> {
  if (output !== undefined) return (reader) => write(reader, output);
  if (server === undefined) throw new Error('say where the snapshot goes: --server URL, or --output FILE');
  const client = new ServerClient(server);
  const route = await projectRoute(client, project);
  return (reader) => upload(reader, client, route, cluster);
}

/** It is packed here, so the values of Secrets never leave this machine. */
async function upload(reader: ExportReader, client: ServerClient, project: string, cluster = ''): Promise<void> {
  const uploader = new Uploader(client, project, 'snapshot');
  const listing = await uploader.addBundle(reader.pack());
  await uploader.flush();
  const route = `${project}/snapshots/packed?cluster=${encodeURIComponent(cluster)}`;
  const { objects } = await client.post<Static<typeof Snapshot>>(route, { body: { format: SNAPSHOT_FORMAT, listing } });
  print(`Stored a snapshot of ${counted(objects, 'object')}.\n`);
  if (cluster === '') return;
  const { items } = await client.get<{ items: unknown[] }>(`${project}/snapshots?cluster=&limit=1`);
  if (items.length === 0) return;
  printAside(
    `crosscheck: checks also use a snapshot with no cluster's name. If this one replaces it: DELETE /v1${project}/snapshots?cluster=\n`,
  );
}

/** One object in JSON on each line, with stand-ins for the values of Secrets. */
async function write(reader: ExportReader, output: string): Promise<void> {
  async function* lines(): AsyncGenerator<string> {
    for await (const [file, text] of reader.pack()) {
      const rows = file === INDEX ? [] : rowsOf(text).filter(({ part }) => part === undefined);
      yield rows.map(({ object }) => `${JSON.stringify(object)}\n`).join('');
    }
  }
  if (output === '-') return pipeline(lines, process.stdout);
  // Half of such a file would look like a whole one.
  const draft = `${output}.${process.pid}.part`;
  try {
    await pipeline(lines, createWriteStream(draft, { mode: 0o600 }));
    await rename(draft, output);
  } finally {
    await rm(draft, { force: true });
  }
  print(`Wrote a snapshot of ${counted(reader.counts.packed, 'object')}.\n`);
}
