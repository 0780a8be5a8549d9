import { diffFields } from '../../diff/fields.ts';
import { keyOf } from '../../engine/crossplane.ts';
import {
  isObject,
  type Json,
  type JsonObject,
  listAt,
  objectAt,
  stringAt,
  valueAt,
  without,
  withValueAt,
} from '../../manifests/json.ts';
import { displayName, nameOf } from '../../manifests/kubernetes.ts';
import { counted, listed } from '../../support/text.ts';

/** Conditions that `crossplane render` prints only since v2.3. */
const NEWER_CONDITIONS = ['Synced', 'Responsive'];

/** How rendered documents differ from a golden file's. Values are not shown, as they may be secret. */
export function differencesFrom(golden: readonly JsonObject[], actual: readonly JsonObject[]): string[] {
  if (golden.length !== actual.length)
    return [`expected ${counted(golden.length, 'document')}, but found ${actual.length}`];
  return actual.flatMap((document, index) => {
    const expected = golden[index] ?? {};
    const paths = diffFields(withoutTimes(expected), withoutTimes(asPrintedThen(document, expected))).map(
      ({ path }) => path,
    );
    return paths.length === 0 ? [] : [`${displayName(document)} differs in ${listed(paths)}`];
  });
}

/** Leaves out the fields that `crossplane render` did not yet print when the golden file was written. */
function asPrintedThen(document: JsonObject, golden: JsonObject): JsonObject {
  return keyOf(document) === '' ? compositeAsPrintedThen(document, golden) : composedAsPrintedThen(document, golden);
}

function compositeAsPrintedThen(composite: JsonObject, golden: JsonObject): JsonObject {
  const conditionsOf = (object: JsonObject): readonly Json[] => listAt(object, 'status', 'conditions');
  const isNewer = (condition: Json): boolean => NEWER_CONDITIONS.includes(stringAt(condition, 'type'));
  if (conditionsOf(golden).some(isNewer)) return composite;

  const machinery = without(objectAt(composite, 'spec', 'crossplane') ?? {}, 'resourceRefs');
  const spec = {
    ...without(objectAt(composite, 'spec') ?? {}, 'crossplane'),
    ...(Object.keys(machinery).length > 0 && { crossplane: machinery }),
  };
  const conditions = conditionsOf(composite).filter((condition) => !isNewer(condition));
  const older = withValueAt({ ...composite, spec }, ['status', 'conditions'], conditions);
  return golden.spec === undefined && Object.keys(spec).length === 0 ? without(older, 'spec') : older;
}

function composedAsPrintedThen(resource: JsonObject, golden: JsonObject): JsonObject {
  const [owner] = listAt(golden, 'metadata', 'ownerReferences');
  if (stringAt(owner, 'uid') !== '') return resource;
  const generateName = valueAt(golden, 'metadata', 'generateName');
  const isGenerated = nameOf(golden) === '' && stringAt(resource, 'metadata', 'generateName') !== '';
  const metadata = {
    ...(generateName !== undefined && { generateName }),
    ...without(objectAt(resource, 'metadata') ?? {}, ...(isGenerated ? ['name'] : [])),
    ownerReferences: listAt(resource, 'metadata', 'ownerReferences')
      .filter(isObject)
      .map((reference) => ({ ...reference, uid: '' })),
  };
  return { ...resource, metadata };
}

function withoutTimes(document: JsonObject): JsonObject {
  const conditions = listAt(document, 'status', 'conditions').filter(isObject);
  const timeless = conditions.map((condition) => without(condition, 'lastTransitionTime'));
  return conditions.length === 0 ? document : withValueAt(document, ['status', 'conditions'], timeless);
}
