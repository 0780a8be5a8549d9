import { type JsonObject, objectAt, overlay, stringAt } from '../manifests/json.ts';
import { controllerOf, groupKindOf, kindOf, nameOf } from '../manifests/kubernetes.ts';
import { locate, type Manifest } from '../manifests/manifest.ts';
import { InputError } from '../support/errors.ts';
import { compositeOfClaim } from './claim.ts';
import type { Composition } from './composition.ts';
import type { Layout } from './crossplane.ts';
import { type Definition, withDefaults } from './definition.ts';

/** The XR or claim that the user wrote, and the XR that gets reconciled for it. */
export interface GivenXr {
  readonly manifest: Manifest;
  readonly isClaim: boolean;
  readonly definition: Definition | undefined;
  /** The XR as it is sent to a cluster. */
  readonly submitted: JsonObject;
  /** The same with the XRD's defaults. */
  readonly composite: JsonObject;
}

/** `composedKinds` holds the group and kind that each Composition composes. */
export function readGivenXr(
  manifest: Manifest,
  definition: Definition | undefined,
  composedKinds: ReadonlySet<string>,
): GivenXr {
  const written = manifest.object;
  if (nameOf(written) === '') {
    const message = `this ${kindOf(written) || 'XR'} needs a metadata.name, written as a string`;
    throw new InputError('invalid-xr', message, locate(manifest, ['metadata', 'name']));
  }
  const claimedKind = kindClaimedBy(written, definition, composedKinds);
  const submitted = claimedKind === undefined ? written : compositeOfClaim(written, claimedKind);
  return {
    manifest,
    isClaim: claimedKind !== undefined,
    definition,
    submitted,
    composite: withDefaults(submitted, definition, manifest),
  };
}

/** The kind of XR that an object is a claim for. Without an XRD, Crossplane's naming convention decides. */
function kindClaimedBy(
  object: JsonObject,
  definition: Definition | undefined,
  composedKinds: ReadonlySet<string>,
): string | undefined {
  const groupKind = groupKindOf(object);
  if (definition) return definition.claimGroupKind === groupKind ? definition.kind : undefined;
  return !composedKinds.has(groupKind) && composedKinds.has(`X${groupKind}`) ? `X${kindOf(object)}` : undefined;
}

/** Claims and `mode: Resources` exist only in the legacy layout, so they imply it when no XRD says. */
export function layoutOf(
  { definition, isClaim, composite }: Pick<GivenXr, 'definition' | 'isClaim' | 'composite'>,
  composition: Composition,
): Layout {
  if (definition) return definition.layout;
  return isClaim || (composition.legacy && !objectAt(composite, 'spec', 'crossplane')) ? 'legacy' : 'modern';
}

/** Takes the name and uid that a cluster gave the XR from the resources that it owns there. */
export function withLiveIdentity(given: GivenXr, observed: readonly JsonObject[]): GivenXr {
  const owner = observed
    .map(controllerOf)
    .find((controller) => controller?.kind === kindOf(given.composite) && stringAt(controller, 'uid') !== '');
  if (owner === undefined) return given;
  const metadata = { uid: stringAt(owner, 'uid'), ...(given.isClaim && { name: stringAt(owner, 'name') }) };
  return {
    ...given,
    submitted: overlay(given.submitted, { metadata }),
    composite: overlay(given.composite, { metadata }),
  };
}
