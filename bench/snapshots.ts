import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { promisify } from 'node:util';
import { adminToken, scratchFolder, startServer } from '../test/support/service.ts';
import { bin, runWatched, type Usage, watch } from './measure.ts';

interface LiveFleet {
  readonly repository: string;
  readonly exported: string;
}

const CHECK = ['--base', 'HEAD', '--offline', '--format', 'json'];

function expectAllChanged(stdout: string, count: number): void {
  const { cases, drift } = JSON.parse(stdout);
  const changed = cases.filter(
    ({ status, generated }: { status: string; generated?: true }) => status === 'changed' && !generated,
  );
  if (changed.length !== count || drift) throw new Error('the check missed some XRs, or found drift');
}

export async function measureLocalSnapshot({ repository, exported }: LiveFleet, count: number): Promise<Usage> {
  const { stdout, ...usage } = await runWatched([bin, 'check', repository, '--snapshot', exported, ...CHECK]);
  expectAllChanged(stdout, count);
  return usage;
}

/** What the service and its children use for each step, with the embedded database. */
export async function* measureServedSnapshot(
  { repository, exported }: LiveFleet,
  count: number,
): AsyncGenerator<[string, Usage]> {
  const folder = scratchFolder();
  const server = await startServer({ CROSSCHECK_DATA_DIR: folder, CROSSCHECK_LOG_LEVEL: 'warn' });
  const command = async (...args: string[]): Promise<string> => {
    const options = { env: { ...process.env, CROSSCHECK_TOKEN: adminToken }, maxBuffer: 2 ** 30 };
    return (
      await promisify(execFile)(process.execPath, [bin, ...args, '--server', server.url, '--project', 'fleet'], options)
    ).stdout;
  };
  const check = async (): Promise<void> => expectAllChanged(await command('check', repository, ...CHECK), count);
  const steps = {
    'a snapshot': () => command('snapshot', exported),
    'one check': check,
    'four checks at once': () => Promise.all([check(), check(), check(), check()]),
  };
  try {
    await server.api.post('/v1/projects', { name: 'fleet' });
    for (const [what, step] of Object.entries(steps)) {
      const usage = watch(server.pid);
      try {
        await step();
      } finally {
        usage.stop();
      }
      yield [what, usage.stop()];
    }
  } finally {
    await server.stop();
    rmSync(folder, { recursive: true });
  }
}
