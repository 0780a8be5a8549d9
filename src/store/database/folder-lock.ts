import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, realpathSync, rmdirSync, rmSync, statSync, unlinkSync, writeFile } from 'node:fs';
import net from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Logger } from 'pino';
import lockfile from 'proper-lockfile';
import { SetupError } from '../errors.ts';

const STALE_MS = 10_000;
const RETRY_MS = 250;

/**
 * Makes this process the only user of a folder, and returns the function that ends that.
 *
 * The lock file works across containers, but expires when its owner stops renewing it, as a suspended process does.
 * So the owner also listens on a socket, which answers for as long as the process exists. Beside it, the owner leaves a
 * receipt for its lock: a lock whose socket refuses, and which has a receipt, need not be waited for.
 */
export async function lockFolder(folder: string, log: Logger): Promise<() => Promise<void>> {
  const inUse = new SetupError(
    `Another Crosscheck process is using ${folder}. Stop it, or set CROSSCHECK_DATA_DIR to another folder.`,
  );
  const socketPath = socketPathOf(folder);
  const lockfilePath = path.join(folder, 'lock');
  // Looked for first, since a receipt that appears after the knock may be a living owner's.
  const leftReceipt = receiptFor(lockfilePath, socketPath);
  const hadReceipt = leftReceipt !== undefined && existsSync(leftReceipt);
  const answer = await knock(socketPath);
  if (answer === 'answered') throw inUse;
  if (answer === 'ECONNREFUSED' && hadReceipt && isFirstToRemove(leftReceipt)) rmdirSync(lockfilePath);

  const options = { lockfilePath, stale: STALE_MS, update: 1000 };
  if (await lockfile.check(folder, options)) log.info('Waiting up to 10 s for the lock of an earlier run to expire');
  const release = await lockfile
    .lock(folder, {
      ...options,
      retries: { retries: (STALE_MS + 2000) / RETRY_MS, minTimeout: RETRY_MS, maxTimeout: RETRY_MS },
      onCompromised(error) {
        log.fatal({ err: error }, 'Lost the lock on the data folder, and stopping at once to protect the data');
        process.exit(1);
      },
    })
    .catch((error: NodeJS.ErrnoException) => Promise.reject(error.code === 'ELOCKED' ? inUse : error));

  if (process.platform !== 'win32') rmSync(socketPath, { force: true });
  const server = net.createServer((socket) => socket.destroy()).unref();
  server.on('error', (error) => log.warn({ err: error }, 'Only the lock file guards the data folder'));
  const receipt = receiptFor(lockfilePath, socketPath);
  if (receipt !== undefined) server.once('listening', () => writeFile(receipt, '', { flag: 'wx' }, () => {}));
  server.listen(socketPath);
  return () => {
    if (receipt !== undefined) rmSync(receipt, { force: true });
    server.close();
    return release();
  };
}

/** Outside the folder, because the path of a socket is limited to about 100 bytes. */
function socketPathOf(folder: string): string {
  const digest = createHash('sha256').update(realpathSync(folder)).digest('hex').slice(0, 16);
  const name = `crosscheck-${process.getuid?.() ?? 0}-${digest}`;
  return path.join(process.platform === 'win32' ? '\\\\?\\pipe' : tmpdir(), name);
}

/** Named after the very lock that is there now, so that it never vouches for one that another machine took later. */
function receiptFor(lockfilePath: string, socketPath: string): string | undefined {
  const lock = statSync(lockfilePath, { bigint: true, throwIfNoEntry: false });
  return lock?.birthtimeNs && process.platform !== 'win32'
    ? `${socketPath}-${lock.ino}-${lock.birthtimeNs}`
    : undefined;
}

/** Of processes that start together, only one may remove the lock. */
function isFirstToRemove(receipt: string): boolean {
  try {
    unlinkSync(receipt);
    return true;
  } catch {
    return false;
  }
}

/** Gives `answered`, or the code of the error. */
async function knock(socketPath: string): Promise<string | undefined> {
  const socket = net.connect(socketPath);
  try {
    await once(socket, 'connect');
    return 'answered';
  } catch (error) {
    return (error as NodeJS.ErrnoException).code;
  } finally {
    socket.destroy();
  }
}
