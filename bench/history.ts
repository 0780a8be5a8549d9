// What a check adds to real Postgres, and whether the history is read more slowly as it grows.
import { rmSync } from 'node:fs';
import pg from 'pg';
import { readBundles } from '../src/cli/check/bundles.ts';
import { startPostgres } from '../test/services/servers.ts';
import { adminToken, scratchFolder, startServer } from '../test/support/service.ts';
import { median } from './measure.ts';

const [FEW, MANY] = [1000, 100_000];
const ROUNDS = 60;
const REPEATS = 5;
const PROJECT = '/projects/fleet';

export interface HistoryFigures {
  readonly storage: readonly { readonly what: string; readonly kilobytes: number }[];
  /** In milliseconds. */
  readonly queries: readonly { readonly what: string; readonly few: number; readonly many: number }[];
}

type Files = Record<string, string>;

interface Installation {
  readonly sql: pg.Client;
  readonly call: (route: string, body?: object) => Promise<{ id: string; status: string; items: object[] }>;
  stop(): Promise<void>;
}

/** Each finds as many rows in the small history as in the large one. */
const QUERIES: Record<string, string> = {
  'newest renders': '/renders?project=fleet',
  'renders of one XR': '/renders?project=fleet&name=xr-7',
  'failed renders': '/renders?project=fleet&status=failed',
  'renders before a date': '/renders?project=fleet&until=2026-01-01T12:00:00Z',
  'checks of a branch': `${PROJECT}/checks?branch=branch-7`,
  'checks of a commit': `${PROJECT}/checks?commit=c4ca4238a0`,
  'checks by verdict': `${PROJECT}/checks?verdict=failed`,
  'timeline of a name': `${PROJECT}/timeline?name=xr-7`,
};

/** `fleet` is a repository of 1,000 XRs, all of which its working tree changes. */
export async function measureHistory(fleet: string): Promise<HistoryFigures> {
  const { head, base = head } = await readBundles(fleet, { base: 'HEAD' });
  const [before, after] = [Object.fromEntries(base), Object.fromEntries(head)];
  const installations: Installation[] = [];
  try {
    for (const count of [FEW, MANY]) {
      const installation = await install();
      installations.push(installation);
      await fill(installation, before, count);
    }
    const [small, large] = installations;
    return { queries: await timeQueries(small, large), storage: await measureStorage(small, before, after) };
  } finally {
    await Promise.all(installations.map((installation) => installation.stop()));
  }
}

async function install(): Promise<Installation> {
  const [folder, postgres] = [scratchFolder(), await startPostgres()];
  const server = await startServer({
    CROSSCHECK_DATA_DIR: folder,
    CROSSCHECK_LOG_LEVEL: 'warn',
    DATABASE_URL: postgres.url,
  });
  const sql = new pg.Client(postgres.url);
  await sql.connect();
  return {
    sql,
    async call(route, body) {
      const headers = { authorization: `Bearer ${adminToken}`, 'content-type': 'application/json', prefer: 'wait=60' };
      const response = await fetch(`${server.url}/v1${route}`, {
        headers,
        ...(body && { method: 'POST', body: JSON.stringify(body) }),
      });
      if (!response.ok) throw new Error(await response.text());
      return response.json();
    },
    async stop() {
      await Promise.all([sql.end(), server.stop()]);
      await postgres.remove();
      rmSync(folder, { recursive: true });
    },
  };
}

async function check({ call }: Installation, upload: { files: Files; baseFiles?: Files }): Promise<string> {
  let reply = await call(`${PROJECT}/checks?view=summary`, upload);
  while (reply.status === 'queued' || reply.status === 'running')
    reply = await call(`/checks/${reply.id}?view=summary`);
  if (reply.status !== 'succeeded') throw new Error(JSON.stringify(reply));
  return reply.id;
}

/**
 * Runs one render and one check, and copies their rows to one for each minute from 2026 on.
 * Ten copies share an XR or a branch, and twenty have failed, all spread over the whole history.
 */
