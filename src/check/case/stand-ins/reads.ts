import { AbsenceProbe, distinctReads } from '../../../diagnostics/absent.ts';
import { inspectionOf } from '../../../diagnostics/inspect.ts';
import { selectorOf } from '../../../engine/pipeline/requirements.ts';
import { RUN, type StepRun } from '../../../engine/pipeline/trace.ts';
import { compositesIn } from '../../../engine/settle/live.ts';
import type { Settlement } from '../../../engine/settle/settle.ts';
import { environmentKey, environmentOf } from '../../../functions/environment.ts';
import { fieldAt, startsWith } from '../../../functions/paths.ts';
import { parseFieldPath } from '../../../manifests/fieldpath.ts';
import { isObject, type JsonObject, listAt, stringAt } from '../../../manifests/json.ts';
import { kindOf, nameOf } from '../../../manifests/kubernetes.ts';
import type { Path } from '../../../support/location.ts';
import type { Plan } from '../../plan.ts';
import { type Lack, lacksOf } from '../run/missing-inputs.ts';
import { listsIn } from './lists.ts';
import { firstShape } from './shapes.ts';
import { sourceOf } from './sources.ts';
import { ENVIRONMENT_CONFIG, type Field, idOf, keyOf, type StandIns, typeOf } from './stand-ins.ts';

type Place = Pick<Field, 'type' | 'path'>;

const ENVIRONMENT: Path = ['context', environmentKey];
const MAX_FIELDS = 200;

export function lastRunsOf({ live }: Settlement): StepRun[] {
  return compositesIn(live).flatMap(({ lastPass }) => lastPass.reconciliation.trace.map((record) => record[RUN]));
}

export const codeOf = (runs: readonly StepRun[]): string =>
  [...new Set(runs.map((run) => inspectionOf(run)?.code ?? ''))].join('\n');

/** The fields that some step looked for in a stand-in, and did not find. */
export function fieldsWanted(settlements: readonly Settlement[], standIns: StandIns, plan: Plan): Field[] {
  const environments = settlements.flatMap(lastRunsOf).map(({ request }) => environmentOf(request));
  // What one side has from a real source, a stand-in would override there, or make up for on the other side.
  const isReal = (path: Path): boolean =>
    startsWith(path, ENVIRONMENT) &&
    environments.some((environment) => fieldAt(environment, path.slice(ENVIRONMENT.length)) !== undefined);

  const wanted = new Map<string, Place>();
  for (const settlement of settlements) {
    const lacks = lacksOf(settlement, plan).filter(({ hasStandIn }) => hasStandIn);
    for (const run of lacks.length > 0 ? lastRunsOf(settlement) : []) {
      const placeOf = (path: Path): Place | undefined => placeInStandIn(path, run, lacks, standIns);
      for (const read of distinctReads(inspectionOf(run)?.absent ?? [])) {
        if (standIns.fields.length + wanted.size >= MAX_FIELDS || placeOf(read.path) === undefined) continue;
        for (const { path } of AbsenceProbe.of(run, () => true)?.wholePaths(read) ?? []) {
          const place = isReal(path) ? undefined : placeOf(path);
          if (place && !place.path.includes('deletionTimestamp')) wanted.set(idOf(place), place);
        }
      }
    }
  }
  const known = new Set(standIns.fields.map(idOf));
  const places = [...wanted.values()];
  const lists = listsIn(places.length > 0 ? codeOf(settlements.flatMap(lastRunsOf)) : '');
  const holdsAnother = (place: Place): boolean =>
    places.some((other) => other !== place && other.type === place.type && startsWith(other.path, place.path));
  // What is read of a list's first item, the later ones need too.
  const inEachItem = ({ type, path }: Place): Place[] => {
    const at = path.indexOf(0);
    const length = at < 0 ? 1 : (lists.get(String(path[at - 1])) ?? 1);
    return Array.from({ length }, (_, index) => ({ type, path: at < 0 ? path : path.with(at, index) }));
  };
  return places
    .filter((place) => !holdsAnother(place))
    .flatMap(inEachItem)
    .filter((place) => !known.has(idOf(place)))
    .map((place) => ({ ...place, shape: firstShape(place.path, lists) }));
}

/** The field of a stand-in that would be at a path of a step's request. */
function placeInStandIn(path: Path, run: StepRun, lacks: readonly Lack[], standIns: StandIns): Place | undefined {
  return inWholeObject(path, run, lacks, standIns) ?? inCredential(path, run, lacks) ?? inEnvironment(path, lacks);
}

/** A required resource, or a copy of one in the context. */
function inWholeObject(
  path: Path,
  { request }: StepRun,
  lacks: readonly Lack[],
  standIns: StandIns,
): Place | undefined {
  if (path[0] === 'observed' || path[0] === 'desired') return undefined;
  for (let length = 1; length < path.length; length++) {
    const holder = fieldAt(request as JsonObject, path.slice(0, length));
    if (!isObject(holder) || kindOf(holder) === '') continue;
    const lack = lacks.find(
      ({ selector, step }) =>
        selector.kind === kindOf(holder) && standIns.answer(selector, step).map(nameOf).includes(nameOf(holder)),
    );
    if (lack) return { type: typeOf(lack.selector), path: path.slice(length) };
  }
  return undefined;
}

function inCredential([root, name, , ...path]: Path, { step }: StepRun, lacks: readonly Lack[]): Place | undefined {
  const source = root === 'credentials' ? step.credentials.find((credential) => credential.name === name) : undefined;
  const lack = source && lacks.find(({ selector }) => keyOf(selector) === keyOf(selectorOf(source)));
  return lack && path[0] === 'data' ? { type: typeOf(lack.selector), path } : undefined;
}

/** The `data` of an EnvironmentConfig is merged into the environment, at its `toFieldPath`. The deepest one counts. */
function inEnvironment(path: Path, lacks: readonly Lack[]): Place | undefined {
  const places = lacks.filter(isInEnvironment).flatMap(({ step, selector }) => {
    const target = stringAt(sourceOf(step, selector), 'toFieldPath');
    const root = [...ENVIRONMENT, ...(target === '' ? [] : parseFieldPath(target))];
    const isWithin = path.length > root.length && startsWith(path, root);
    return isWithin ? [{ type: typeOf(selector), path: ['data', ...path.slice(root.length)] }] : [];
  });
  return places.sort((left, right) => left.path.length - right.path.length)[0];
}

export function isInEnvironment({ step, selector }: Lack): boolean {
  return selector.kind === ENVIRONMENT_CONFIG && listAt(step.input, 'spec', 'environmentConfigs').length > 0;
}
