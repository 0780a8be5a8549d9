import { execFile } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import picomatch from 'picomatch';
import { disagreements } from './compare.ts';
import { Api } from './driver/api.ts';
import { castOf } from './driver/cast.ts';
import { majorVersionOf } from './driver/definitions.ts';
import { managedIn } from './driver/gitops.ts';
import { readKubeconfig } from './driver/kubeconfig.ts';
import { play } from './driver/play.ts';
import { Stage } from './driver/stage.ts';
import { standInsFor } from './driver/stand-ins.ts';
import { readPair, writePair } from './pair.ts';
import { generatedPair } from './pairs/generator.ts';
import { ownPairs, recordingFileOf } from './pairs/index.ts';
import { digestOf, readRecording, writeRecording } from './recording.ts';

const ROOT = join(import.meta.dirname, '../..');

function count(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

function range(text) {
  const [first, last = first] = text.split('-').map(count);
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

const command = new Command('npm run cluster --')
  .description('Plays pairs on a disposable cluster with Crossplane, and compares what it does with the prediction.')
  .argument('[folders...]', 'pairs: folders with base/ and head/')
  .option('--kubeconfig <file>', 'the cluster to play on; no default is ever used')
  .option('--recorded', 'compare with the recordings that exist, and use no cluster')
  .option('--own <glob>', "also play the project's pairs of these names")
  .option('--seeds <first-last>', 'also play the generated pairs of these seeds', range, [])
  .option('--out <folder>', 'where the recordings go, instead of beside each pair')
  .option('--jobs <count>', 'how many pairs may run side by side', count, 8)
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse();
const options = command.opts();
if (Boolean(options.kubeconfig) === Boolean(options.recorded)) command.error('Give either --kubeconfig or --recorded.');

/** Each pair with its folder and the file of its recording. Those made in code get a folder in `.cache/pairs`. */
function chosenPairs() {
  const unpacked = (pair) => {
    const folder = join(ROOT, '.cache/pairs', pair.name);
    writePair(pair, folder);
    return { pair, folder };
  };
  const own = options.own ? ownPairs.filter(({ name }) => picomatch.isMatch(name, options.own)) : [];
  return [
    ...command.args.map((folder) => ({ pair: readPair(folder), folder })),
    ...options.seeds.map(generatedPair).map(unpacked),
    ...own.map((pair) => ({ ...unpacked(pair), file: recordingFileOf(pair) })),
  ].map(({ pair, folder, file = join(folder, 'recording.yaml') }) => ({
    pair,
    folder,
    file: options.out ? join(options.out, `${pair.name}.yaml`) : file,
  }));
}

function predict({ pair, folder }) {
  const base = pair.base ? ['--base', 'base'] : [];
  const check = [join(ROOT, 'dist/crosscheck.js'), 'check', 'head', ...base, '--offline', '--format', 'json'];
  return new Promise((resolve, reject) => {
    execFile(process.execPath, check, { cwd: folder, maxBuffer: Infinity }, (_, stdout, stderr) =>
      stdout ? resolve(JSON.parse(stdout)) : reject(new Error(`The check could not run: ${stderr.trim()}`)),
    );
  });
}

const tally = { agree: 0, disagree: 0, 'could not be played': 0 };

async function judge(act, record?) {
  try {
    await record?.();
    const recording = readRecording(act.file);
    if (recording.digest !== digestOf(act.pair)) throw new Error('The pair has changed since it was recorded.');
    const found = disagreements(recording, await predict(act));
    tally[found.length > 0 ? 'disagree' : 'agree']++;
    console.log([`${act.pair.name}: ${found.length > 0 ? 'disagrees' : 'agrees'}`, ...found].join('\n  '));
  } catch (error) {
    tally['could not be played']++;
    console.log(`${act.pair.name}: could not be played\n  ${error.message}`);
  }
}

async function playAll(chosen) {
  const api = new Api(readKubeconfig(options.kubeconfig));
  const crossplane = await majorVersionOf(api);
  const fitting = chosen.filter(({ pair }) => (pair.crossplane ?? crossplane) === crossplane);
  if (fitting.length < chosen.length)
    console.log(`Left out ${chosen.length - fitting.length} that are not for Crossplane ${crossplane}.`);
  const acts = fitting.map((choice) => {
    const cast = castOf(choice.pair);
    return { ...choice, cast, own: [...managedIn(cast.both), ...cast.both.revisions], standIns: standInsFor(cast) };
  });
  if (options.out) mkdirSync(options.out, { recursive: true });
  await new Stage(api).run(acts, options.jobs, (act, prepare) =>
    judge(act, async () => {
      await prepare();
      writeRecording(act.file, { crossplane, digest: digestOf(act.pair), ...(await play(api, act.cast)) });
    }),
  );
  api.close();
}

try {
  const chosen = chosenPairs();
  if (chosen.length === 0) throw new Error('There is no pair to play.');
  if (options.recorded) for (const choice of chosen) await judge(choice);
  else await playAll(chosen);
} catch (error) {
  command.error(error.message, { exitCode: 2 });
}
console.log(
  Object.entries(tally)
    .map(([outcome, pairs]) => `${pairs} ${outcome}`)
    .join(', '),
);
process.exitCode = tally['could not be played'] > 0 ? 2 : Math.sign(tally.disagree);
