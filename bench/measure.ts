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

/** Runs a Node command once, and samples the memory of it and its children together. */
export function runWatched(args: readonly string[]): Promise<{ seconds: number; megabytes: number; stdout: string }> {
  const start = performance.now();
  let kilobytes = 0;
  return new Promise((resolve, reject) => {
    const { pid } = execFile(process.execPath, args, { maxBuffer: 2 ** 30 }, (error, stdout) => {
      clearInterval(sampler);
      // A check that needs approval has run to its end too.
      if (error && error.code !== 3) reject(error);
      else resolve({ seconds: (performance.now() - start) / 1000, megabytes: kilobytes / 1024, stdout });
    });
    const sampler = setInterval(() => {
      execFile('ps', ['-o', 'rss=', '--pid', `${pid}`, '--ppid', `${pid}`], (_, sizes) => {
        kilobytes = Math.max(
          kilobytes,
          sizes.split('\n').reduce((sum, size) => sum + Number(size), 0),
        );
      });
    }, 500);
  });
}
