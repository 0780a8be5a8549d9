import type { Config } from '../../../config/schema.ts';
import { composedIn } from '../../../diagnostics/resources.ts';
import { RUN } from '../../../engine/pipeline/trace.ts';
import type { Settlement } from '../../../engine/settle/settle.ts';
import type { Json } from '../../../manifests/json.ts';
import { inlineSecrets } from '../../../providers/sensitive.ts';
import { secretsIn } from '../../../secrets/find.ts';
import { secretsBySchema } from '../../../secrets/schemas.ts';

/** The secrets that a case's pipelines saw or made, in any pass, and those that its mocks supplied. */
export function secretsOfRuns(settlements: readonly Settlement[], mocks: Config['mocks'] = []): string[] {
  const states: unknown = settlements
    .flatMap(({ passes }) => passes)
    .flatMap(({ reconciliation }) => reconciliation.trace)
    // A step's input is left out, since it is in the files.
    .map(({ response, [RUN]: { request } }) => [{ ...request, input: null }, response?.desired, response?.context]);
  const supplied = mocks.map(({ connectionDetails = {} }) => ({ kind: 'Secret', stringData: connectionDetails }));
  const resources = settlements.flatMap(({ live }) => composedIn(live)).map(({ resource }) => resource);
  const inline = resources.flatMap(({ desired, observed, provider }) => {
    const facts = provider?.facts;
    return facts ? [desired, observed].flatMap((object) => inlineSecrets(object, facts)) : [];
  });
  const bySchema = [
    ...settlements.flatMap(({ given: { definition }, live }) =>
      [...(definition?.schemas.values() ?? [])].flatMap((schema) => secretsBySchema(live.object, schema)),
    ),
    ...resources.flatMap(({ observed, schema }) => secretsBySchema(observed, schema)),
  ];
  const xrs = settlements.map(({ live }) => live.object);
  return [...secretsIn([states as Json, supplied, xrs]), ...inline.map(([, text]) => text), ...bySchema];
}
