import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { parse } from 'yaml';
import { functionManifest, yaml } from '../test/support/manifests.ts';
import { bin, median, runWatched } from './measure.ts';

const RUNS = 11;
const SAMPLED_XRS = 30;

/** The real `crossplane render`, with no containers. */
export interface Peer {
  readonly program: string;
  /** For its `--crossplane-binary`. */
  readonly engine: string;
  /** The addresses of functions that are running already, by name. */
  readonly functions: Readonly<Record<string, string>>;
}

interface Step {
  readonly functionRef: { readonly name: string };
}

const run = promisify(execFile);

/** Gives the number of documents that a render prints. */
async function countRendered([program, ...args]: readonly string[]): Promise<number> {
  const { stdout } = await run(program, args, { maxBuffer: 2 ** 30 });
  return stdout.match(/^kind:/gm)?.length ?? 0;
}

/** Writes the peer's files into `dir`, and gives its command for an XR. It is spared the steps that have no address. */
function commandFor({ program, engine, functions }: Peer, dir: string, composition: string): (xr: string) => string[] {
  const [compositionFile, functionsFile] = ['composition.yaml', 'functions.yaml'].map((name) => path.join(dir, name));
  const written = parse(composition, { version: '1.1' });
  written.spec.pipeline = written.spec.pipeline.filter(({ functionRef }: Step) => functionRef.name in functions);
  const manifests = Object.entries(functions).map(([name, address]) =>
    functionManifest(name, `xpkg.crossplane.io/crossplane-contrib/${name}:v0.0.0`, {
      'render.crossplane.io/runtime': 'Development',
      'render.crossplane.io/runtime-development-target': address,
    }),
  );
  mkdirSync(dir, { recursive: true });
  writeFileSync(compositionFile, yaml(written));
  writeFileSync(functionsFile, yaml(...manifests));
  return (xr) => [program, 'render', xr, compositionFile, functionsFile, '--crossplane-binary', engine];
}

/** The median wall times of one render by each, in milliseconds. They take turns, so that noise hits both alike. */
export async function compareRender(
  peer: Peer,
  workload: string,
  scratch: string,
): Promise<{ own: number; peer: number }> {
  const [xr, composition, observed] = ['xr', 'composition', 'observed'].map((name) =>
    path.join(workload, `${name}.yaml`),
  );
  const commands = [
    [process.execPath, bin, 'render', xr, composition],
    commandFor(peer, scratch, readFileSync(composition, 'utf8'))(xr),
  ];
  const samples = commands.map((): number[] => []);
  const counts = new Set<number>();
  for (let round = 0; round < RUNS; round++) {
    for (const [index, command] of commands.entries()) {
      const start = performance.now();
      counts.add(await countRendered([...command, '-o', observed]));
      samples[index].push(performance.now() - start);
    }
  }
  if (counts.size > 1) throw new Error('the two compose different numbers of resources');
  return { own: median(samples[0]), peer: median(samples[1]) };
}

/**
 * The wall time in seconds of a check of a fleet, and that of the peer for one render of each XR on each side. The peer
 * runs on every core, for an evenly spread sample of the XRs, and its time is scaled to them all.
 */
export async function compareFleet(
  peer: Peer,
  repository: string,
  scratch: string,
): Promise<{ count: number; own: number; peer: number }> {
  const git = (...args: string[]): string => execFileSync('git', args, { cwd: repository, encoding: 'utf8' });
  const filesOf = (kind: string): string[] => git('grep', '-l', `^kind: "\\?${kind}"\\?$`).trim().split('\n');
  const [composition] = filesOf('Composition');
  const sides = [git('show', `HEAD:${composition}`), readFileSync(path.join(repository, composition), 'utf8')];
  const xrs = filesOf(parse(sides[0]).spec.compositeTypeRef.kind).map((file) => path.join(repository, file));
  const sample = xrs.filter((_, index) => index % Math.ceil(xrs.length / SAMPLED_XRS) === 0);
  const commands = sides.flatMap((side, index) => sample.map(commandFor(peer, path.join(scratch, `${index}`), side)));

  const start = performance.now();
  const waiting = commands.values();
  const onOneCore = async (): Promise<void> => {
    for (const command of waiting) await countRendered(command);
  };
  await Promise.all(Array.from({ length: availableParallelism() }, onOneCore));
  const sampleSeconds = (performance.now() - start) / 1000;

  process.env.CROSSCHECK_CACHE_DIR = path.join(scratch, 'cache');
  const { seconds } = await runWatched([bin, 'check', repository, '--base', 'HEAD', '--offline', '--format', 'json']);
  return { count: xrs.length, own: seconds, peer: (sampleSeconds * xrs.length) / sample.length };
}
