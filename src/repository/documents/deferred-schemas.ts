import { isList, isObject, type Json, type JsonObject, listAt, objectAt, valueAt } from '../../manifests/json.ts';
import { kindOf } from '../../manifests/kubernetes.ts';

/**
 * A repository can hold thousands of CRDs and use ten. So a CRD is read once, which finds any mistake in it, and then
 * its `spec.versions`, which is nearly all of it, is let go. A getter reads that again for whoever asks, so the value
 * cannot be told from the one that was given.
 */
export function withDeferredSchemas(document: Json, reread: () => Json): Json {
  if (!objectsIn(document).some(hasSchemas)) return document;
  // Going through text cuts the strings loose from the parser's copy of the document, which they would keep alive.
  const kept = JSON.parse(JSON.stringify(mapObjects(document, withoutSchemas))) as Json;
  defer(kept, reread);
  return kept;
}

/** Apart from its caller, so that no getter's scope holds the whole document. */
function defer(kept: Json, reread: () => Json): void {
  let whole: readonly Json[] | undefined;
  for (const [index, object] of objectsIn(kept).entries()) {
    if (!hasSchemas(object)) continue;
    Object.defineProperty(object.spec, 'versions', {
      get(): Json | undefined {
        whole ??= objectsIn(reread());
        return valueAt(whole[index], 'spec', 'versions');
      },
    });
  }
}

function hasSchemas(value: Json): value is JsonObject {
  return isObject(value) && kindOf(value) === 'CustomResourceDefinition' && isList(valueAt(value, 'spec', 'versions'));
}

function withoutSchemas(value: Json): Json {
  return hasSchemas(value) ? { ...value, spec: { ...objectAt(value, 'spec'), versions: [] } } : value;
}

/** The document itself, or the items of a list such as `kubectl get crd` prints. */
function objectsIn(document: Json): readonly Json[] {
  if (isList(document)) return document;
  return isList(valueAt(document, 'items')) ? listAt(document, 'items') : [document];
}

function mapObjects(document: Json, change: (object: Json) => Json): Json {
  const changed = objectsIn(document).map(change);
  if (isList(document)) return changed;
  return isObject(document) && isList(document.items) ? { ...document, items: changed } : change(document);
}
