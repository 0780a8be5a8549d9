import { objectAt, without } from '../../manifests/json.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import { attachObserved, type Scenario } from '../../repository/documents/attach-observed.ts';
import { secretsIn } from '../../secrets/find.ts';
import { isInSnapshot, isPlaceholder, manifestsOfPart, type PartReader } from '../../snapshots/open.ts';
import { remembered } from '../../support/remembered.ts';
import type { Case } from '../cases.ts';
import type { CasePair } from '../pairing.ts';

/** Enough to make asking cheap, and few enough to take little memory. */
const PAIRS_PER_READ = 20;

/** Whether its observed resources are from a snapshot. */
export const isLive = ({ scenario }: Case): boolean => scenario?.resources.some(isInSnapshot) ?? false;

/** The pairs, ready to run: each with its resources where the plan has only placeholders for them. */
export async function* withLiveResources(pairs: readonly CasePair[], readParts: PartReader): AsyncGenerator<CasePair> {
  for (let first = 0; first < pairs.length; first += PAIRS_PER_READ) {
    const some = pairs.slice(first, first + PAIRS_PER_READ);
    const manifests = some.flatMap(({ base, head }) =>
      [base, head].flatMap((found) => found?.scenario?.manifests ?? []),
    );
    const wanted = [...new Set(manifests)].filter(isPlaceholder).filter(({ part }) => part);
    const texts = wanted.length > 0 ? await readParts(wanted.flatMap(({ part }) => part ?? [])) : [];
    const textOf = new Map<Manifest, string | undefined>(
      wanted.map((placeholder, index) => [placeholder, texts[index]]),
    );
    for (const pair of some) yield loaded(pair, textOf);
  }
}

/** The same for one pair of a plan. */
export async function loadedPair(pairs: readonly CasePair[], index: number, readParts: PartReader): Promise<CasePair> {
  for await (const pair of withLiveResources(pairs.slice(index, index + 1), readParts)) return pair;
  throw new Error(`case ${index} is not in the plan`);
}

function loaded(pair: CasePair, texts: ReadonlyMap<Manifest, string | undefined>): CasePair {
  // Both sides get the very same objects, which makes comparing them quick.
  const parts = new Map<Manifest, Manifest[]>();
  const resourcesOf = (manifest: Manifest): Manifest[] => {
    if (!isPlaceholder(manifest)) return [manifest];
    return manifest.part ? remembered(parts, manifest, () => manifestsOfPart(manifest, texts.get(manifest) ?? '')) : [];
  };
  const load = (found: Case): Case => {
    const { xr, scenario } = found;
    if (!scenario?.manifests.some(isPlaceholder)) return found;
    const scenarios: readonly Scenario[] =
      attachObserved([xr], scenario.manifests.flatMap(resourcesOf)).scenarios.get(xr) ?? [];
    return { ...found, scenario: scenarios[0] };
  };
  const [base, head] = [pair.base && load(pair.base), pair.head && load(pair.head)];
  return { ...pair, base, head, either: head ?? base ?? pair.either };
}

/** What to mask of the objects that all cases share. Stand-ins are among it, since they would pass for real values. */
export function secretsOfLive(shared: readonly Manifest[]): string[] {
  return shared.flatMap((manifest) => {
    if (isPlaceholder(manifest)) return [];
    // Crossplane's own fields are most of an XR, and searching them would be most of the time.
    const spec = without(objectAt(manifest.object, 'spec') ?? {}, 'crossplane', 'resourceRefs');
    const status = without(objectAt(manifest.object, 'status') ?? {}, 'conditions');
    return secretsIn({ ...manifest.object, spec, status });
  });
}
