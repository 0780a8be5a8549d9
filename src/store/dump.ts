import { createHash } from 'node:crypto';
import { migrate } from './database/migrations.ts';
import { MAINTENANCE_SETTINGS, quoted, rowsOf, type Session, tablesOf } from './database/session.ts';
import { SetupError } from './errors.ts';

/*
 * A dump is all rows of a database as lines of JSON: a `Header`, then for each table its name and its rows, each in
 * brackets, then a `Trailer`. Tables come from the catalog, so none can be forgotten. What is encrypted stays so.
 */

const FORMAT = 1;

interface Header {
  readonly crosscheckDump: number;
  /** The last one that the database had. The rows fit the tables as that left them. */
  readonly migration: string;
}

interface Trailer {
  /** Of all lines before it, without their ends. */
  readonly sha256: string;
}

type Lines = AsyncIterable<string>;

/** A row can be as large as an upload. */
const ROWS_PER_FETCH = 20;
const CHARACTERS_PER_INSERT = 4_000_000;

const FOREIGN_KEYS = `
  SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS drop,
         format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS add
  FROM pg_constraint WHERE contype = 'f' AND connamespace = current_schema()::regnamespace`;

/**
 * The database as it is at one moment, at which `alongside` sees it too. It is not migrated, so a dump before an upgrade
 * suits the old version too.
 */
export async function* dump(session: Session, alongside?: () => Promise<void>): AsyncGenerator<string> {
  const digest = createHash('sha256');
  await session.exec(`BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ${MAINTENANCE_SETTINGS}`);
  try {
    await alongside?.();
    for await (const line of linesOf(session)) {
      digest.update(line);
      yield line;
    }
  } finally {
    await session.exec('ROLLBACK');
  }
  yield JSON.stringify({ sha256: digest.digest('hex') } satisfies Trailer);
}

async function* linesOf(session: Session): AsyncGenerator<string> {
  const tables = await tablesOf(session);
  if (tables.length === 0) throw new SetupError('The database is empty, so there is nothing to copy.');
  const [last] = await rowsOf<{ name: string }>(session, 'SELECT max(migration_name) AS name FROM _prisma_migrations');
  yield JSON.stringify({ crosscheckDump: FORMAT, migration: last?.name ?? '' } satisfies Header);
  for (const table of tables) {
    yield JSON.stringify(table);
    await session.exec(`DECLARE dumped CURSOR FOR SELECT row_to_json(t)::text AS line FROM ${quoted(table)} t`);
    for (let isDone = false; !isDone; ) {
      const rows = await rowsOf<{ line: string }>(session, `FETCH ${ROWS_PER_FETCH} FROM dumped`);
      for (const { line } of rows) yield `[${withoutLineSeparators(line)}]`;
      isDone = rows.length < ROWS_PER_FETCH;
    }
    await session.exec('CLOSE dumped');
  }
}

/** Fills an empty database and migrates it, all in one transaction. Gives the number of rows. */
export async function load(session: Session, source: Lines): Promise<number> {
  if ((await tablesOf(session)).length > 0) {
    throw new SetupError('The database to be filled already has tables. Use a new one: nothing is ever overwritten.');
  }
  const lines = verified(source);
  const { migration } = JSON.parse((await lines.next()).value ?? '') as Header;
  let count = 0;
  await migrate(session, {
    after: migration,
    async fill() {
      // Without them, rows can come in any order. Adding them again checks every reference.
      const keys = await rowsOf<{ drop: string; add: string }>(session, FOREIGN_KEYS);
      for (const { drop } of keys) await session.exec(drop);
      count = await insertRows(session, lines);
      for (const { add } of keys) await session.exec(add);
    },
  });
  return count;
}

async function insertRows(session: Session, lines: Lines): Promise<number> {
  let [table, count, characters] = ['', 0, 0];
  const rows: string[] = [];
  const flush = async (): Promise<void> => {
    if (rows.length === 0) return;
    const statement = `INSERT INTO ${table} SELECT * FROM json_populate_recordset(NULL::${table}, $1::text::json)`;
    await session.query(statement, [`[${rows.splice(0).join()}]`]);
    characters = 0;
  };
  for await (const line of lines) {
    const isRow = line.startsWith('[');
    if (!isRow || characters > CHARACTERS_PER_INSERT) await flush();
    if (isRow) {
      rows.push(line.slice(1, -1));
      characters += line.length;
      count++;
    } else table = quoted(JSON.parse(line) as string);
  }
  await flush();
  return count;
}

/** Throws unless a dump is whole. */
export async function verify(lines: Lines): Promise<void> {
  const reading = verified(lines);
  while (!(await reading.next()).done);
}

/** All lines but the trailer. It throws at the end unless they are the ones that were written. */
async function* verified(lines: Lines): AsyncGenerator<string, undefined> {
  const digest = createHash('sha256');
  let previous: string | undefined;
  for await (const line of lines) {
    if (previous !== undefined) {
      digest.update(previous);
      yield previous;
    } else if (!line.startsWith(`{"crosscheckDump":${FORMAT},`)) {
      throw new SetupError('This is not a backup in a format that this version of Crosscheck knows.');
    }
    previous = line;
  }
  if (previous !== JSON.stringify({ sha256: digest.digest('hex') } satisfies Trailer)) {
    throw new SetupError('The backup is cut short or damaged. Nothing was restored.');
  }
}

/** JSON allows them within a string, but Node's line reader cuts at them. */
function withoutLineSeparators(json: string): string {
  return json.replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029');
}
