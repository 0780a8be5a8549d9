import { readComposition } from '../engine/composition.ts';
import { definedKinds, type Inventory } from '../engine/roles.ts';
import { selectCompositions } from '../engine/select-composition.ts';
import { jsonEqual } from '../manifests/json.ts';
import { displayName, groupKindOf, kindOf } from '../manifests/kubernetes.ts';
import { locate, type Manifest } from '../manifests/manifest.ts';
import { attachObserved } from '../repository/documents/attach-observed.ts';
import type { Revision } from '../repository/revision.ts';
import type { XrChoice } from '../repository/xr-inputs.ts';
import { InputError } from '../support/errors.ts';
import { formatLocation } from '../support/location.ts';
import { listed } from '../support/text.ts';
import { asComposed } from './as-composed.ts';

/** Picks the XR to render, and what belongs to it. A check would try each candidate, but a render must be told which. */
export function choose(revision: Revision, wanted: string | undefined): XrChoice & { readonly composition: Manifest } {
  const { byRole } = revision.documents;
  const xr = chooseXr(revision.documents, wanted);
  theOnly(
    byRole.xrd.filter(({ object }) => definedKinds(object).includes(groupKindOf(xr.object))),
    `XRDs define ${kindOf(xr.object)}`,
    'Send only one.',
  );
  const composition = theOnly(
    selectCompositions(
      asComposed(revision.givenXrOf(xr, [xr.file]), byRole.composition),
      byRole.composition,
      revision.hasXrd,
    ),
    `Compositions fit ${displayName(xr.object)}, and a cluster would pick one at random`,
    'Send only one, or give the XR a compositionRef.',
  );
  return { xr, composition, observed: observedOf(xr, revision.documents) };
}

/** All but the resources of other XRs, nested ones included. One that belongs to no XR was meant for this one. */
function observedOf(xr: Manifest, { byRole }: Inventory): Manifest[] {
  const { scenarios, unattached } = attachObserved(byRole.xr, byRole.observed);
  const own = [...scenarios]
    .filter(([owner]) => jsonEqual(owner.object, xr.object))
    .flatMap(([, found]) => found.flatMap(({ resources }) => resources));
  const meant = new Set([...own, ...unattached]);
  return byRole.observed.filter((resource) => meant.has(resource));
}

function chooseXr({ byRole }: Inventory, wanted: string | undefined): Manifest {
  const candidates = byRole.xr.filter(({ object }) => wanted === undefined || displayName(object) === wanted);
  const xr = theOnly(
    candidates,
    'XRs or claims could be rendered',
    'Send only one, or name one with "xr", as Kind/name or Kind/namespace/name.',
  );
  if (xr) return xr;
  if (wanted !== undefined)
    throw new InputError('no-xr', `no XR or claim is ${wanted}. There are: ${places(byRole.xr) || 'none'}.`);

  const [composition] = byRole.composition;
  const [other] = byRole.required;
  if (composition === undefined) {
    const message = 'there is no Composition among the .yaml, .yml and .json files. Send one together with the XR.';
    throw new InputError('no-composition', message, other && locate(other));
  }
  const composed = groupKindOf(readComposition(composition).composes);
  const found = other ? ` The other documents are ${places(byRole.required)}.` : '';
  throw new InputError(
    'no-xr',
    `there is no ${composed} to render.${found} Send an XR whose apiVersion and kind match this Composition, or a claim with its XRD.`,
    locate(composition, ['spec', 'compositeTypeRef']),
  );
}

/** Copies of one document count once. */
function theOnly<Found extends readonly Manifest[]>(found: Found, problem: string, fix: string): Found[0] {
  const [first] = found;
  const rival = found.find(({ object }) => !jsonEqual(object, first?.object));
  if (rival)
    throw new InputError('ambiguous-input', `${found.length} ${problem}: ${places(found)}. ${fix}`, locate(rival));
  return first as Found[0];
}

function places(manifests: readonly Manifest[]): string {
  return listed(manifests.map((manifest) => `${displayName(manifest.object)} (${formatLocation(locate(manifest))})`));
}
