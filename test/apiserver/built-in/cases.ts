import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { withManagedFields } from '../../../src/apiserver/apply/managed-fields.ts';
import { builtInKind } from '../../../src/apiserver/built-in/kinds.ts';
import { applyResource, endpointOf } from '../../../src/engine/settle/apply-resource.ts';
import { walk } from '../../../src/functions/paths.ts';
import { formatFieldPath, parseFieldPath } from '../../../src/manifests/fieldpath.ts';
import { canonicalJson } from '../../../src/manifests/json.ts';
import { samples } from './samples.ts';

/** What templates print by mistake, or for a value that is not there. */
const SLIPS = [null, '', {}, [], 0, 3, -1, 70_000, 1.5, true, '8080', 'other', 'Not Valid', '<no value>'];
const NAMES = ['1st', 'a.b', 'n'.repeat(55), 'n'.repeat(64)];

/** An edit is a path with a new value, or without one to remove what is there. */
function editsOf({ object, edits }) {
  const paths = [...walk(object)]
    .map(([path]) => path)
    .filter(([first]) => first && first !== 'apiVersion' && first !== 'kind');
  const anywhere = fc.constantFrom(...paths.map(formatFieldPath), 'metadata.labels', 'metadata.annotations.note');
  const listed = Object.entries(edits).flatMap(([path, values]) => values.map((value) => [path, value]));
  return fc.oneof(
    { weight: 3, arbitrary: fc.tuple(anywhere, fc.constantFrom(...SLIPS)) },
    { weight: 2, arbitrary: fc.tuple(anywhere) },
    { weight: listed.length > 0 ? 8 : 0, arbitrary: fc.constantFrom(...listed, ['unknown', null]) },
  );
}

/** Each case applies a sample twice, with some edits that both share and some that only one has. */
export function generateCases(seed, count) {
  const cases = samples.map((sample, index) => {
    const edits = (minLength, maxLength) => fc.array(editsOf(sample), { minLength, maxLength });
    const name = fc.oneof(
      { weight: 15, arbitrary: fc.constant('shop') },
      { weight: 1, arbitrary: fc.constantFrom(...NAMES) },
    );
    const arbitrary = fc.tuple(name, edits(0, 1), edits(0, 1), edits(1, 2)).map(([name, shared, first, second]) => ({
      sample: index,
      name,
      edits: [second.length > 1 ? first : [...shared, ...first], second.length > 1 ? second : [...shared, ...second]],
    }));
    return { weight: 2 + Math.min(6, Object.keys(sample.edits).length), arbitrary };
  });
  return fc.sample(fc.noBias(fc.oneof(...cases)), { seed, numRuns: count });
}

/** The objects that a case applies, in order. */
export function objectsOf({ sample, name, edits }) {
  const { object } = samples[sample];
  const metadata = { name, ...(builtInKind(object).namespaced && { namespace: 'default' }) };
  return edits.map((list) =>
    list.reduce((edited, [path, ...value]) => edit(edited, parseFieldPath(path), value), { ...object, metadata }),
  );
}

function edit(parent, [step, ...rest], value) {
  const isIndex = typeof step === 'number';
  const fits = typeof parent === 'object' && parent !== null && Array.isArray(parent) === isIndex;
  if (value.length === 0 && !(fits && step in parent)) return parent;
  const entries = { ...(fits && parent) };
  if (rest.length > 0) entries[step] = edit(entries[step], rest, value);
  else if (value.length > 0) entries[step] = value[0];
  else delete entries[step];
  return isIndex ? Object.values(entries) : entries;
}

/** An accepted apply, as a digest of the fields that the applier then owns. */
export function acceptance({ metadata }) {
  const owned = metadata.managedFields?.find(({ operation }) => operation === 'Apply')?.fieldsV1 ?? {};
  return createHash('sha256').update(canonicalJson(owned)).digest('hex').slice(0, 8);
}

/** Crosscheck's outcome of each apply. `answer` is an acceptance, or the status of a refusal. */
export async function predict(testCase) {
  const objects = objectsOf(testCase);
  const endpoint = await endpointOf(builtInKind(objects[0]));
  let live: object | undefined;
  return objects.map((object) => {
    const { stored, refusal } = applyResource(endpoint, live, object);
    live = stored ?? live;
    return { answer: refusal?.status ?? acceptance(withManagedFields(stored.complete)), stored, refusal };
  });
}
