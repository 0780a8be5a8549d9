import { existsSync } from 'node:fs';
import path from 'node:path';
import { pino } from 'pino';
import { restoreBackup, writeBackup } from '../store/backups.ts';
import { DATABASE_FOLDER, KEY_FILE } from '../store/data-folder.ts';
import { dump, load } from '../store/dump.ts';
import { connectEmbedded } from '../store/embedded.ts';
import { SetupError } from '../store/errors.ts';
import type { Session } from '../store/migrations.ts';
import { connectPostgres } from '../store/postgres.ts';
import { print } from './output.ts';
import { type OnStop, runToEnd } from './serve-lifecycle.ts';
import { readSettings, type Settings } from './settings.ts';

export function backup(folder: string): Promise<void> {
  return runToEnd(async (onStop) => {
    const settings = readSettings(process.env);
    if (settings.databaseUrl === undefined) requireEmbeddedDatabase(settings);
    await writeBackup(await connect(settings, onStop), settings.dataFolder, path.resolve(folder));
    const advice =
      settings.encryptionKey === undefined && existsSync(path.join(folder, KEY_FILE))
        ? 'It holds the encryption key, so guard it as you do the data folder.'
        : 'It can be read only with CROSSCHECK_ENCRYPTION_KEY, so keep that too.';
    print(`Wrote ${folder}. ${advice}\n`);
  });
}

export function restore(folder: string): Promise<void> {
  return runToEnd(async (onStop) => {
    const settings = readSettings(process.env);
    const count = await restoreBackup(await connect(settings, onStop), settings.dataFolder, folder);
    print(`Restored ${count} rows.\n`);
  });
}

export function moveToPostgres(): Promise<void> {
  return runToEnd(async (onStop) => {
    const settings = readSettings(process.env);
    if (settings.databaseUrl === undefined) throw new SetupError('Set DATABASE_URL to a new Postgres database.');
    requireEmbeddedDatabase(settings);
    const embedded = await connect({ ...settings, databaseUrl: undefined }, onStop);
    const count = await load(await connect(settings, onStop), dump(embedded));
    print(
      `Copied ${count} rows. Start the service with this DATABASE_URL, and with the same key as before.\n` +
        `${path.join(settings.dataFolder, DATABASE_FOLDER)} is unchanged, and is no longer needed.\n`,
    );
  });
}

function requireEmbeddedDatabase({ dataFolder }: Settings): void {
  if (existsSync(path.join(dataFolder, DATABASE_FOLDER))) return;
  throw new SetupError(`There is no database in ${dataFolder}. Set CROSSCHECK_DATA_DIR to the service's data folder.`);
}

async function connect({ databaseUrl, dataFolder, logLevel }: Settings, onStop: OnStop): Promise<Session> {
  const connection = await (databaseUrl === undefined
    ? connectEmbedded(dataFolder, pino({ level: logLevel }))
    : connectPostgres(databaseUrl));
  onStop(() => connection.close());
  return connection;
}
