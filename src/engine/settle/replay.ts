import { asObserved } from './as-observed.ts';
import { Recall } from './recall.ts';
import { type Settlement, type Start, settle } from './settle.ts';
import type { Mock, World } from './world.ts';

/** Gives the mock to use for a resource, by its key, in place of the one that the world has. */
export type Remock = (key: string, mock: Mock) => Mock;

/** Runs a settlement again with other mocks, along with any earlier settlement that it started from. */
export async function replay({ given, setup }: Settlement, remock: Remock, recall = new Recall()): Promise<Settlement> {
  const { recipe, world, start, restored } = setup;
  const from: Start =
    start.kind === 'settled' ? { ...start, settlement: await replay(start.settlement, remock, recall) } : start;
  const settlement = await settle(given, recipe, withMocks(world, remock), from, recall);
  return restored ? asObserved(settlement, restored) : settlement;
}

function withMocks(world: World, remock: Remock): World {
  return {
    context: world.context,
    store: world.store,
    schemas: world.schemas,
    runtimeOf: (composition) => world.runtimeOf(composition),
    typeOf: (resource) => world.typeOf(resource),
    isXr: (resource) => world.isXr(resource),
    recipeOf: (xr, past) => world.recipeOf(xr, past),
    mockOf: (key, resource) => remock(key, world.mockOf(key, resource)),
  };
}
