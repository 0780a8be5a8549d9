// Times each feature through each interface. docs/performance.md has the method and the current figures.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { measureFairness } from './fairness.ts';
import { measureOneOfMany, measurePushes } from './fleets.ts';
import { measureHistory } from './history.ts';
import { timeInterfaces } from './interfaces.ts';
import { writeLiveFleet } from './live-fleet.ts';
import { bin, cpuSecondsOfChildren, peakMegabytes, runWatched, type Usage, wallTimes } from './measure.ts';
import { compareFleet, compareRender } from './peer.ts';
import { timeRealFunctions } from './real-functions.ts';
import { layouts, measureService } from './service.ts';
import { shapes, writeShape } from './shapes.ts';
import { measureLocalSnapshot, measureServedSnapshot } from './snapshots.ts';
import { measureUploads } from './uploads.ts';
import { warmRender } from './warm.ts';
import { type Language, languages, sizes, writeFleet, writeWorkload } from './workloads.ts';

const SECONDS = 3;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    baseline: { type: 'string' },
    workloads: { type: 'string' },
    shape: { type: 'string' },
    fleet: { type: 'string', multiple: true },
    peer: { type: 'string' },
    'peer-engine': { type: 'string' },
    'peer-function': { type: 'string', multiple: true },
  },
});
const scratch = mkdtempSync(path.join(tmpdir(), 'crosscheck-bench-'));
process.env.CROSSCHECK_CACHE_DIR = path.join(scratch, 'cache');

const ownWorkload = (size: string, language: Language): string =>
  writeWorkload(path.join(scratch, language, size), language, sizes[size]);
const workload = (size: string): string =>
  options.workloads ? path.resolve(options.workloads, size) : ownWorkload(size, 'go-templating');

const ownFleet = (): string => path.dirname(writeLiveFleet(path.join(scratch, 'fleet'), 2000).repository);
/** The repositories of the fleets that `--fleet` names, or else of new ones. */
const fleetsOr = (...counts: number[]): string[] =>
  options.fleet?.map((dir) => path.resolve(dir, 'repo')) ??
  counts.map((count) => writeLiveFleet(path.join(newFolder(), `${count}`), count).repository);
const newFolder = (): string => mkdtempSync(path.join(scratch, 'run-'));

/** The baseline's CPU time for one render, in microseconds. */
function floorOf(dir: string): number | undefined {
  if (options.baseline === undefined) return undefined;
  return JSON.parse(execFileSync(options.baseline, ['bench', dir, `${SECONDS}`], { encoding: 'utf8' })).median_us;
}

const figure = (value: number): string => Number(value.toPrecision(3)).toLocaleString('en');
const print = (what: string, ...parts: (string | undefined | 0)[]): void =>
  console.log(`${what.padEnd(48)}${parts.filter(Boolean).join(', ')}`);

const usageOf = ({ seconds, cpuSeconds, megabytes }: Usage): string =>
  `${figure(seconds)} s, ${figure(cpuSeconds)} s of CPU, ${figure(megabytes)} MB`;

