import { openEndpoint } from '../../apiserver/endpoint.ts';
import type { FieldError } from '../../apiserver/field-error.ts';
import { without } from '../../manifests/json.ts';
import type { LiveComposite } from './live.ts';

/** What an XR's XRD has against the status that its last reconcile wrote. */
export async function statusErrorsOf({ object, lastPass, world }: LiveComposite): Promise<FieldError[]> {
  const { result, observed } = lastPass.reconciliation;
  const type = world.typeOf(object);
  if (!result || !observed || !type.schema) return [];
  const { refusal } = (await openEndpoint(type)).update(
    { object: without(object, 'status'), owners: [] },
    { manager: 'crossplane', object, subresource: 'status' },
  );
  return refusal?.errors.filter(({ path }) => path[0] === 'status') ?? [];
}
