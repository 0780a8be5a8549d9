import { hash } from 'node:crypto';
import { type Composed, composedIn } from '../../diagnostics/resources.ts';
import { peacefulWishOf, sharedAddressOf } from '../../diff/real-resource.ts';
import { isComposition, isDefinition, isFunction } from '../../engine/crossplane.ts';
import type { LiveResource } from '../../engine/settle/live.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { canonicalJson, type JsonObject, objectAt, stringAt } from '../../manifests/json.ts';
import { identityOf, kindOf } from '../../manifests/kubernetes.ts';
import type { Masker } from '../../secrets/masker.ts';
import { type Evidence, type Named, type NamedObjects, NO_EVIDENCE, type Reading } from '../evidence.ts';
import { packageEvidence } from './packages/package-evidence.ts';
import type { Prediction } from './run/predict.ts';
import type { Side } from './run/side.ts';

/** What the sides of a case have read. */
export function readEvidence(sides: Partial<Record<Reading['side'], Side>>): Evidence {
  const { context } = sides.head ?? sides.base ?? {};
  return {
    ...NO_EVIDENCE,
    ...(context && packageEvidence(context.plan, context.packagedXrs)),
    reads: (['base', 'head'] as const).flatMap((name) => readingsOf(name, sides[name])),
    missingPackages: [sides.base, sides.head].flatMap((side) => [...(side?.inputs.missingPackages ?? [])]),
    openKinds: sides.head?.inputs.models.openKinds ?? [],
  };
}

function readingsOf(side: Reading['side'], { inputs, picker }: Partial<Side> = {}): Reading[] {
  const definitions = (inputs?.manifests ?? [])
    .filter((manifest) => !picker?.passedOver.has(manifest))
    .filter(({ object }) => isComposition(object) || isDefinition(object) || isFunction(object));
  return [
    ...definitions.map(({ file, object }) => ({ side, file, identity: identityOf(object) })),
    ...(inputs?.sourceFiles ?? []).map((file) => ({ side, file })),
  ];
}

export function namedObjectsOf(
  { id, cluster, file, line }: Pick<NamedObjects, 'id' | 'cluster' | 'file' | 'line'>,
  { alone: { settlement }, before, inputsChanged }: Prediction,
  masker: Masker,
): NamedObjects[] {
  const namedBy = (nameOf: (resource: LiveResource) => string | undefined): Named[] => {
    const named = byName(settlement, nameOf);
    const earlier = inputsChanged && named.size > 0 ? byName(before, nameOf) : named;
    return [...named].map(([name, { path, resource }]) => {
      const wish = peacefulWishOf(resource.desired);
      const isNew = !earlier.has(name);
      return {
        digest: shortDigest(name),
        key: path,
        isNew,
        wish: wish && shortDigest(canonicalJson(masker.json(wish))),
      };
    });
  };
  const [objects, realResources] = [namedBy(chosenIdentity), namedBy(({ desired }) => sharedAddressOf(desired))];
  if (settlement === undefined || objects.length + realResources.length === 0) return [];
  const exists = !inputsChanged || before !== undefined;
  const xr = settlement.given.manifest.object;
  return [
    { id, cluster, file, line, xr: identityOf(xr), givenId: givenIdOf(xr, masker), exists, objects, realResources },
  ];
}

/** Many XRDs ask for a name or id, after which the resources are named. */
function givenIdOf(xr: JsonObject, masker: Masker): string | undefined {
  const holders = [objectAt(xr, 'spec', 'parameters'), objectAt(xr, 'spec')];
  const given = ['id', 'name'].flatMap((field) => holders.map((holder) => stringAt(holder, field))).find(Boolean);
  return given && shortDigest(`${kindOf(xr)} ${masker.text(given)}`);
}

/** A generated name cannot clash, and an observed one was not chosen by the Composition. */
function chosenIdentity({ seed, desired }: LiveResource): string | undefined {
  return seed === undefined && stringAt(desired, 'metadata', 'generateName') === '' ? identityOf(desired) : undefined;
}

function byName(
  settlement: Settlement | undefined,
  nameOf: (resource: LiveResource) => string | undefined,
): Map<string, Composed> {
  const named = new Map<string, Composed>();
  for (const composed of settlement ? composedIn(settlement.live) : []) {
    const name = nameOf(composed.resource);
    if (name !== undefined) named.set(name, composed);
  }
  return named;
}

const shortDigest = (text: string): string => hash('sha256', text, 'base64').slice(0, 16);
