import path from 'node:path';
import type { PGlite } from '@electric-sql/pglite';
import { PrismaPGlite } from 'pglite-prisma-adapter';
import type { Logger } from 'pino';
import { SetupError } from '../errors.ts';
import { PrismaClient } from '../generated/client.ts';
import { createDataFolder, DATABASE_FOLDER } from './data-folder.ts';
import { type Connection, type Database, transactionOptions } from './database.ts';
import { DISK_FULL, diskOf, hasRoomToRun } from './disk-space.ts';
import { openDurablePGlite } from './durable-pglite.ts';
import { lockFolder } from './folder-lock.ts';
import { migrate } from './migrations.ts';
import type { Session } from './session.ts';

const UPKEEP_MS = 60_000;

/** Opens PGlite in a data folder, which no other process can then open. */
export async function openEmbedded(dataFolder: string, log: Logger): Promise<Database> {
  createDataFolder(dataFolder);
  const disk = diskOf(dataFolder);
  if (!hasRoomToRun(disk)) throw new SetupError(`${DISK_FULL} Make room for ${dataFolder}, and start again.`);
  const connection = await connectEmbedded(dataFolder, log);
  const { pglite } = connection;
  await migrate(connection).catch(async (error: unknown) => {
    await connection.close();
    throw error;
  });
  const prisma = new PrismaClient({ adapter: new PrismaPGlite(pglite), transactionOptions });
  // We hold the lock, so whoever held these leases is gone.
  await prisma.$executeRaw`UPDATE "Job" SET status = 'queued' WHERE status = 'running' AND "pausedAttempt" < attempt`;

  const timer = setInterval(() => {
    keepUp(pglite).catch((error: unknown) => log.error({ err: error }, 'Database upkeep failed'));
  }, UPKEEP_MS).unref();

  return {
    prisma,
    ...disk,
    async close() {
      clearInterval(timer);
      await prisma.$disconnect();
      await connection.close();
    },
  };
}

export async function connectEmbedded(dataFolder: string, log: Logger): Promise<Connection & { pglite: PGlite }> {
  createDataFolder(dataFolder);
  const unlock = await lockFolder(dataFolder, log);
  const pglite = await openDurablePGlite(path.join(dataFolder, DATABASE_FOLDER)).catch(async (error: unknown) => {
    await unlock();
    throw error;
  });
  return { ...sessionOf(pglite), pglite, eraseLog: () => eraseLog(pglite), close: () => pglite.close().then(unlock) };
}

export function sessionOf(pglite: PGlite): Session {
  return { exec: (script) => pglite.exec(script), query: (text, values) => pglite.query(text, values) };
}

/** Postgres reuses the files of its log, so each is written over before it goes. Old statistics go too. */
async function eraseLog(pglite: PGlite): Promise<void> {
  await pglite.exec('VACUUM FULL pg_statistic');
  await pglite.exec('SET wal_recycle = off');
  const { rows } = await pglite.query('SELECT FROM pg_ls_waldir() WHERE name >= pg_walfile_name(pg_current_wal_lsn())');
  await pglite.exec("SELECT pg_logical_emit_message(false, '', ''), pg_switch_wal();".repeat(rows.length));
  await pglite.exec('CHECKPOINT');
}

/** PGlite has no background processes to reclaim dead rows, gather statistics or trim its log. */
async function keepUp(pglite: PGlite): Promise<void> {
  const { rows } = await pglite.query<{ written: boolean }>(
    'SELECT pg_current_wal_insert_lsn() - checkpoint_lsn > 1000000 AS written FROM pg_control_checkpoint()',
  );
  if (!rows[0]?.written) return;
  await pglite.exec('VACUUM (ANALYZE)');
  await pglite.exec('CHECKPOINT');
}
