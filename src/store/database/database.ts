import type { Prisma, PrismaClient } from '../generated/client.ts';
import type { Disk } from './disk-space.ts';
import type { Session } from './session.ts';

/** An open, migrated database. */
export interface Database extends Disk {
  readonly prisma: PrismaClient;
  close(): Promise<void>;
}

/** To a database as it is, without migrating it. */
export interface Connection extends Session {
  /** Removes earlier versions of rows from the write-ahead log, if that is Crosscheck's own. */
  eraseLog?(): Promise<void>;
  close(): Promise<void>;
}

/** The embedded database has one connection: inside a transaction, a query on the outer client waits for ever. */
export type Transaction = Prisma.TransactionClient;

export const transactionOptions = { maxWait: 30_000, timeout: 60_000 };