async function fill(installation: Installation, fleet: Files, count: number): Promise<void> {
  const { call, sql } = installation;
  const files = { 'composition.yaml': fleet['composition.yaml'], 'xr.yaml': fleet['xrs/0.yaml'] };
  await call('/projects', { name: 'fleet' });
  await call('/renders?project=fleet', { files });
  await check(installation, { files });
  await sql.query(`
    CREATE TEMPORARY TABLE copy AS
      SELECT n, n % ${count / 10} AS family, n % ${count / 20} = 0 AS failed,
        (prefix || lpad('1', 16, '0'))::uuid AS render, (prefix || lpad('2', 16, '0'))::uuid AS check_id
      FROM generate_series(1, ${count}) AS n,
        concat(lpad(to_hex(${Date.UTC(2026, 0)} + n * 60000::bigint), 12, '0'), '7000') AS prefix;
    ${copies('Job', `'id', render, 'status', CASE WHEN failed THEN 'failed' ELSE 'succeeded' END`, `kind = 'render'`)}
    ${copies('Job', `'id', check_id`, `kind = 'check'`)}
    ${copies('Render', `'id', render, 'name', 'xr-' || family`)}
    ${copies('Check', `'id', check_id, 'branch', 'branch-' || family, 'commit', md5(n::text), 'verdict', CASE WHEN failed THEN 'failed' ELSE 'passed' END`)}
    ${copies('TimelineEntry', `'id', check_id, 'checkId', check_id, 'caseId', CASE family WHEN 7 THEN "caseId" ELSE 'xr-' || family END`)}
    INSERT INTO "TimelineName" SELECT DISTINCT "projectId", 'xr-' || family, "caseId", ''
      FROM "TimelineEntry" JOIN copy ON id = check_id;`);
  await sql.query('VACUUM ANALYZE');
}

function copies(table: string, changes: string, condition = 'true'): string {
  return `INSERT INTO "${table}" SELECT copied.* FROM copy, (SELECT * FROM "${table}" WHERE ${condition} LIMIT 1) AS original,
    json_populate_record(original::text::"${table}", json_build_object(${changes})) AS copied;`;
}

async function timeQueries(small: Installation, large: Installation): Promise<HistoryFigures['queries']> {
  const figures = [];
  for (const [what, route] of Object.entries(QUERIES)) {
    const samples: number[][] = [[], []];
    // They take turns, so that noise hits both alike.
    for (let round = 0; round < ROUNDS; round++) {
      const found = [];
      for (const [index, { call }] of [small, large].entries()) {
        const start = performance.now();
        found.push((await call(route)).items.length);
        samples[index].push(performance.now() - start);
      }
      if (found[0] === 0 || found[0] !== found[1]) throw new Error(`${route} finds ${found.join(' and ')} rows`);
    }
    figures.push({ what, few: median(samples[0]), many: median(samples[1]) });
  }
  return figures;
}

/** The growth of all tables and indexes, dead rows included. It comes in pages, so small checks are repeated. */
async function measureStorage(
  installation: Installation,
  before: Files,
  after: Files,
): Promise<HistoryFigures['storage']> {
  const bytes = async (): Promise<number> => {
    const { rows } = await installation.sql.query('SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables');
    return Number(rows[0].sum);
  };
  const growth = async (files: (run: number) => Files, runs: number): Promise<number> => {
    const start = await bytes();
    for (let run = 0; run < runs; run++) await check(installation, { files: files(run), baseFiles: before });
    return ((await bytes()) - start) / runs / 1000;
  };
  const withComment = (run: number): Files => ({ ...before, 'xrs/0.yaml': `${before['xrs/0.yaml']}# ${run}\n` });
  return [
    { what: 'the first check of 1,000 XRs', kilobytes: await growth(() => before, 1) },
    { what: 'a new commit that changes none', kilobytes: await growth(withComment, REPEATS) },
    { what: 'a check that changes all', kilobytes: await growth(() => after, 1) },
  ];
}
