import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Logger, pino } from 'pino';
import { defaultFunctionSettings } from '../engine/pipeline/function-settings.ts';
import { readFunctionConfig } from '../fetch/function-config.ts';
import { LocalQueue } from '../jobs/local-queue.ts';
import { Metrics } from '../jobs/metrics.ts';
import { startEvictingMirrors } from '../jobs/mirrors.ts';
import type { Queue } from '../jobs/queue.ts';
import type { Services } from '../jobs/services.ts';
import { inertJson } from '../reports/runner-commands.ts';
import { onlyMappedEndpoints } from '../sandbox/endpoints.ts';
import { Sandbox } from '../sandbox/sandbox.ts';
import { MIRROR_FOLDER } from '../store/database/data-folder.ts';
import { isCurrent } from '../store/encryption-key.ts';
import { openStore, type Store } from '../store/store.ts';
import type { Tasks } from '../tasks/tasks.ts';
import { lazyDownloader } from './downloads.ts';
import { openFunctionHost } from './function-host.ts';
import { type OnStop, stopAsFailed } from './serve-lifecycle.ts';
import type { Settings } from './settings.ts';

const KEY_CHECK_MS = 1000;

/** Opens what `serve` and `worker` both need. */
export async function openServices(settings: Settings, onStop: OnStop): Promise<Services> {
  const { functionsFile, limits, publicUrl, runsFunctionsFor } = settings;
  const log = pino({ level: settings.logLevel, hooks: { streamWrite: inertJson } });
  const { settings: functions, tls } =
    functionsFile === undefined
      ? { settings: defaultFunctionSettings, tls: {} }
      : await readFunctionConfig(functionsFile);

  // Replies stay in memory, since they may hold secrets, and what is stored must have the operator's key.
  const programs = { ...settings.downloads, limits, keepsReplies: false, onWork: (work: string) => log.info(work) };
  // A call gives up a little before its render would, so that the error can name the endpoint.
  const client = await openFunctionHost(
    { tls, timeoutMs: limits.seconds * 800 },
    runsFunctionsFor.length > 0 ? programs : undefined,
  );
  onStop(() => client.close());
  const store = await openStore(settings, log);
  onStop(() => store.close());
  // Nothing can rotate the key of an embedded database that is open.
  if (settings.databaseUrl !== undefined) onStop(stopWhenKeyIsRotated(store, log));
  const queue = await openQueue(settings, store, log);
  onStop(() => queue.close());
  const metrics = new Metrics(store, queue);
  // Enough for renders, checks and slices at once, and one more, so that a comparison never waits behind them.
  const size = 3 * settings.concurrency + 1;
  const sandbox = new Sandbox<Tasks>({
    ...limits,
    size,
    keepsSpare: true,
    onTimes: (times) => metrics.functionsRan(times),
    callEndpoint: onlyMappedEndpoints(functions, client.call),
    download: lazyDownloader(settings.downloads),
  });
  onStop(() => sandbox.close());
  const mirrorFolder = path.join(settings.dataFolder, MIRROR_FOLDER);
  onStop(await startEvictingMirrors({ store, mirrorFolder, log }));
  const hasRegistryLogins = settings.downloads.dockerConfig !== undefined;
  return {
    store,
    queue,
    sandbox,
    functions,
    runsFunctionsFor,
    publicUrl,
    mirrorFolder,
    hasRegistryLogins,
    log,
    metrics,
  };
}

/** Returns the function that stops watching. */
function stopWhenKeyIsRotated({ cipher, prisma }: Store, log: Logger): () => void {
  let isWatching = true;
  const watch = async (): Promise<void> => {
    do await sleep(KEY_CHECK_MS, undefined, { ref: false });
    while (isWatching && (await isCurrent(cipher, prisma).catch(() => true)));
    if (!isWatching) return;
    log.fatal('The encryption key has been rotated. Stopping, to be started again with the new one');
    stopAsFailed();
  };
  void watch();
  return () => {
    isWatching = false;
  };
}

async function openQueue({ redis }: Settings, store: Store, log: Logger): Promise<Queue> {
  if (redis === undefined) return new LocalQueue();
  const { RedisQueue } = await import('../jobs/redis/redis-queue.ts');
  return new RedisQueue(redis, `crosscheck-${store.cipher.hash('queue name').slice(0, 8)}`, log);
}
