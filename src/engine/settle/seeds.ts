import { storedSeed } from './apply-resource.ts';
import type { LiveResource, Seed } from './live.ts';
import { observedForm } from './observed-state.ts';
import type { World } from './world.ts';

/** A resource just as the user observed it, with nothing applied over it. */
export function resourceOfSeed(path: string, seed: Seed, world: World): LiveResource {
  const stored = storedSeed(seed.object);
  const { schema } = world.typeOf(seed.object);
  const mock = world.mockOf(path, seed.object);
  return {
    incarnation: {},
    desired: stored.object,
    stored,
    schema,
    undecided: [],
    observed: observedForm(stored.object, schema, mock, seed),
    connectionDetails: mock.connectionDetails,
    seed,
    nested: undefined,
  };
}
