import { isDeepStrictEqual } from 'node:util';
import type { Pair } from '../pair.ts';
import { pair } from './kit.ts';
import { optionsOf } from './sketch.ts';

const FLAVOURS = ['namespaced', 'cluster', 'legacy', 'claim'];
const KINDS = ['Database', 'Bucket', 'Network'];
const KEYS = ['alpha', 'beta', 'gamma', 'delta', 'epsilon', 'zeta', 'eta', 'theta', 'iota', 'kappa', 'lambda', 'mu'];
const FIELDS = ['tier', 'zone', 'label', 'owner'];
const SOURCES = ['literal', 'size', 'region', 'count', 'upper', 'prefixed', 'address', 'list', 'map'];
const WORDS = ['red', 'green', 'blue', 'grey'];

/** Seeded choices: the same seed gives the same pair on every machine. */
function diceOf(seed) {
  let state = Math.imul(seed, 0x9e3779b1) || 1;
  const below = (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * limit);
  };
  return { below, oneIn: (odds) => below(odds) === 0, pick: (items) => items[below(items.length)] };
}

const fieldOf = ({ pick }) => ({ source: pick(SOURCES), word: pick(WORDS) });

function gateOf({ pick }, earlier) {
  return pick([{ flag: true }, { times: true }, ...earlier.map(({ key }) => ({ ready: key }))]);
}

function addResource(dice, layer) {
  const key = KEYS[layer.made++];
  const fields = Object.fromEntries(FIELDS.filter(() => dice.oneIn(2)).map((name) => [name, fieldOf(dice)]));
  const gate = dice.oneIn(3) ? gateOf(dice, layer.resources) : undefined;
  layer.resources.push({ key, kind: dice.pick(KINDS), isPatched: dice.oneIn(3), fields, gate });
}

function layerOf(dice, size) {
  const layer = { made: 0, resources: [] };
  while (layer.made < size) addResource(dice, layer);
  return layer;
}

/** Each changes a sketch in place. `layer` and `resource` are picked beforehand. */
const EDITS = [
  ({ dice, layer }) => addResource(dice, layer),
  ({ layer, resource }) => layer.resources.length > 1 && layer.resources.splice(layer.resources.indexOf(resource), 1),
  ({ layer, resource }) => Object.assign(resource, { key: KEYS[layer.made++] }),
  ({ dice, resource }) => Object.assign(resource.fields, { [dice.pick(FIELDS)]: fieldOf(dice) }),
  ({ dice, resource }) => delete resource.fields[dice.pick(Object.keys(resource.fields))],
  ({ dice, resource }) => Object.assign(resource, { kind: dice.pick(KINDS) }),
  ({ resource }) => Object.assign(resource, { isPatched: !resource.isPatched }),
  ({ dice, resource }) => Object.assign(resource, { label: dice.pick(WORDS) }),
  ({ dice, resource }) => Object.assign(resource, { externalName: dice.pick(WORDS) }),
  ({ dice, layer, resource }) => {
    const earlier = layer.resources.slice(0, layer.resources.indexOf(resource));
    resource.gate = resource.gate ? undefined : gateOf(dice, earlier);
  },
  ({ dice, sketch }) => Object.assign(sketch.spec, { size: dice.pick(['medium', 'large']) }),
  ({ dice, sketch }) => Object.assign(sketch.spec, { count: dice.below(4) }),
  ({ sketch }) => Object.assign(sketch.spec, { backup: !sketch.spec.backup }),
  ({ sketch }) => Object.assign(sketch.spec, { region: sketch.spec.region ? undefined : 'west' }),
  ({ dice, sketch }) => Object.assign(sketch, { inner: sketch.inner ? undefined : layerOf(dice, 1) }),
];

/** A random platform, and one to three random edits of it. */
export function generatedPair(seed): Pair {
  const dice = diceOf(seed);
  const base = {
    flavour: dice.pick(FLAVOURS),
    spec: { size: 'small', count: 1 + dice.below(2), backup: dice.oneIn(2), region: dice.pick(['east', undefined]) },
    outer: layerOf(dice, 2 + dice.below(3)),
    inner: dice.oneIn(3) ? layerOf(dice, 1 + dice.below(2)) : undefined,
  };
  const sketch = structuredClone(base);
  const edited = () =>
    pair(`seed-${seed}`, optionsOf(base, base.inner ?? sketch.inner), optionsOf(sketch, sketch.inner ?? base.inner));
  const isUnchanged = ({ base: before, head: after }) => isDeepStrictEqual(before, after);
  for (let edits = 1 + dice.below(3); edits > 0 || isUnchanged(edited()); edits--) {
    const layer = sketch.inner && dice.oneIn(3) ? sketch.inner : sketch.outer;
    dice.pick(EDITS)({ dice, sketch, layer, resource: dice.pick(layer.resources) });
  }
  return edited();
}
