import { EXTERNAL_NAME_ANNOTATION, keyOf } from '../../engine/crossplane.ts';
import { compositesIn, type LiveComposite } from '../../engine/settle/live.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import type { World } from '../../engine/settle/world.ts';
import { fieldAt, walk } from '../../functions/paths.ts';
import { isList, isObject, type Json, type JsonObject, objectAt } from '../../manifests/json.ts';
import { annotationOf, groupKindOf } from '../../manifests/kubernetes.ts';
import type { Path } from '../../support/location.ts';
import { schemaAt } from '../lists.ts';
import { seedOf } from './mocked-paths.ts';

/** A value in a resource's status or connection details that comes from Crosscheck, and not from the user. */
export interface MadeUp {
  /** With the keys of the XRs that the resource is nested in. */
  readonly key: string;
  /** Its path in a mock: starts with `status`, `connectionDetails` or `externalName`. */
  readonly field: Path;
  readonly value: Json;
  /** The resource as a step observed it. */
  readonly observed: JsonObject;
  /** Whether no CRD says of what type it is. */
  readonly isUntyped?: boolean;
}

/** On a `missing-mock` warning, the values with which the XR got further. As a symbol, it is left out of reports. */
export const NEEDED_OUTPUTS = Symbol('needed outputs');

/** What the mock provider has invented for the resources of a settlement. `world` has the user's own mocks. */
export function madeUpIn(settlement: Settlement, world: World): MadeUp[] {
  return compositesIn(settlement.live).flatMap((live) =>
    live.lastPass.input.observed.flatMap((observed) => [...madeUpFor(observed, live, settlement, world)]),
  );
}

export const EXTERNAL_NAME = 'externalName';

/** The mock provider calls a resource by its `metadata.name`, where many real ones assign an id or an ARN. */
export function externalNamesIn(settlement: Settlement, world: World): MadeUp[] {
  return compositesIn(settlement.live).flatMap((live) =>
    live.lastPass.input.observed.flatMap((observed) => {
      const { stored, nested } = live.resources.get(keyOf(observed)) ?? {};
      const key = live.lastPass.prefix + keyOf(observed);
      const value = annotationOf(observed, EXTERNAL_NAME_ANNOTATION);
      const isGiven =
        [stored?.object, seedOf(settlement, live, keyOf(observed))?.object].some(
          (source) => source && annotationOf(source, EXTERNAL_NAME_ANNOTATION),
        ) || world.mockOf(key, observed).externalName;
      return nested || isGiven || value === '' ? [] : { key, field: [EXTERNAL_NAME], value, observed };
    }),
  );
}

function* madeUpFor(observed: JsonObject, live: LiveComposite, settlement: Settlement, world: World): Iterable<MadeUp> {
  if (live.resources.get(keyOf(observed))?.nested) return;
  const key = live.lastPass.prefix + keyOf(observed);
  const { schema } = world.typeOf(observed);
  const seed = seedOf(settlement, live, keyOf(observed))?.object;
  const usersOwn = [
    { status: world.mockOf(key, observed).status ?? {} },
    // One of another kind is replaced, and gives the new resource nothing.
    seed && groupKindOf(seed) === groupKindOf(observed) ? seed : undefined,
    ...['forProvider', 'initProvider'].map((name) => ({
      status: { atProvider: objectAt(observed, 'spec', name) ?? {} },
    })),
  ];
  for (const [field, value] of walk(observed.status ?? null, ['status'])) {
    if (!isOutput(field) || isObject(value) || usersOwn.some((source) => fieldAt(source, field) !== undefined))
      continue;
    // A value taken from the schema's enum is one that the real provider reports too.
    if (isList(value) || !schemaAt(schema, field)?.enum.length)
      yield { key, field, value, observed, ...(schema === undefined && { isUntyped: true }) };
  }
}

/** Whether a field says what a provider has created. The rest of a mocked status only says that all is healthy. */
function isOutput(field: Path): boolean {
  const [, section, ...rest] = field;
  // provider-kubernetes reports a whole object, of which only the status is mocked.
  if (section === 'atProvider') return rest[0] !== 'manifest' || (rest[1] === 'status' && isOutput(rest.slice(1)));
  return section === 'loadBalancer' || section === 'currentRevision' || section === 'updateRevision';
}
