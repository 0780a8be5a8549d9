import type { Schema } from '../../apiserver/schema.ts';
import type { LiveComposite } from '../../engine/settle/live.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import { isObject, type JsonList, objectAt } from '../../manifests/json.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { locateField } from '../inspect.ts';
import { isMerged, listsIn, schemaAt } from '../lists.ts';

const REFERENCE = /^(.+?)(?:Refs?|Selector)$/;

/** A provider writes a resolved reference into a list item. Unless the list is merged, the next apply removes it. */
export function* listWithReferences({ resources, lastPass }: LiveComposite): Iterable<Diagnostic> {
  for (const [key, { desired, schema }] of resources) {
    for (const [path, items] of schema && objectAt(desired, 'spec', 'forProvider') ? listsIn(desired) : []) {
      const list = schemaAt(schema, path);
      const field = list && !isMerged(list) ? unresolvedField(items, list) : undefined;
      if (field === undefined) continue;
      yield {
        code: 'reference-in-list',
        severity: 'warning',
        message: `Every apply replaces the list ${formatFieldPath(path)} of "${key}", which loses the ${field} that the provider resolves.`,
        fix: `Write ${field} itself, from the observed resource, in place of the reference.`,
        ...locateField(lastPass.reconciliation.trace, key, path),
      };
    }
  }
}

function unresolvedField(items: JsonList, list: Schema): string | undefined {
  return items
    .filter(isObject)
    .flatMap((item) => Object.keys(item).map((name) => ({ item, field: REFERENCE.exec(name)?.[1] ?? '' })))
    .find(({ item, field }) => list.items?.properties.has(field) && !Object.hasOwn(item, field))?.field;
}
