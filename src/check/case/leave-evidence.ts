import { hash } from 'node:crypto';
import { composedIn } from '../../diagnostics/resources.ts';
import { isComposition, isDefinition, isFunction } from '../../engine/crossplane.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { stringAt } from '../../manifests/json.ts';
import { identityOf } from '../../manifests/kubernetes.ts';
import { type Evidence, type NamedObjects, NO_EVIDENCE, type Reading } from '../evidence.ts';
import type { Prediction } from './run/predict.ts';
import type { Side } from './run/side.ts';

/** What the sides of a case have read. */
export function readEvidence(sides: Partial<Record<Reading['side'], Side>>): Evidence {
  return {
    ...NO_EVIDENCE,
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
  { id, file, line }: Pick<NamedObjects, 'id' | 'file' | 'line'>,
  { alone, before, inputsChanged }: Prediction,
): NamedObjects[] {
  const named = keysByIdentity(alone.settlement);
  if (alone.settlement === undefined || named.size === 0) return [];
  const earlier = inputsChanged ? keysByIdentity(before) : named;
  const objects = [...named].map(
    ([identity, key]) => [hash('sha256', identity, 'base64').slice(0, 16), key, !earlier.has(identity)] as const,
  );
  return [{ id, file, line, xr: identityOf(alone.settlement.given.manifest.object), objects }];
}

/** A generated name cannot clash, and an observed one was not chosen by the Composition. */
function keysByIdentity(settlement: Settlement | undefined): Map<string, string> {
  const named = new Map<string, string>();
  for (const { path, resource } of settlement ? composedIn(settlement.live) : []) {
    const { seed, desired } = resource;
    if (seed === undefined && stringAt(desired, 'metadata', 'generateName') === '')
      named.set(identityOf(desired), path);
  }
  return named;
}
