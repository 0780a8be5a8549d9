import { keyOf } from '../../engine/crossplane.ts';
import { STAND_IN_ANNOTATION } from '../../engine/roles.ts';
import { type JsonObject, objectAt, overlay } from '../../manifests/json.ts';
import { nameOf } from '../../manifests/kubernetes.ts';
import { writeYaml } from '../../manifests/yaml/write.ts';
import { madeUpFor } from '../case/stand-ins/assumptions.ts';
import { digestOf } from '../digests.ts';
import { FAILS } from '../search/effects.ts';
import { shrink } from '../search/shrink.ts';
import type { Target } from '../search/targets.ts';
import type { Trial, Trials } from '../search/trial.ts';
import { edited, OUTPUTS, xrOf } from '../search/xrs/candidate.ts';
import { passesOf, reachedIn } from './reached.ts';
import { EXAMPLE_HEADER, type Survey } from './report.ts';

const TRIALS_TO_SHRINK = 24;
/** Crossplane puts an XR's name in a label, and a claim's with a suffix. */
const MAX_NAME_LENGTH = 40;

const renders = ({ standing, effects }: Trial): boolean =>
  standing !== 'neither' && !effects.some((effect) => effect.startsWith(FAILS));
const reachOf = ({ head }: Trial): Set<string> => reachedIn(passesOf(head).own);

/** Few XRs that render and together reach all that any such XR did. Each keeps only what it needs for its share. */
export async function examplesFor(
  trials: Trials,
  target: Target,
  origin: Trial,
  reaching: readonly Trial[],
): Promise<Survey['written']> {
  const reaches = new Map(reaching.filter(renders).map((trial) => [trial, reachOf(trial)]));
  const left = new Set([...reaches.values()].flatMap((reach) => [...reach]));
  const files: [string, string][] = [];
  do {
    const [best] = [...reaches]
      .map(([trial, reach]) => ({ trial, share: [...reach].filter((id) => left.has(id)) }))
      .sort((one, other) => other.share.length - one.share.length);
    if (best === undefined) break;
    const keepsShare = (trial: Trial): boolean => {
      const reach = renders(trial) && reachOf(trial);
      return reach && best.share.every((id) => reach.has(id));
    };
    const small = await shrink(best.trial.candidate, origin.candidate, TRIALS_TO_SHRINK, async (smaller) =>
      keepsShare(await trials.run(smaller)),
    );
    const name = `${stemOf(target)}-${files.length + 1}`;
    // The code may turn on the name, or on its start or end.
    let chosen = await trials.run(small);
    for (const value of [name, `${name}-${nameOf(small)}`, `${nameOf(small)}-${files.length + 1}`].reverse()) {
      const renamed = await trials.run(edited(small, [{ path: ['metadata', 'name'], value }]));
      if (keepsShare(renamed)) chosen = renamed;
    }
    for (const id of reachOf(chosen)) left.delete(id);
    files.push([`${name}.yaml`, fileOf(chosen)]);
  } while (left.size > 0);
  return files;
}

/** Fit for both a file and an XR, and different for each Composition. */
function stemOf({ label }: Target): string {
  const plain = label.toLowerCase().replaceAll(/[^a-z\d]+/g, '-');
  const stem = plain.slice(0, MAX_NAME_LENGTH).replaceAll(/^-|-$/g, '');
  return stem === label ? stem : `${stem || 'xr'}-${digestOf(label).slice(0, 4)}`;
}

/** The resources whose status it depends on go with it, as observed state, and so do its stand-ins. It is not masked, as it has to run. */
function fileOf({ candidate, head }: Trial): string {
  const observed = (head.settlements[0]?.live.lastPass.input.observed ?? [])
    .filter((resource) => objectAt(candidate, OUTPUTS, keyOf(resource)))
    .map(asWritten);
  const standIns = [...madeUpFor([head]).values()]
    .flatMap(({ selector, step }) => head.context.standIns?.answer(selector, step) ?? [])
    .map((object) => overlay(object, { metadata: { annotations: { [STAND_IN_ANNOTATION]: 'true' } } }));
  const documents = [xrOf(candidate), ...observed, ...standIns].map((object) => writeYaml(object));
  return EXAMPLE_HEADER + documents.join('---\n');
}

function asWritten({ metadata, ...resource }: JsonObject): JsonObject {
  const { managedFields, ...kept } = objectAt(metadata) ?? {};
  return { ...resource, metadata: kept };
}
