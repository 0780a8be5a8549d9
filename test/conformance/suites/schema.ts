import { openEndpoint } from '../../../src/apiserver/endpoint.ts';
import { readSchema } from '../../../src/apiserver/schema.ts';
import { compareBytewise } from '../../../src/manifests/json.ts';
import { UnsupportedError } from '../../../src/support/errors.ts';

export async function answer({ schema, object, oldObject }) {
  const endpoint = await openEndpoint({ schema: readSchema(schema), statusSubresource: false });
  const outcome = endpoint.update(oldObject && { object: oldObject, owners: [] }, { manager: 'test', object });
  if (outcome.unsupported.length > 0) throw new UnsupportedError(outcome.unsupported[0].message);
  const errors = (outcome.refusal?.errors ?? [])
    .map(({ field, type }) => ({ field, type }))
    .sort((a, b) => compareBytewise(a.field, b.field) || compareBytewise(a.type, b.type));
  return { object: endpoint.normalise(object).object, errors };
}
