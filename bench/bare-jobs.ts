import { randomBytes, randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { Queue, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { openPostgres } from '../src/store/database/postgres.ts';

const BYTES = 20_000;
const JOBS_AT_ONCE = 4;

export interface BareJobs {
  /** Resolves once the job's result is committed. */
  readonly run: () => Promise<void>;
  close(): Promise<void>;
}

/**
 * The least that a durable job costs with Prisma and BullMQ, all in this process: insert a row, queue its id, read the
 * row and update it in a transaction. It has no HTTP, sandbox, render or encryption.
 */
export async function openBareJobs(databaseUrl: string, redisUrl: string): Promise<BareJobs> {
  const database = await openPostgres(databaseUrl);
  const { prisma } = database;
  const [input, result] = [randomBytes(BYTES), randomBytes(BYTES)];
  const connection = new Redis(redisUrl, { maxRetriesPerRequest: null });
  const queue = new Queue('bare', { connection, defaultJobOptions: { removeOnComplete: true } });
  const ends = new EventEmitter().setMaxListeners(0);
  const work = async ({ data: address }: { data: string }): Promise<void> => {
    await prisma.blob.findUniqueOrThrow({ where: { address } });
    await prisma.$transaction((transaction) =>
      transaction.blob.updateMany({ where: { address }, data: { sealed: result } }),
    );
    ends.emit(address);
  };
  const worker = new Worker('bare', work, { connection, concurrency: JOBS_AT_ONCE });
  worker.on('failed', (_, error) => ends.emit('error', error));
  return {
    async run() {
      const address = randomUUID();
      await prisma.blob.create({ data: { address, sealed: input, parts: [] }, select: { address: true } });
      await Promise.all([once(ends, address), queue.add('job', address)]);
    },
    async close() {
      await Promise.all([worker.close(), queue.close(), database.close()]);
      connection.disconnect();
    },
  };
}
