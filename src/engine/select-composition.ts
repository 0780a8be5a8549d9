import { type JsonObject, objectAt, stringAt } from '../manifests/json.ts';
import { apiVersionOf, displayName, groupKindOf, hasLabels, kindOf, nameOf } from '../manifests/kubernetes.ts';
import { locate, type Manifest } from '../manifests/manifest.ts';
import { InputError } from '../support/errors.ts';
import { formatLocation } from '../support/location.ts';
import { nearMiss } from '../support/near-miss.ts';
import { composedTypeOf } from './composition.ts';
import { machineryOf } from './crossplane.ts';
import type { Definition } from './definition.ts';
import type { GivenXr } from './given-xr.ts';

const NEAR_MISSES_SHOWN = 5;

export type HasXrd = (groupKind: string) => boolean;

/** The Compositions that a cluster could choose for an XR. Where there are several, it picks one at random. */
export function selectCompositions(
  given: GivenXr,
  compositions: readonly Manifest[],
  hasXrd: HasXrd,
): [Manifest, ...Manifest[]] {
  const { composite, definition } = given;
  const wantedName = referencedName(composite, definition);
  const labels = objectAt(machineryOf(composite, 'compositionSelector'), 'matchLabels');

  const objectionTo = ({ object }: Manifest): string | undefined => {
    const { apiVersion, kind } = composedTypeOf(object);
    if (kind !== kindOf(composite) || apiVersion !== apiVersionOf(composite))
      return `composes ${kind} in ${apiVersion}`;
    if (wantedName !== '') return nameOf(object) === wantedName ? undefined : 'has another name';
    return hasLabels(object, labels) ? undefined : 'lacks a selected label';
  };
  const [first, ...others] = compositions.filter((candidate) => objectionTo(candidate) === undefined);
  if (first) return [first, ...others];

  const wanted = wantedName ? ` named "${wantedName}"` : labels ? ` labelled ${JSON.stringify(labels)}` : '';
  const misses = compositions
    .filter(({ object }) => composedTypeOf(object).kind === kindOf(composite) || nameOf(object) === wantedName)
    .slice(0, NEAR_MISSES_SHOWN);
  const nearMisses = misses.map(
    (miss) => ` "${nameOf(miss.object)}" (${formatLocation(locate(miss))}) ${objectionTo(miss)}.`,
  );
  const lack = `${displayName(given.manifest.object)} needs a Composition${wanted} for ${kindOf(composite)} in ${apiVersionOf(composite)}, and there is none.`;
  const mistyped = definition && mistypedAmong(compositions, composite, hasXrd);
  if (mistyped) {
    const { apiVersion, kind } = composedTypeOf(mistyped.object);
    throw new InputError(
      'no-composition',
      `The compositeTypeRef of the Composition "${nameOf(mistyped.object)}" names ${kind} in ${apiVersion}, which is nearly ` +
        `{ apiVersion: ${apiVersionOf(composite)}, kind: ${kindOf(composite)} } of the XRD.\n${lack}`,
      locate(mistyped, ['spec', 'compositeTypeRef', kind === kindOf(composite) ? 'apiVersion' : 'kind']),
    );
  }
  throw new InputError(
    'no-composition',
    `${lack}${nearMisses.join('')} Add one, or correct what the XR selects.`,
    locate(given.manifest),
    misses.map((miss) => ({ text: formatLocation(locate(miss)) })),
  );
}

/** Where no Composition has an XR's type: one whose type is nearly that, and is not another XRD's. */
function mistypedAmong(compositions: readonly Manifest[], xr: JsonObject, hasXrd: HasXrd): Manifest | undefined {
  const types = compositions.map(({ object }) => ({ ...composedTypeOf(object) }));
  if (types.some(({ apiVersion, kind }) => apiVersion === apiVersionOf(xr) && kind === kindOf(xr))) return undefined;
  const isNear = (kind: string): boolean =>
    kind === kindOf(xr) || `X${kind}` === kindOf(xr) || nearMiss(kind, [kindOf(xr)]) !== undefined;
  return compositions[
    types.findIndex(
      (type) => isNear(type.kind) && (groupKindOf(type) === groupKindOf(xr) || !hasXrd(groupKindOf(type))),
    )
  ];
}

function referencedName(composite: JsonObject, definition: Definition | undefined): string {
  const spec = objectAt(definition?.manifest.object, 'spec');
  return (
    stringAt(spec, 'enforcedCompositionRef', 'name') ||
    stringAt(machineryOf(composite, 'compositionRef'), 'name') ||
    (machineryOf(composite, 'compositionSelector') ? '' : stringAt(spec, 'defaultCompositionRef', 'name'))
  );
}
