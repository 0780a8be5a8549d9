import type { Logger } from 'pino';
import { Blobs } from './blobs.ts';
import type { Cipher } from './cipher.ts';
import type { Database } from './database/database.ts';
import { cipherFor, isCurrent } from './encryption-key.ts';
import { Backlog } from './queue/backlog.ts';

export interface StoreSettings {
  /** Without it, the database is embedded in the data folder. */
  readonly databaseUrl?: string;
  readonly dataFolder: string;
  /** Without it, a key is generated in the data folder. */
  readonly encryptionKey?: string;
  /** The most renders and checks that one project may have waiting. */
  readonly queueLimit?: number;
}

export interface Store extends Database {
  readonly backlog: Backlog;
  readonly blobs: Blobs;
  readonly cipher: Cipher;
  /** Also false once the key has been rotated, since this process is then of no use. */
  isReachable(): Promise<boolean>;
}

export async function openStore(settings: StoreSettings, log: Logger): Promise<Store> {
  const database =
    settings.databaseUrl === undefined
      ? await (await import('./database/embedded.ts')).openEmbedded(settings.dataFolder, log)
      : await (await import('./database/postgres.ts')).openPostgres(settings.databaseUrl);
  const { prisma } = database;
  try {
    const cipher = await cipherFor(prisma, settings.dataFolder, settings.encryptionKey);
    return {
      ...database,
      cipher,
      backlog: new Backlog(prisma, settings.queueLimit),
      blobs: new Blobs(prisma, cipher),
      isReachable: () => isCurrent(cipher, prisma).catch(() => false),
    };
  } catch (error) {
    await database.close();
    throw error;
  }
}
