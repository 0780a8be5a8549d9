import type { Keyed } from '../../../functions/protocol.ts';
import { type Json, type JsonObject, listAt, objectAt, stringAt } from '../../../manifests/json.ts';
import type { Manifest } from '../../../manifests/manifest.ts';
import { remembered } from '../../../support/remembered.ts';

/** Gives the made-up connection details of a resource with some key, in plain text. */
export type ConnectionMocks = (key: string, resource: JsonObject) => Keyed<string> | undefined;

/** A key that inline code reads by name: `.connectionDetails.KEY`, or with `index`, `dig` or brackets. */
const READ_BY_CODE = /connectionDetails(?:\??\.(\w+)|(?:\\")?[ \]?[]*\\"([\w.-]+)\\")/gi;

interface Wanted {
  /** What patch-and-transform takes `fromConnectionSecretKey`. */
  readonly copied: readonly { readonly resource: string; readonly name: string }[];
  readonly readByCode: readonly string[];
}

const wantedBy = new WeakMap<Manifest, Wanted>();

/**
 * Makes up the connection details that some Compositions take from their resources. Without a value, such a detail is
 * left out on both sides, and a change to it would not show.
 */
export function connectionMocksFor(compositions: readonly Manifest[]): ConnectionMocks {
  const wanted = compositions.map((composition) => remembered(wantedBy, composition, () => wantedIn(composition)));
  return (key, resource) => {
    const writesSecret = objectAt(resource, 'spec', 'writeConnectionSecretToRef') !== undefined;
    const names = wanted.flatMap(({ copied, readByCode }) => [
      ...copied.filter(({ resource: from }) => from === key).map(({ name }) => name),
      ...(writesSecret ? readByCode : []),
    ]);
    return names.length > 0 ? Object.fromEntries(names.map((name) => [name, `mock-${key}-${name}`])) : undefined;
  };
}

function wantedIn({ object }: Manifest): Wanted {
  const steps = listAt(object, 'spec', 'pipeline');
  const templates: Json[] = [
    ...listAt(object, 'spec', 'resources'),
    ...steps.flatMap((step) => listAt(step, 'input', 'resources')),
  ];
  const copied = templates.flatMap((template) =>
    listAt(template, 'connectionDetails')
      .map((detail) => ({ resource: stringAt(template, 'name'), name: stringAt(detail, 'fromConnectionSecretKey') }))
      .filter(({ name }) => name !== ''),
  );
  const reads = [...JSON.stringify(steps).matchAll(READ_BY_CODE)];
  return { copied, readByCode: reads.map(([, dotted, quoted]) => dotted ?? quoted ?? '') };
}