const sections: Record<string, () => Promise<void> | void> = {
  async warm() {
    const time = async (what: string, dir: string, floor: number | undefined): Promise<void> => {
      const { microseconds } = await warmRender(dir, SECONDS);
      print(
        `warm render, ${what}`,
        `${figure(microseconds / 1000)} ms`,
        floor && `${figure(floor / microseconds)} times as fast as Go's ${figure(floor / 1000)} ms`,
      );
    };
    for (const size of Object.keys(sizes)) {
      if (options.workloads) await time(`given ${size}`, workload(size), floorOf(workload(size)));
      const floor = floorOf(ownWorkload(size, 'go-templating'));
      for (const language of languages) await time(`${language} ${size}`, ownWorkload(size, language), floor);
    }
  },

  cold() {
    const inputs = ['xr.yaml', 'composition.yaml', '-o', 'observed.yaml'];
    const commands: [string, string, string[]][] = [
      ['render small', workload('small'), ['render', ...inputs]],
      ['render large', workload('large'), ['render', ...inputs]],
      ['render kcl small', ownWorkload('small', 'kcl'), ['render', ...inputs]],
      ['render patch-and-transform small', ownWorkload('small', 'patch-and-transform'), ['render', ...inputs]],
      ['check small', workload('small'), ['check']],
      ['check large', workload('large'), ['check']],
    ];
    for (const [what, dir, args] of commands) {
      const [bare, own] = wallTimes(
        [
          ['-e', '0'],
          [bin, ...args],
        ],
        15,
        dir,
      );
      print(
        `cold ${what}`,
        `${figure(own)} ms`,
        `${figure(own / bare)} times bare Node`,
        args[0] === 'render' && `${figure(peakMegabytes([bin, ...args], dir))} MB`,
      );
    }
  },

  async fleet() {
    for (const [index, dir] of (options.fleet ?? [ownFleet()]).entries()) {
      const floor = options.fleet && floorOf(path.join(dir, 'typical'));
      const { first, toOneXr, toComposition } = await measurePushes(
        path.join(dir, 'repo'),
        path.join(scratch, `${index}`),
      );
      const renders = 2 * first.changed;
      print(
        `check of ${figure(first.changed)} XRs`,
        usageOf(first),
        floor &&
          `${figure((renders * floor) / 1e6 / first.seconds)} times as fast as Go for ${figure(renders)} renders`,
      );
      for (const [what, usage] of Object.entries({ 'one XR': toOneXr, 'the Composition': toComposition }))
        print(`  a push that edits ${what}`, usageOf(usage), `${figure(usage.seconds / first.seconds)} of the first`);
    }
  },

  async compositions() {
    const { reading, uncached, cached } = await measureOneOfMany(path.join(scratch, 'compositions'));
    print('reading 200 Compositions and 10,000 XRs', usageOf(reading));
    for (const [what, usage] of Object.entries({ 'no cache': uncached, 'a cache': cached }))
      print(
        `  an edit to one, with ${what}`,
        usageOf(usage),
        `${figure(usage.seconds / reading.seconds)} times as long`,
      );
  },

  async shapes() {
    for (const [name, shape] of Object.entries(shapes).filter(([key]) => key.includes(options.shape ?? ''))) {
      const checkOf = async (size: number): Promise<{ cpu: number; megabytes: number }> => {
        const check = writeShape(path.join(scratch, `${name}-${size}`), shape, size);
        const before = cpuSecondsOfChildren();
        const { megabytes } = await runWatched([bin, ...check]);
        return { cpu: cpuSecondsOfChildren() - before, megabytes };
      };
      const [quarter, whole] = [await checkOf(shape.size / 4), await checkOf(shape.size)];
      print(
        `check of ${figure(shape.size)} ${name}`,
        `${figure(whole.cpu)} s of CPU`,
        `${figure(whole.cpu / quarter.cpu)} times that of a quarter`,
        whole.megabytes && `${figure(whole.megabytes)} MB`,
      );
    }
  },

  async uploads() {
    for (const name of ['CRDs', 'unrelated files']) {
      const { size } = shapes[name];
      const { localSeconds, runs } = await measureUploads(writeShape(path.join(scratch, name), shapes[name], size));
      for (const [index, { seconds, kilobytesSent }] of runs.entries())
        print(
          `check --server of ${figure(size)} ${name}${index > 0 ? ', again' : ''}`,
          `${figure(seconds)} s`,
          `${figure(seconds / localSeconds)} times the local check`,
          `${figure(kilobytesSent)} KB sent`,
        );
    }
  },

  async snapshots() {
    let first: Usage | undefined;
    for (const count of [1000, 10_000]) {
      const fleet = writeLiveFleet(path.join(scratch, `live-${count}`), count);
      const usage = await measureLocalSnapshot(fleet, count);
      print(
        `check of ${figure(count)} XRs, ${figure(statSync(fleet.exported).size / 1e6)} MB exported`,
        usageOf(usage),
        first &&
          `${figure(usage.seconds / first.seconds)} times as long, ${figure(usage.cpuSeconds / first.cpuSeconds)} times the CPU`,
      );
      first ??= usage;
    }
  },

  async 'served-snapshots'() {
    for await (const [what, usage] of measureServedSnapshot(writeLiveFleet(path.join(scratch, 'served'), 1000), 1000))
      print(`the service, ${what} of 1,000 XRs`, usageOf(usage));
  },

  async service() {
    for (const layout of layouts) {
      const { barePerSecond, smallPerSecond, milliseconds } = await measureService(
        Object.keys(sizes).map(workload),
        layout,
      );
      print(
        `small renders, ${layout}`,
        `${figure(smallPerSecond)} a second`,
        barePerSecond && `${figure((100 * smallPerSecond) / barePerSecond)}% of ${figure(barePerSecond)} bare jobs`,
      );
      print(
        `one render, ${layout}`,
        ...Object.keys(sizes).map((size, index) => `${size} ${figure(milliseconds[index])} ms`),
      );
    }
  },

  async peer() {
    const { peer: program, 'peer-engine': engine, 'peer-function': addresses = [] } = options;
    if (program === undefined || engine === undefined)
      return print('crossplane render', 'needs --peer and --peer-engine');
    const peer = { program, engine, functions: Object.fromEntries(addresses.map((pair) => pair.split('='))) };
    for (const size of Object.keys(sizes)) {
      const times = await compareRender(peer, workload(size), newFolder());
      print(
        `render ${size}`,
        `${figure(times.own)} ms`,
        `${figure(times.peer / times.own)} times as fast as crossplane's ${figure(times.peer)} ms`,
      );
    }
    for (const fleet of fleetsOr(2000)) {
      const times = await compareFleet(peer, fleet, newFolder());
      print(
        `check of ${figure(times.count)} XRs`,
        `${figure(times.own)} s`,
        `${figure(times.peer / times.own)} times as fast as crossplane's ${figure(times.peer)} s for two renders each`,
      );
    }
  },

  async interfaces() {
    for (const fleet of fleetsOr(20, 2000)) {
      console.log(fleet);
      for await (const { what, seconds, localSeconds } of timeInterfaces(fleet, newFolder()))
        print(
          `  ${what}`,
          `${figure(seconds)} s`,
          localSeconds && `${figure(seconds / localSeconds)} times the local check`,
        );
    }
  },

  async 'real-functions'() {
    for await (const { what, seconds } of timeRealFunctions(newFolder()))
      print(`Python, ${what}`, `${figure(seconds)} s`);
  },

  async fairness() {
    for (const store of ['postgres', 'embedded'] as const) {
      const { delays, sliceSeconds } = await measureFairness(workload('small'), store);
      for (const { what, alone, beside } of delays) {
        print(
          `${what}, ${store}`,
          `${figure(beside)} s`,
          `${figure(beside / alone)} times its ${figure(alone)} s alone`,
          `${figure(beside / (3 * alone + sliceSeconds))} of the target`,
        );
      }
      print(`one slice, ${store}`, `${figure(sliceSeconds)} s`);
    }
  },

  async history() {
    const { storage, queries } = await measureHistory(
      writeFleet(path.join(scratch, 'history'), workload('medium'), 1000),
    );
    for (const { what, kilobytes } of storage) print(`stored by ${what}`, `${figure(kilobytes)} KB`);
    for (const { what, few, many } of queries)
      print(what, `${figure(many)} ms among 100,000`, `${figure(many / few)} times as long as among 1,000`);
  },
};

try {
  for (const name of positionals.length > 0 ? positionals : Object.keys(sections)) {
    if (!Object.hasOwn(sections, name)) throw new Error(`the sections are ${Object.keys(sections).join(', ')}`);
    await sections[name]();
  }
} finally {
  rmSync(scratch, { recursive: true });
}
