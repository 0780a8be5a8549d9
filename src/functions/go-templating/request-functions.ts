import { toBytes, toText } from '../../languages/go/bytes.ts';
import { define, type FunctionTable } from '../../languages/go/function.ts';
import { byteSlice, fromJson, Slice, StringMap, toJson, type Value } from '../../languages/go/value.ts';
import { WatchedMap } from '../../languages/gotemplate/runtime/watched-map.ts';
import { FieldPathError, parseFieldPath } from '../../manifests/fieldpath.ts';
import type { Path } from '../../support/location.ts';
import { JsonTypeError, listFrom } from '../typed-json.ts';
import { ConditionValue } from './condition-value.ts';
import { type Condition, readCondition } from './conditions.ts';
import { EXTRA_RESOURCES_KEY } from './context.ts';

/*
 * The `get...` functions. They read the map that a template hands them, which it may have changed, and give a deep
 * copy, or a nil map or list. Upstream pastes names into field paths, so a name of digits alone finds nothing.
 */
export const requestFunctions: FunctionTable = {
  getCompositeResource: define(['map[string]any'], (request) => mapAt(request, 'observed.composite.resource')),
  getComposedResource: define(['map[string]any', 'string'], (request, name, context) =>
    name.includes('.') && context.lacks('dottedKey')
      ? new StringMap(null)
      : mapAt(request, `observed.resources[${name}]resource`),
  ),
  getComposedConnectionDetails: define(['map[string]any', 'string'], (request, name) =>
    mapAt(request, `observed.resources[${name}]connectionDetails`),
  ),
  getExtraResources: define(['map[string]any', 'string'], (request, name) =>
    listAt(request, `requiredResources[${name}].items`, `extraResources[${name}].items`),
  ),
  getExtraResourcesFromContext: define(['map[string]any', 'string'], (request, name) =>
    listAt(request, `context[${EXTRA_RESOURCES_KEY}][${name}].items`),
  ),
  getCredentialData: define(['map[string]any', 'string'], credentialData),
  getResourceCondition: define(['string', 'map[string]any'], (type, resource, context) => {
    const wanted = toText(type);
    const bare = (): readonly Condition[] | undefined => {
      const found = conditionsOf(resource.get('status'));
      return found?.some((condition) => condition.type === wanted) && context.lacks('bareCondition')
        ? undefined
        : found;
    };
    const conditions = conditionsOf(find(resource, ['resource', 'status'])) ?? bare();
    return new ConditionValue(conditions?.find((condition) => condition.type === wanted) ?? unknownCondition(wanted));
  }),
};

function find(root: Value, path: Path): Value | undefined {
  let current: Value | undefined = root;
  for (const segment of path) {
    if (typeof segment === 'number') current = current instanceof Slice ? (current.items[segment] as Value) : undefined;
    else current = current instanceof StringMap ? current.get(toBytes(segment)) : undefined;
  }
  return current;
}

function findByFieldPath(root: Value, fieldPath: string): Value | undefined {
  try {
    return find(root, parseFieldPath(toText(fieldPath)));
  } catch (error) {
    if (error instanceof FieldPathError) return undefined;
    throw error;
  }
}

function mapAt(request: StringMap, fieldPath: string): Value {
  const found = findByFieldPath(request, fieldPath);
  if (found instanceof WatchedMap) return found.copy();
  return found instanceof StringMap && !found.isNil ? fromJson(toJson(found)) : new StringMap(null);
}

function listAt(request: StringMap, ...fieldPaths: readonly string[]): Value {
  const found = fieldPaths.map((path) => findByFieldPath(request, path)).find((value) => value instanceof Slice);
  if (found === undefined || found.isNil) return new Slice(null);
  return new Slice(
    found.items.map((item: Value) => (item instanceof WatchedMap ? item.copy() : fromJson(toJson(item)))),
  );
}

const requestFields = new Set([
  'meta',
  'observed',
  'desired',
  'input',
  'context',
  'credentials',
  'extraResources',
  'requiredResources',
  'requiredSchemas',
]);

function credentialData(request: StringMap, name: string): StringMap {
  const data = find(request, ['credentials', toText(name), 'credentialData', 'data']);
  // Upstream reads the map back into a request, which fails if the template has added a key to it.
  const isFound = data instanceof StringMap && request.keys().every((key) => requestFields.has(key));
  return isFound ? new DecodedSecret(data) : new StringMap(null, '[]uint8');
}

class DecodedSecret extends StringMap {
  private readonly encoded: StringMap;

  constructor(encoded: StringMap) {
    super(
      encoded.entries().map(([key, value]) => [key, decodeSecret(value)] as const),
      '[]uint8',
    );
    this.encoded = encoded;
  }

  /** Asks the request too, which records the keys that it lacks. */
  override get(key: string, text?: string): Value | undefined {
    this.encoded.get(key, text);
    return super.get(key, text);
  }
}

function decodeSecret(base64: Value): Value {
  return byteSlice(typeof base64 === 'string' ? Buffer.from(base64, 'base64').toString('latin1') : '');
}

/** Nothing if this is no status. One malformed condition spoils them all. */
function conditionsOf(status: Value | undefined): readonly Condition[] | undefined {
  if (!(status instanceof StringMap)) return status === null ? [] : undefined;
  try {
    return listFrom(toJson(status.get('conditions') ?? null), '[]v2.Condition').map(readCondition);
  } catch (error) {
    if (error instanceof JsonTypeError) return undefined;
    throw error;
  }
}

function unknownCondition(type: string): Condition {
  return { ...readCondition({}), type, status: 'Unknown' };
}
