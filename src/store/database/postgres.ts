import pg from 'pg';
import { messageOf } from '../../support/errors.ts';
import { SetupError } from '../errors.ts';
import { PrismaClient } from '../generated/client.ts';
import { type Connection, type Database, transactionOptions } from './database.ts';
import { migrate } from './migrations.ts';
import { postgresAdapter } from './postgres-adapter.ts';

export async function openPostgres(connectionString: string): Promise<Database> {
  const connection = await connectPostgres(connectionString);
  try {
    await migrate(connection);
  } finally {
    await connection.close();
  }
  const prisma = new PrismaClient({ adapter: postgresAdapter(configOf(connectionString)), transactionOptions });
  return { prisma, freeMegabytes: () => Infinity, close: () => prisma.$disconnect() };
}

export async function connectPostgres(connectionString: string): Promise<Connection> {
  const client = new pg.Client(configOf(connectionString));
  // A lost connection also fails the next query, which is where it is reported.
  client.on('error', () => {});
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
  return { connectionString, connectionTimeoutMillis: 10_000 };
}
