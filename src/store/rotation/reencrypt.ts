import type { Cipher } from '../cipher.ts';
import { quoted, rowsOf, type Session } from '../database/session.ts';
import { BLOB_COLUMNS } from '../unused-blobs.ts';
import { moveBlobs } from './move-blobs.ts';
import { type Ciphers, keysIn, recordMoves, reseal } from './rows.ts';

/** Every column that holds what `Cipher.hash` gave, other than the address of a blob. A test looks for more. */
export const HASH_COLUMNS = {
  Job: ['idempotencyKey'],
  Token: ['hash'],
  SignIn: ['hash'],
  Check: ['filesDigest', 'changeDigest'],
  Upload: ['key'],
  TimelineEntry: ['digest'],
  ForgeNote: ['digest'],
};

interface Column {
  readonly table: string;
  readonly column: string;
}

/** A blob is sealed under its address, and anything else under the id of their row. */
const SEALED_COLUMNS = `
  SELECT relname AS table, attname AS column FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
  WHERE attname LIKE 'sealed%' AND relkind = 'r' AND relnamespace = current_schema()::regnamespace`;

/** Rewrites all that depends on the key, within the caller's transaction. */
export async function reencrypt(session: Session, ciphers: Ciphers, report: (progress: string) => void): Promise<void> {
  const sealedColumns = await rowsOf<Column>(session, SEALED_COLUMNS);
  for (const { table, column } of sealedColumns) {
    await session.exec(`ALTER TABLE ${quoted(table)} DROP CONSTRAINT IF EXISTS ${fenceOf(column)}`);
  }
  await session.exec('CREATE TEMPORARY TABLE moves (old text PRIMARY KEY, new text, owner text) ON COMMIT DROP');
  await moveBlobs(session, ciphers, report);
  for (const [table, columns] of [...Object.entries(BLOB_COLUMNS), ...Object.entries(HASH_COLUMNS)]) {
    await rehashColumns(session, ciphers.to, quoted(table), columns.map(quoted));
  }
  for (const sealed of sealedColumns) {
    if (sealed.table !== 'Blob') await resealColumn(session, ciphers, sealed);
    await addFence(session, ciphers.to, sealed);
  }
}

async function rehashColumns(session: Session, to: Cipher, table: string, columns: readonly string[]): Promise<void> {
  const unmoved = `
    SELECT DISTINCT found, 0 AS bytes FROM ${table}, unnest(ARRAY[${columns.join()}]) AS found
    WHERE found <> '' AND NOT EXISTS (SELECT FROM moves WHERE old = found)`;
  for await (const hashes of keysIn(session, unmoved)) {
    await recordMoves(
      session,
      hashes.map((old) => ({ old, new: to.rehash(old) })),
    );
  }
  const moved = columns.map(
    (column) => `${column} = coalesce((SELECT new FROM moves WHERE old = ${column}), ${column})`,
  );
  await session.exec(
    `ANALYZE moves; UPDATE ${table} SET ${moved.join()} WHERE coalesce(${columns.join()}) IS NOT NULL`,
  );
}

async function resealColumn(session: Session, ciphers: Ciphers, names: Column): Promise<void> {
  const [table, column] = [quoted(names.table), quoted(names.column)];
  const filled = `SELECT id AS found, octet_length(${column}) AS bytes FROM ${table} WHERE ${column} IS NOT NULL`;
  for await (const ids of keysIn(session, filled)) {
    const rows = await rowsOf<{ id: string; sealed: Uint8Array }>(
      session,
      `SELECT id, ${column} AS sealed FROM ${table} WHERE id = ANY($1::uuid[])`,
      [ids],
    );
    await session.query(
      `UPDATE ${table} SET ${column} = decode(given.sealed, 'base64')
       FROM json_to_recordset($1::text::json) AS given(id uuid, sealed text) WHERE ${table}.id = given.id`,
      [JSON.stringify(rows.map(({ id, sealed }) => ({ id, sealed: reseal(ciphers, sealed, id, id) })))],
    );
  }
}

const fenceOf = (column: string): string => quoted(`${column}_has_current_key`);

/** A process that still runs with the old key would write what nobody can read, so the database refuses that. */
async function addFence(session: Session, { header }: Cipher, { table, column }: Column): Promise<void> {
  await session.exec(`
    ALTER TABLE ${quoted(table)} ADD CONSTRAINT ${fenceOf(column)}
    CHECK (substring(${quoted(column)} FOR ${header.length}) = decode('${header.toString('hex')}', 'hex'))`);
}
