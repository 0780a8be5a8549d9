import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { messageOf } from '../support/errors.ts';
import { type Connection, type Database, transactionOptions } from './database.ts';
import { SetupError } from './errors.ts';
import { PrismaClient } from './generated/client.ts';
import { migrate } from './migrations.ts';

export async function openPostgres(connectionString: string): Promise<Database> {
  const connection = await connectPostgres(connectionString);
  try {
    await migrate(connection);
  } finally {
    await connection.close();
  }
  const prisma = new PrismaClient({ adapter: new PrismaPg(configOf(connectionString)), transactionOptions });
  return { prisma, freeMegabytes: () => Infinity, close: () => prisma.$disconnect() };
}

export async function connectPostgres(connectionString: string): Promise<Connection> {
  const client = new pg.Client(configOf(connectionString));
  try {
    await client.connect();
  } catch (error) {
    throw new SetupError(`Cannot connect to the Postgres server that DATABASE_URL names: ${messageOf(error)}`);
  }
  return {
    exec: (script) => client.query(script),
    query: (text, values) => client.query(text, values),
    close: () => client.end(),
  };
}

function configOf(connectionString: string): pg.PoolConfig {
  // The adapter shifts every timestamp unless the session's zone is UTC.
  return { connectionString, options: '-c timezone=UTC', connectionTimeoutMillis: 10_000 };
}
