import type { JsonObject } from '../manifests/json.ts';
import { groupBy } from '../support/group-by.ts';
import type { ResourceChange } from './change.ts';
import { deletion, transition } from './resources.ts';

/** What differs between two reports of an XR in which every resource is created, and so is there in full. */
export function diffCreations(earlier: readonly ResourceChange[], later: readonly ResourceChange[]): ResourceChange[] {
  const [before, after] = [earlier, later].map((changes) => groupBy(changes, ({ resource }) => resource));
  return [
    ...later.flatMap((change) => {
      const [former] = before?.get(change.resource) ?? [];
      return former ? transition(change.resource, objectOf(former), objectOf(change), {}) : change;
    }),
    ...earlier.filter(({ resource }) => !after?.has(resource)).map((gone) => deletion(gone.resource, objectOf(gone))),
  ];
}

function objectOf({ apiVersion, kind, fields }: ResourceChange): JsonObject {
  return { apiVersion, kind, ...Object.fromEntries(fields.map(({ path, after }) => [path, after ?? null])) };
}
