import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';

export const bin = path.resolve('dist/crosscheck.js');

const BATCH_MILLISECONDS = 100;
/** V8 takes some thousands of calls to finish optimising, and its compiler's time counts as the process's. */
const WARM_UP_SECONDS = 6;

export function median(samples: readonly number[]): number {
  return samples.toSorted((left, right) => left - right)[samples.length >> 1];
}

function cpuMicroseconds(): number {
  const { user, system } = process.cpuUsage();
  return user + system;
}

/** CPU time of every thread for one call, in microseconds: the median of batches, once it is warm. */
export async function cpuPerCall(work: () => Promise<unknown>, seconds: number): Promise<number> {
  await sampleBatches(work, WARM_UP_SECONDS);
  return median(await sampleBatches(work, seconds));
}

async function sampleBatches(work: () => Promise<unknown>, seconds: number): Promise<number[]> {
  const samples: number[] = [];
  for (const begin = cpuMicroseconds(); samples.length < 6 || cpuMicroseconds() - begin < seconds * 1e6; ) {
    const start = cpuMicroseconds();
    let calls = 0;
    // Asking for the CPU time costs a system call, which a small render would feel.
    for (const end = performance.now() + BATCH_MILLISECONDS; performance.now() < end; calls++) await work();
    samples.push((cpuMicroseconds() - start) / calls);
  }
  return samples;
}

/** The median wall time of each Node command, in milliseconds. They take turns, so that noise hits all alike. */
export function wallTimes(commands: readonly string[][], runs: number, cwd?: string): number[] {
  const samples = commands.map((): number[] => []);
  for (let run = 0; run < runs; run++) {
    for (const [index, args] of commands.entries()) {
      const start = performance.now();
      execFileSync(process.execPath, args, { cwd, stdio: 'ignore' });
      samples[index].push(performance.now() - start);
    }
  }
  return samples.map(median);
}

export function peakMegabytes(args: readonly string[], cwd: string): number {
  const report = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
  const { stderr } = spawnSync(process.execPath, ['--import', report, ...args], { cwd, encoding: 'utf8' });
  return Number(stderr.trim().split('\n').at(-1)) / 1024;
}

/** Of the processes that this one has waited for, and theirs. Linux counts it in hundredths of a second. */
export function cpuSecondsOfChildren(): number {
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ');
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

export interface Usage {
  readonly seconds: number;
  readonly cpuSeconds: number;
  readonly megabytes: number;
}

/** Samples a process and its children together, from now until `stop`. */
export function watch(pid: number | undefined): { stop(): Usage } {
  const start = performance.now();
  const cpu = new Map<number, number>();
  let kilobytes = 0;
  const args = ['-o', 'pid=,rss=,cputimes=', '--pid', `${pid}`, '--ppid', `${pid}`];
  const cpuSoFar = (): number => [...cpu.values()].reduce((sum, seconds) => sum + seconds, 0);
  const note = (table: string): void => {
    const rows = table.match(/\d.*/g)?.map((row) => row.split(/ +/).map(Number)) ?? [];
    for (const [id, , seconds] of rows) cpu.set(id, seconds);
    kilobytes = Math.max(
      kilobytes,
      rows.reduce((sum, [, size]) => sum + size, 0),
    );
  };
  note(spawnSync('ps', args, { encoding: 'utf8' }).stdout);
  const before = cpuSoFar();
  const sampler = setInterval(() => execFile('ps', args, (_, table) => note(table)), 500);
  return {
    stop() {
      clearInterval(sampler);
      return {
        seconds: (performance.now() - start) / 1000,
        cpuSeconds: cpuSoFar() - before,
        megabytes: kilobytes / 1024,
      };
    },
  };
}

/** Runs a Node command once, and watches it. */
export function runWatched(args: readonly string[]): Promise<Usage & { stdout: string }> {
  return new Promise((resolve, reject) => {
    const { pid } = execFile(process.execPath, args, { maxBuffer: 2 ** 30 }, (error, stdout) => {
      const usage = watcher.stop();
      // 1 and 3 are verdicts, which come with a report.
      if (error && !([1, 3].includes(Number(error.code)) && stdout)) reject(error);
      else resolve({ ...usage, stdout });
    });
    const watcher = watch(pid);
  });
}
