import type { Config } from '../../../config/schema.ts';
import { composedIn } from '../../../diagnostics/resources.ts';
import type { Settlement } from '../../../engine/settle/settle.ts';
import type { Json } from '../../../manifests/json.ts';
import { inlineSecrets } from '../../../providers/sensitive.ts';
import { mayHoldSecrets, secretsIn } from '../../../secrets/find.ts';

/** The secrets that a case's pipelines made, in any pass, and those that its mocks supplied. */
export function secretsOfRuns(settlements: readonly Settlement[], mocks: Config['mocks'] = []): string[] {
  // Passes and steps mostly share their values, and each is searched once.
  const clean = new Set<Json>();
  const states = settlements
    .flatMap(({ passes }) => passes)
    .flatMap(({ reconciliation }) => reconciliation.trace.map(({ response }) => (response?.desired ?? null) as Json))
    .filter((state) => mayHoldSecrets(state, clean));
  const inline = settlements
    .flatMap(({ live }) => composedIn(live))
    .flatMap(({ resource: { desired, provider } }) => (provider?.facts ? inlineSecrets(desired, provider.facts) : []));
  return [
    ...secretsIn(states),
    ...inline.map(([, text]) => text),
    ...mocks.flatMap(({ connectionDetails = {} }) => Object.values(connectionDetails)),
  ];
}
