import { prune } from '../apiserver/prune.ts';
import type { JsonObject } from '../manifests/json.ts';
import { apiVersionOf, groupOf, kindOf } from '../manifests/kubernetes.ts';
import { UnsupportedError } from '../support/errors.ts';
import { type Definition, schemaOf, withDefaults } from './definition.ts';

/** The apiVersion in which Crossplane reconciles an XR, and which its Composition must name. */
export function reconciledVersionOf(xr: JsonObject, definition: Definition | undefined): string {
  const written = apiVersionOf(xr);
  return definition?.referenceable === undefined ? written : `${groupOf(written)}/${definition.referenceable}`;
}

/** An XR as the API server gives it to Crossplane: with the fields and defaults of the referenceable version. */
export function inReconciledVersion(xr: JsonObject, definition: Definition | undefined): JsonObject {
  const apiVersion = reconciledVersionOf(xr, definition);
  if (definition === undefined || apiVersion === apiVersionOf(xr)) return xr;
  if (definition.convertsByWebhook)
    throw new UnsupportedError(
      `only its XRD's webhook can convert this ${kindOf(xr)} to ${apiVersion}. Write it in that version.`,
    );
  const renamed = { ...xr, apiVersion };
  return withDefaults(prune(renamed, schemaOf(definition, renamed)).object, definition);
}
