// How much one project's runaway renders, or its large check, delay another's small jobs.
import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { endless } from '../test/api/suites/inputs.ts';
import { startPostgres, startRedis } from '../test/services/servers.ts';
import { adminToken, killCommands, scratchFolder, startServer, startWorker } from '../test/support/service.ts';
import { median } from './measure.ts';

const RUNS = 3;
const RUNAWAYS = 4;

export interface FairnessFigures {
  /** In seconds: the median alone, and the slowest beside the other project. */
  readonly delays: readonly { readonly what: string; readonly alone: number; readonly beside: number }[];
  /** A check of 100 XRs, alone. */
  readonly sliceSeconds: number;
}

interface Job {
  readonly id: string;
  readonly status: string;
  readonly progress?: { readonly done: number };
}

/** Either way there are two slots for each kind of job: on Postgres, in two workers. */
export async function measureFairness(workload: string, store: 'embedded' | 'postgres'): Promise<FairnessFigures> {
  const folder = scratchFolder();
  const [postgres, redis] = store === 'postgres' ? [await startPostgres(), await startRedis()] : [];
  const env = {
    CROSSCHECK_DATA_DIR: folder,
    CROSSCHECK_CONCURRENCY: postgres ? '1' : '2',
    DATABASE_URL: postgres?.url,
    REDIS_URL: redis?.url,
  };
  try {
    const { url } = await startServer(env, postgres ? ['--no-worker'] : []);
    if (postgres) await Promise.all([startWorker(env), startWorker(env)]);
    return await measureAt(url, workload);
  } finally {
    await killCommands();
    await Promise.all([postgres?.remove(), redis?.remove()]);
    rmSync(folder, { recursive: true });
  }
}

async function measureAt(url: string, workload: string): Promise<FairnessFigures> {
  const call = async (route: string, body?: object, wait = 0): Promise<Job> => {
    const headers = {
      authorization: `Bearer ${adminToken}`,
      'content-type': 'application/json',
      prefer: `wait=${wait}`,
    };
    const reply = await fetch(`${url}/v1${route}`, {
      headers,
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
    if (!reply.ok) throw new Error(await reply.text());
    return reply.json();
  };
  const [xr, composition] = ['xr.yaml', 'composition.yaml'].map((name) =>
    readFileSync(path.join(workload, name), 'utf8'),
  );
  const filesWith = (count: number): object => {
    const xrs = Array.from({ length: count }, () =>
      xr.replace(/^ {2}name: .*/m, `$&-${crypto.randomUUID().slice(0, 13)}`),
    );
    return { files: { 'composition.yaml': composition, 'xr.yaml': xrs.join('\n---\n') } };
  };
  const times = async (route: string, count: number): Promise<number[]> => {
    const seconds = [];
    for (let run = 0; run < RUNS; run++) {
      const [body, start] = [filesWith(count), performance.now()];
      const job = await call(route, body, 60);
      if (job.status !== 'succeeded') throw new Error(JSON.stringify(job));
      seconds.push((performance.now() - start) / 1000);
    }
    return seconds;
  };
  const render = (): Promise<number[]> => times('/renders?project=small', 1);
  const check = (count = 120): Promise<number[]> => times('/projects/small/checks', count);

  for (const name of ['small', 'large']) await call('/projects', { name });
  // So that the times alone are those of warm processes.
  await Promise.all([render(), check()]);
  const alone = { render: median(await render()), check: median(await check()) };
  const sliceSeconds = median(await check(100));
  const beside = async (what: string): Promise<FairnessFigures['delays']> => [
    { what: `render beside ${what}`, alone: alone.render, beside: Math.max(...(await render())) },
    { what: `check of 120 XRs beside ${what}`, alone: alone.check, beside: Math.max(...(await check())) },
  ];

  const large = `/checks/${(await call('/projects/large/checks', filesWith(6000))).id}`;
  while (!(await call(large)).progress?.done) await sleep(100);
  const besideCheck = await beside('6,000');
  if ((await call(large)).status !== 'running') throw new Error('the large check ended before the small ones');
  while ((await call(large, undefined, 60)).status === 'running');

  for (let posted = 0; posted < RUNAWAYS; posted++) await call('/renders?project=large', endless);
  await sleep(2000);
  return { delays: [...besideCheck, ...(await beside('runaways'))], sliceSeconds };
}
