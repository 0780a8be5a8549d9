import { renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Cipher } from '../cipher.ts';
import { flushToDisk, KEY_FILE, keptSecret, MIRROR_FOLDER } from '../database/data-folder.ts';
import type { Connection } from '../database/database.ts';
import { migrate } from '../database/migrations.ts';
import { MAINTENANCE_SETTINGS, quoted, type Session, tablesOf } from '../database/session.ts';
import {
  cipherOf,
  fits,
  type KeyRecord,
  keyIn,
  NEXT_KEY_FILE,
  propertiesOf,
  readKeyRecord,
  requireKey,
  retiredKeyFile,
} from '../encryption-key.ts';
import { SetupError } from '../errors.ts';
import { reencrypt } from './reencrypt.ts';

export interface Rotation {
  readonly dataFolder: string;
  /** Without it, the present key is the generated one. */
  readonly key: string | undefined;
  /** Without it, a key is generated. */
  readonly newKey: string | undefined;
  readonly report: (progress: string) => void;
}

/** Under the time after which Postgres would end someone's transaction as a deadlock. */
const LOCK_MS = 500;
const LOCK_NOT_AVAILABLE = '55P03';

/**
 * Puts the database under a new key in one transaction. A generated key is on disk before that begins, so one of the two
 * keys opens everything wherever this is killed, and running it again finishes. Gives the file of a retired key.
 */
export async function rotateKey(connection: Connection, rotation: Rotation): Promise<string | undefined> {
  const { dataFolder, report } = rotation;
  // First, so that a mistake changes nothing, not even by a migration.
  ciphersFor(await requireRecord(connection), rotation);
  await migrate(connection);
  const tables = (await tablesOf(connection)).map(quoted).join();

  await beginAlone(connection, tables, report);
  let cipher: Cipher;
  try {
    cipher = await switchKeys(connection, rotation);
    await connection.exec('COMMIT');
  } catch (error) {
    await connection.exec('ROLLBACK');
    throw error;
  }

  report('The database is under the new key. Erasing what it held under the old one.');
  rmSync(path.join(dataFolder, MIRROR_FOLDER), { recursive: true, force: true });
  // Statistics hold samples of the rows, and the tables' files hold their earlier versions.
  await connection.exec(`ANALYZE ${tables}`);
  await connection.exec(`VACUUM FULL ${tables}`);
  await connection.eraseLog?.();
  return swapKeyFiles(cipher, dataFolder);
}

async function requireRecord(session: Session): Promise<KeyRecord> {
  const record = await readKeyRecord(session);
  if (record === undefined) throw new SetupError('The service has never used this database, so it has no key.');
  return record;
}

/** `isDone` if an earlier run got as far as its commit. */
function ciphersFor(record: KeyRecord, { dataFolder, key, newKey }: Rotation): { present: Cipher; isDone: boolean } {
  if (key !== undefined && newKey === undefined) {
    throw new SetupError('Set CROSSCHECK_NEW_ENCRYPTION_KEY to the key that is to replace CROSSCHECK_ENCRYPTION_KEY.');
  }
  const target = newKey ?? keyIn(dataFolder, NEXT_KEY_FILE);
  if (fits(target, record) && record.earlierHashKeys !== undefined) {
    return { present: cipherOf(record, target), isDone: true };
  }
  const present = cipherOf(record, requireKey(record, dataFolder, key));
  if (newKey !== undefined && present.hasUsed(newKey)) {
    throw new SetupError('The database has had the key in CROSSCHECK_NEW_ENCRYPTION_KEY already. Make a new one.');
  }
  return { present, isDone: false };
}

/** Begins a transaction that has every table to itself. It gives way until it gets them all. */
async function beginAlone(session: Session, tables: string, report: Rotation['report']): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      await session.exec(`
        BEGIN ISOLATION LEVEL READ COMMITTED;
        ${MAINTENANCE_SETTINGS}
        SET LOCAL lock_timeout = ${LOCK_MS};
        LOCK TABLE "Job", ${tables} IN ACCESS EXCLUSIVE MODE`);
      return;
    } catch (error) {
      await session.exec('ROLLBACK');
      if ((error as { code?: string }).code !== LOCK_NOT_AVAILABLE) throw error;
      if (attempt === 3) report('Waiting for a backup, or whatever else is using the database.');
      await sleep(LOCK_MS);
    }
  }
}

async function switchKeys(session: Session, rotation: Rotation): Promise<Cipher> {
  const { dataFolder, newKey, report } = rotation;
  const { present, isDone } = ciphersFor(await requireRecord(session), rotation);
  if (isDone) return present;
  // Clears away the next key of a run that was killed, which may have leaked since.
  swapKeyFiles(present, dataFolder);
  const next = present.rotatedTo(newKey ?? keptSecret(path.join(dataFolder, NEXT_KEY_FILE)));
  await reencrypt(session, { from: present, to: next }, report);
  for (const { name, value } of propertiesOf(next)) {
    await session.query(
      'INSERT INTO "Property" (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2',
      [name, value],
    );
  }
  return next;
}

/** Makes the data folder agree with the key that is in use. Gives the file to which it moved the old key, if any. */
function swapKeyFiles(inUse: Cipher, dataFolder: string): string | undefined {
  const [key, nextKey] = [keyIn(dataFolder), keyIn(dataFolder, NEXT_KEY_FILE)];
  const isInUse = (candidate: string | undefined): boolean =>
    candidate !== undefined && new Cipher(candidate).checkValue === inUse.checkValue;
  const isReplaced = key !== undefined && !isInUse(key) && (isInUse(nextKey) || inUse.hasUsed(key));
  const retired = isReplaced ? move(dataFolder, KEY_FILE, retiredNameOf(key)) : undefined;
  if (nextKey !== undefined) move(dataFolder, NEXT_KEY_FILE, isInUse(nextKey) ? KEY_FILE : retiredNameOf(nextKey));
  return retired;
}

/** No key is ever deleted, since a backup may need it. */
const retiredNameOf = (key: string): string => retiredKeyFile(new Cipher(key).checkValue);

function move(folder: string, name: string, newName: string): string {
  renameSync(path.join(folder, name), path.join(folder, newName));
  flushToDisk(folder);
  return path.join(folder, newName);
}
