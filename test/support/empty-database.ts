import { cpSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { digestOf } from '../../scripts/digest.ts';
import { DATABASE_FOLDER } from '../../src/store/database/data-folder.ts';

// PGlite takes seconds to make a database, so most tests start from a copy. It has no tables: they still migrate it.
const kept = () => `.cache/empty-database/${digestOf(['package-lock.json', 'src/store/database/durable-pglite.ts'])}`;

export async function makeEmptyDatabase() {
  const folder = kept();
  if (existsSync(folder)) return;
  rmSync(path.dirname(folder), { recursive: true, force: true });
  mkdirSync(path.dirname(folder), { recursive: true });
  const { openDurablePGlite } = await import('../../src/store/database/durable-pglite.ts');
  await (await openDurablePGlite(`${folder}.open`)).close();
  renameSync(`${folder}.open`, folder);
}

/** Gives the data folder back. */
export function withEmptyDatabase(dataFolder) {
  cpSync(kept(), path.join(dataFolder, DATABASE_FOLDER), { recursive: true });
  return dataFolder;
}
