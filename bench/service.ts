import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { startPostgres, startRedis } from '../test/services/servers.ts';
import { adminToken, scratchFolder, startServer, startWorker } from '../test/support/service.ts';
import { openBareJobs } from './bare-jobs.ts';
import { median } from './measure.ts';

const CLIENTS = 16;
/** Until about then, V8 is still optimising, and the rate rises. */
const WARM_UP_JOBS = 2000;
const JOBS_PER_ROUND = 300;
const ROUNDS = 3;

export const layouts = ['postgres', 'postgres with a worker apart', 'embedded'] as const;

export interface ServiceFigures {
  /** Only on Postgres. */
  readonly barePerSecond: number | undefined;
  readonly smallPerSecond: number;
  /** From the request to the stored result, one at a time. */
  readonly milliseconds: readonly number[];
}

type Files = Record<string, string>;

/** Each call gives a render that differs from all before it, so nothing is stored already. */
function rendersOf(dir: string): () => Files {
  const files = Object.fromEntries(
    ['xr.yaml', 'composition.yaml', 'observed.yaml'].map((name) => [name, readFileSync(path.join(dir, name), 'utf8')]),
  );
  return () => ({
    ...files,
    'xr.yaml': files['xr.yaml'].replace(/^ {2}name: .*/m, `$&-${crypto.randomUUID().slice(0, 8)}`),
  });
}

async function post(url: string, files: Files): Promise<void> {
  const headers = { authorization: `Bearer ${adminToken}`, 'content-type': 'application/json', prefer: 'wait=60' };
  const reply = await (
    await fetch(`${url}/v1/renders`, { method: 'POST', headers, body: JSON.stringify({ files }) })
  ).json();
  if (reply.status !== 'succeeded') throw new Error(JSON.stringify(reply));
}

async function perSecond(count: number, work: () => Promise<void>): Promise<number> {
  const start = performance.now();
  let left = count;
  const client = async (): Promise<void> => {
    while (left-- > 0) await work();
  };
  await Promise.all(Array.from({ length: CLIENTS }, client));
  return (count * 1000) / (performance.now() - start);
}

/** The rate of each kind of job, once it is warm. They take turns, so that noise hits all alike. */
async function ratesOf(jobs: readonly (() => Promise<void>)[]): Promise<number[]> {
  for (const job of jobs) await perSecond(WARM_UP_JOBS, job);
  const rates = jobs.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, job] of jobs.entries()) rates[index].push(await perSecond(JOBS_PER_ROUND, job));
  }
  return rates.map(median);
}

/** `workloads` starts with the small one. */
export async function measureService(
  workloads: readonly string[],
  layout: (typeof layouts)[number],
): Promise<ServiceFigures> {
  const folder = scratchFolder();
  const [postgres, redis] = layout === 'embedded' ? [] : [await startPostgres(), await startRedis()];
  const env = { CROSSCHECK_DATA_DIR: folder, DATABASE_URL: postgres?.url, REDIS_URL: redis?.url };
  const isApart = layout === 'postgres with a worker apart';
  const server = await startServer({ ...env, CROSSCHECK_LOG_LEVEL: 'warn' }, isApart ? ['--no-worker'] : []);
  const worker = isApart ? await startWorker(env) : undefined;
  const bare = postgres && redis && (await openBareJobs(postgres.url, redis.url));
  try {
    const renders = workloads.map(rendersOf);
    const small = (): Promise<void> => post(server.url, renders[0]());
    const [smallPerSecond, barePerSecond] = await ratesOf(bare ? [small, bare.run] : [small]);
    const milliseconds = [];
    for (const next of renders) {
      const samples = [];
      for (let run = 0; run < 15; run++) {
        const start = performance.now();
        await post(server.url, next());
        samples.push(performance.now() - start);
      }
      milliseconds.push(median(samples));
    }
    return { barePerSecond, smallPerSecond, milliseconds };
  } finally {
    await Promise.all([server.stop(), worker?.stop(), bare?.close()]);
    await Promise.all([postgres?.remove(), redis?.remove()]);
    rmSync(folder, { recursive: true });
  }
}
