/** One database connection. */
export interface Session {
  /** Runs a script of any number of statements. */
  exec(script: string): Promise<unknown>;
  query(statement: string, values?: unknown[]): Promise<{ rows: unknown[] }>;
}

/** For a transaction on the whole database, which may take long and must not vary with the session's settings. */
export const MAINTENANCE_SETTINGS = `
  SET LOCAL TimeZone = 'UTC';
  SET LOCAL bytea_output = 'hex';
  SET LOCAL statement_timeout = 0;
  SET LOCAL lock_timeout = 0;
  SET LOCAL idle_in_transaction_session_timeout = 0;`;

const TABLES = `
  SELECT relname AS name FROM pg_class
  WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace AND relname <> '_prisma_migrations'
  ORDER BY relname COLLATE "C"`;

export async function tablesOf(session: Session): Promise<string[]> {
  return (await rowsOf<{ name: string }>(session, TABLES)).map(({ name }) => name);
}

export async function rowsOf<Row>(session: Session, statement: string, values?: unknown[]): Promise<Row[]> {
  return (await session.query(statement, values)).rows as Row[];
}

export function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}
