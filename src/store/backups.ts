import {
  constants,
  copyFileSync,
  createReadStream,
  createWriteStream,
  existsSync,
  mkdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { createDataFolder, flushToDisk, KEY_FILE, TOKEN_FILE } from './database/data-folder.ts';
import type { Session } from './database/session.ts';
import { dump, load, verify } from './dump.ts';
import { findGeneratedKey, keyIn, readKeyRecord } from './encryption-key.ts';
import { SetupError } from './errors.ts';

const ROWS_FILE = 'database.jsonl';

/** Writes a new folder with the database and any generated key and token. It gets its name only once it is whole. */
export async function writeBackup(session: Session, dataFolder: string, backup: string): Promise<void> {
  if (existsSync(backup)) throw new SetupError(`${backup} exists already. Name a new folder.`);
  const draft = `${backup}.unfinished-${process.pid}`;
  mkdirSync(path.dirname(backup), { recursive: true });
  createDataFolder(draft);
  try {
    const file = createWriteStream(path.join(draft, ROWS_FILE), { mode: 0o600, flush: true });
    await pipeline(
      dump(session, () => copyKey(session, dataFolder, draft)),
      withLineEnds,
      file,
    );
    copyFiles([TOKEN_FILE], dataFolder, draft);
    renameSync(draft, backup);
    flushToDisk(path.dirname(backup));
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** Gives the number of rows. */
export async function restoreBackup(session: Session, dataFolder: string, backup: string): Promise<number> {
  const rowsFile = path.join(backup, ROWS_FILE);
  if (!existsSync(rowsFile)) throw new SetupError(`${backup} is not a backup: it has no ${ROWS_FILE}.`);
  const [key, keyInUse] = [backup, dataFolder].map((folder) => keyIn(folder));
  if (key !== undefined && keyInUse !== undefined && key !== keyInUse) {
    throw new SetupError(`${dataFolder} holds another key than the backup. Set CROSSCHECK_DATA_DIR to a new folder.`);
  }
  // Otherwise damage would first show as an obscure error of the database.
  await verify(linesIn(rowsFile));
  const count = await load(session, linesIn(rowsFile));
  createDataFolder(dataFolder);
  copyFiles([KEY_FILE, TOKEN_FILE], backup, dataFolder);
  return count;
}

/** The key of the rows that are being dumped, which during or after a rotation need not be the one in the key file. */
async function copyKey(session: Session, dataFolder: string, backup: string): Promise<void> {
  const record = await readKeyRecord(session);
  const key = record && findGeneratedKey(record, dataFolder);
  if (key !== undefined) writeFileSync(path.join(backup, KEY_FILE), `${key}\n`, { mode: 0o600, flush: true });
}

function copyFiles(names: readonly string[], from: string, to: string): void {
  for (const name of names) {
    const [source, target] = [path.join(from, name), path.join(to, name)];
    if (!existsSync(source) || existsSync(target)) continue;
    copyFileSync(source, target, constants.COPYFILE_EXCL);
    flushToDisk(target);
  }
  flushToDisk(to);
}

/** Opens the file only when it is read, since lines that come before then would be lost. */
async function* linesIn(file: string): AsyncGenerator<string> {
  yield* createInterface({ input: createReadStream(file), crlfDelay: Infinity });
}

async function* withLineEnds(lines: AsyncIterable<string>): AsyncGenerator<string> {
  for await (const line of lines) yield `${line}\n`;
}
