import { hash, randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { SetupError } from '../errors.ts';
import { MAINTENANCE_SETTINGS, type Session } from './session.ts';

/** Rows that fit the tables as an earlier migration left them. */
export interface Seed {
  readonly after: string;
  fill(): Promise<void>;
}

// The lock and the table are those of `prisma migrate`, so that it can read and continue this history.
const BEGIN = `
  BEGIN ISOLATION LEVEL READ COMMITTED;
  ${MAINTENANCE_SETTINGS}
  SELECT pg_advisory_xact_lock(72707369);
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  );`;

/** Applies all missing migrations or none. Any number of processes may call it at once. */
export async function migrate(session: Session, seed?: Seed): Promise<void> {
  const scripts = readScripts();
  if (seed) requireKnown([seed.after], scripts);
  await session.exec(BEGIN);
  try {
    const applied = await appliedMigrations(session);
    requireKnown(applied, scripts);
    for (const [name, script] of scripts) {
      if (!applied.includes(name)) await applyMigration(session, name, script);
      if (name === seed?.after) await seed.fill();
    }
    await session.exec('COMMIT');
  } catch (error) {
    await session.exec('ROLLBACK');
    throw error;
  }
}

function readScripts(): Map<string, string> {
  const folder = path.dirname(createRequire(import.meta.url).resolve('#migrations/migration_lock.toml'));
  const names = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => entry.name)
    .sort();
  return new Map(names.map((name) => [name, readFileSync(path.join(folder, name, 'migration.sql'), 'utf8')]));
}

function requireKnown(names: readonly string[], scripts: ReadonlyMap<string, string>): void {
  const unknown = names.find((name) => !scripts.has(name));
  if (unknown === undefined) return;
  throw new SetupError(
    `The database has migration ${unknown}, which this version of Crosscheck does not know. Upgrade Crosscheck.`,
  );
}

async function appliedMigrations(session: Session): Promise<string[]> {
  const { rows } = await session.query(
    'SELECT migration_name AS name FROM _prisma_migrations WHERE finished_at IS NOT NULL',
  );
  return (rows as { name: string }[]).map(({ name }) => name);
}

async function applyMigration(session: Session, name: string, script: string): Promise<void> {
  await session.exec(script);
  await session.query(
    `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
     VALUES ($1, $2, $3, now(), 1)`,
    [randomUUID(), hash('sha256', script), name],
  );
}
