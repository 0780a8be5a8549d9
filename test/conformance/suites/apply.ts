import { withManagedFields } from '../../../src/apiserver/apply/managed-fields.ts';
import { openEndpoint } from '../../../src/apiserver/endpoint.ts';
import { readSchema } from '../../../src/apiserver/schema.ts';
import { UnsupportedError } from '../../../src/support/errors.ts';

class Refused extends Error {}

export async function answer({ schema, steps }) {
  const endpoint = await openEndpoint({ schema: readSchema(schema), statusSubresource: false });
  let stored;
  for (const [index, { operation, ...request }] of steps.entries()) {
    const outcome = endpoint[operation](stored, request);
    if (outcome.refusal) throw new Refused(`steps[${index}]: ${outcome.refusal.status}: ${outcome.refusal.message}`);
    if (outcome.unsupported.length > 0) throw new UnsupportedError(outcome.unsupported[0].message);
    stored = outcome.stored;
  }
  const entries = withManagedFields(stored).metadata.managedFields ?? [];
  return { object: stored.object, owners: Object.fromEntries(entries.map((entry) => [entry.manager, entry.fieldsV1])) };
}

export function isRefusal(error) {
  return error instanceof Refused;
}
