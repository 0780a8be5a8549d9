import { existsSync } from 'node:fs';
import path from 'node:path';
import { pino } from 'pino';
import { restoreBackup, writeBackup } from '../store/backups.ts';
import { DATABASE_FOLDER, KEY_FILE } from '../store/database/data-folder.ts';
import type { Connection } from '../store/database/database.ts';
import { connectEmbedded } from '../store/database/embedded.ts';
import { connectPostgres } from '../store/database/postgres.ts';
import { dump, load } from '../store/dump.ts';
import { SetupError } from '../store/errors.ts';
import { rotateKey } from '../store/rotation/rotate-key.ts';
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

export function rotateEncryptionKey(): Promise<void> {
  return runToEnd(async (onStop) => {
    const settings = readSettings(process.env);
    const { dataFolder, encryptionKey: key, newEncryptionKey: newKey } = settings;
    if (settings.databaseUrl === undefined) requireEmbeddedDatabase(settings);
    const report = (line: string): void => print(`${line}\n`);
    const retired = await rotateKey(await connect(settings, onStop), { dataFolder, key, newKey, report });
    report(
      newKey === undefined
        ? `Done. The new key is in ${path.join(dataFolder, KEY_FILE)}. Back it up, and start the service.`
        : 'Done. Set CROSSCHECK_ENCRYPTION_KEY to the new key for every server and worker, and start them.',
    );
    report(`Earlier backups open only with the old key${retired ? `, which is kept in ${retired}` : ''}.`);
    report(
      'If that key has leaked, they are exposed: delete them, and replace the forge tokens, the webhook secrets and ' +
        'any secret in the stored files.',
    );
  });
}

function requireEmbeddedDatabase({ dataFolder }: Settings): void {
  if (existsSync(path.join(dataFolder, DATABASE_FOLDER))) return;
  throw new SetupError(`There is no database in ${dataFolder}. Set CROSSCHECK_DATA_DIR to the service's data folder.`);
}

async function connect({ databaseUrl, dataFolder, logLevel }: Settings, onStop: OnStop): Promise<Connection> {
  const connection = await (databaseUrl === undefined
    ? connectEmbedded(dataFolder, pino({ level: logLevel }))
    : connectPostgres(databaseUrl));
  onStop(() => connection.close());
  return connection;
}
