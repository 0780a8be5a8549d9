import { Recall } from './recall.ts';
import { type Settlement, type Start, settle } from './settle.ts';
import type { Mock, World } from './world.ts';

/** Gives the mock to use for a resource, by its key, in place of the one that the world has. */
export type Remock = (key: string, mock: Mock) => Mock;

/** Runs a settlement again with other mocks, along with any earlier settlement that it started from. */
export async function replay({ given, setup }: Settlement, remock: Remock, recall = new Recall()): Promise<Settlement> {
  const { recipe, world, start } = setup;
  const from: Start =
    start.kind === 'settled' ? { ...start, settlement: await replay(start.settlement, remock, recall) } : start;
  return settle(given, recipe, withMocks(world, remock), from, recall);
}

function withMocks(world: World, remock: Remock): World {
  return {
    context: world.context,
    store: world.store,
    schemas: world.schemas,
    runtimeOf: (composition) => world.runtimeOf(composition),
    typeOf: (resource) => world.typeOf(resource),
    recipeOf: (resource) => world.recipeOf(resource),
    mockOf: (key, resource) => remock(key, world.mockOf(key, resource)),
  };
}
