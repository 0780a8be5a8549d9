import { withStringDataEncoded } from '../../apiserver/built-in/string-data.ts';
import { isList, isObject, type Json, type JsonObject, own } from '../../manifests/json.ts';
import { groupKindOf } from '../../manifests/kubernetes.ts';
import type { Path } from '../../support/location.ts';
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

/**
 * The seed's object, with what the pipeline wants wherever the live value is not known. Otherwise a stand-in would look
 * like a change, which an immutable Secret or field would even refuse.
 */
export function presumedObject({ object, standIns = [] }: Seed, desired: JsonObject): JsonObject {
  if (standIns.length === 0) return object;
  const wanted = groupKindOf(desired) === 'Secret' ? withStringDataEncoded(desired) : desired;
  return standIns.reduce<Json>((presumed, path) => withValueFrom(wanted, presumed, path), object) as JsonObject;
}

function withValueFrom(source: Json | undefined, target: Json, [step, ...rest]: Path): Json {
  if (source === undefined) return target;
  if (step === undefined) return source;
  if (isList(source) && isList(target))
    return target.map((item, index) => (index === step ? withValueFrom(source[index], item, rest) : item));
  if (!isObject(source) || !isObject(target)) return target;
  const member = own(target, String(step));
  return member === undefined ? target : { ...target, [step]: withValueFrom(own(source, String(step)), member, rest) };
}
