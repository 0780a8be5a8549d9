// Crosscheck fixes what upstream leaves to chance. These rules reconcile once more, with chance falling another way.

import { RUN } from '../../engine/pipeline/trace.ts';
import { type RenderResult, reconcile } from '../../engine/reconcile/reconcile.ts';
import type { LiveComposite } from '../../engine/settle/live.ts';
import type { Chance } from '../../functions/inspection.ts';
import { fieldAt, walk } from '../../functions/paths.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import { type JsonObject, jsonEqual, own } from '../../manifests/json.ts';
import { locate } from '../../manifests/manifest.ts';
import type { Path } from '../../support/location.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { inspectionOf, locateField } from '../inspect.ts';
import { describeTarget } from '../patches.ts';
import { locateResource } from '../resources.ts';
import { stepsWhere } from '../shortcut.ts';
import { ANOTHER_CHANCE } from './unstable-value.ts';

/** These have so few outcomes that another seed often gives the same one. */
const FEW_OUTCOMES = /\b(?:randomChoice|randInt|shuffle|rand\w+ 1)\b/;
const SEEDS_FOR_FEW_OUTCOMES = 16;
const SORT = 'Sort the list, as in "keys $map | sortAlpha", or range over the map itself.';

export async function leftToChance(live: LiveComposite): Promise<Diagnostic[]> {
  const { trace } = live.lastPass.reconciliation;
  const coded = trace.filter(({ [RUN]: run }) => run.asides.some(({ kind }) => kind === 'summary'));
  const byChance = stepsWhere(coded, ({ usesChance }) => usesChance);
  const byOrder = stepsWhere(coded, ({ usesMapOrder }) => usesMapOrder === true);
  const found: Diagnostic[] = [];
  if (byChance.length > 0) {
    const hasFew = byChance.some((record) => FEW_OUTCOMES.test(inspectionOf(record[RUN])?.code ?? ''));
    found.push(...(await randomKeys(live, hasFew ? SEEDS_FOR_FEW_OUTCOMES : 1)), ...(await timedKeys(live)));
  }
  const reordered = byOrder.length > 0 ? await resultWith(live, { rotatesMaps: true }) : undefined;
  if (reordered) {
    const cause = 'depends on the order of "keys" or "values", which is random';
    const lost = lostKeys(live, reordered, cause, SORT);
    found.push(...(lost.length > 0 ? lost : reorderedFields(live, reordered)));
  }
  return found;
}

async function randomKeys(live: LiveComposite, seeds: number): Promise<Diagnostic[]> {
  const fix =
    "Derive the key from the XR. Keep a random part in the XR's status or in a name, and reuse it from there.";
  for (let index = 0; index < seeds; index++) {
    const other = await resultWith(live, { seed: `${ANOTHER_CHANCE.seed} ${index}` });
    const lost = other ? lostKeys(live, other, 'is random', fix) : [];
    if (lost.length > 0) return lost;
  }
  return [];
}

/** A resource that only expires is meant to go, so a key counts when another takes its place. */
async function timedKeys(live: LiveComposite): Promise<Diagnostic[]> {
  const later = await resultWith(live, { now: ANOTHER_CHANCE.now });
  const known = live.lastPass.reconciliation.result?.resources ?? {};
  if (later === undefined || Object.keys(later.resources).every((key) => Object.hasOwn(known, key))) return [];
  return lostKeys(
    live,
    later,
    'depends on the time',
    'Derive the key from the XR, such as from its metadata.creationTimestamp.',
  );
}

async function resultWith(
  { lastPass: { input }, world }: LiveComposite,
  chance: Partial<Chance>,
): Promise<RenderResult | undefined> {
  return (await reconcile(input, { ...world.runtimeOf(input.composition), chance })).result;
}

function lostKeys({ lastPass }: LiveComposite, other: RenderResult, cause: string, fix: string): Diagnostic[] {
  return Object.keys(lastPass.reconciliation.result?.resources ?? {})
    .filter((key) => !Object.hasOwn(other.resources, key))
    .map((key) => ({
      code: 'unstable-key',
      severity: 'error',
      message: `The key "${lastPass.prefix}${key}" ${cause}. Each time that it changes, Crossplane deletes the resource and creates another.`,
      fix,
      ...locateResource(lastPass, key),
    }));
}

function* reorderedFields({ lastPass }: LiveComposite, other: RenderResult): Iterable<Diagnostic> {
  const { result, trace } = lastPass.reconciliation;
  const pairs = [
    ...Object.entries(result?.resources ?? {}).map(
      ([key, resource]) => [key, resource, own(other.resources, key)] as const,
    ),
    [undefined, { status: result?.composite.status ?? null }, other.composite] as const,
  ];
  for (const [key, object, reordered] of pairs) {
    const path = reordered && firstDifference(object, reordered);
    if (path === undefined) continue;
    yield {
      code: 'unstable-order',
      severity: 'warning',
      message: `${formatFieldPath(path)} of ${describeTarget(key)} follows the order of "keys" or "values", which is random, so it changes from one reconcile to the next.`,
      fix: SORT,
      ...(locateField(trace, key, path) ?? locate(lastPass.input.composition.manifest)),
    };
  }
}

/** Within a list, that is the list itself. */
function firstDifference(object: JsonObject, other: JsonObject): Path | undefined {
  const differing = [...walk(object)].find(
    ([path, value]) => (Array.isArray(value) || typeof value !== 'object') && !jsonEqual(fieldAt(other, path), value),
  );
  return differing?.[0];
}
