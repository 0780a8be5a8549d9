import type { Keyed } from '../../functions/protocol.ts';
import { type Json, listAt, stringAt } from '../../manifests/json.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import { groupBy } from '../../support/group-by.ts';

/** By the key of a resource. The values are in plain text. */
export type ConnectionMocks = ReadonlyMap<string, Keyed<string>>;

/**
 * Makes up the connection details that some Compositions copy from their resources with `fromConnectionSecretKey`.
 * Without a value, such a detail is left out on both sides, and a change to it would not show.
 */
export function connectionMocksFor(compositions: readonly Manifest[]): ConnectionMocks {
  const copied = compositions.flatMap(templatesIn).flatMap((template) =>
    listAt(template, 'connectionDetails')
      .map((detail) => ({ resource: stringAt(template, 'name'), key: stringAt(detail, 'fromConnectionSecretKey') }))
      .filter(({ key }) => key !== ''),
  );
  return new Map(
    [...groupBy(copied, ({ resource }) => resource)].map(([resource, details]) => [
      resource,
      Object.fromEntries(details.map(({ key }) => [key, `mock-${resource}-${key}`])),
    ]),
  );
}

function templatesIn({ object }: Manifest): readonly Json[] {
  const ofSteps = listAt(object, 'spec', 'pipeline').flatMap((step) => listAt(step, 'input', 'resources'));
  return [...listAt(object, 'spec', 'resources'), ...ofSteps];
}
