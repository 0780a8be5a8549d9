import { hash } from 'node:crypto';
import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { composedIn } from '../../diagnostics/resources.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { compareBytewise, stringAt } from '../../manifests/json.ts';
import { identityOf } from '../../manifests/kubernetes.ts';
import { groupBy } from '../../support/group-by.ts';
import { listed } from '../../support/text.ts';
import type { Prediction } from '../case/predict.ts';
import { MarkKind } from '../marks.ts';
import type { CaseReport } from '../report.ts';

/** The objects that one XR names itself: a digest of each identity, its key, and whether the base lacks it. */
interface Claims extends Pick<CaseReport, 'id' | 'file' | 'line'> {
  readonly xr: string;
  readonly objects: readonly (readonly [digest: string, key: string, isNew: boolean])[];
}

const claimMarks = new MarkKind<Claims>('objects');

/** By identity. A generated name cannot clash, and an observed one is not the Composition's doing. */
function namedObjects(settlement: Settlement | undefined): Map<string, string> {
  const named = new Map<string, string>();
  for (const { path, resource } of settlement ? composedIn(settlement.live) : []) {
    const { seed, desired } = resource;
    if (seed === undefined && stringAt(desired, 'metadata', 'generateName') === '')
      named.set(identityOf(desired), path);
  }
  return named;
}

export function markObjects(
  { id, file, line }: Pick<Claims, 'id' | 'file' | 'line'>,
  { alone, before, inputsChanged }: Prediction,
): string[] {
  const named = namedObjects(alone.settlement);
  if (alone.settlement === undefined || named.size === 0) return [];
  const earlier = inputsChanged ? namedObjects(before) : named;
  const objects = [...named].map(
    ([identity, key]) => [hash('sha256', identity, 'base64').slice(0, 16), key, !earlier.has(identity)] as const,
  );
  return [claimMarks.write({ id, file, line, xr: identityOf(alone.settlement.given.manifest.object), objects })];
}

/** Different XRs compose one object, which can have only one controller. `old` are those that the base has too. */
export function sharedObjects(reads: ReadonlySet<string>): { readonly all: Diagnostic[]; readonly old: Diagnostic[] } {
  const cases = claimMarks.readAll(reads).sort((left, right) => compareBytewise(left.id, right.id));
  const claims = cases.flatMap((owner) => owner.objects.map(([digest, key, isNew]) => ({ owner, digest, key, isNew })));
  const clashes = [...groupBy(claims, ({ digest }) => digest).values()]
    .filter((group) => group.length > 1)
    .map((group) => [...new Map(group.map((claim) => [claim.owner.xr, claim])).values()])
    .filter((rivals) => rivals.length > 1);

  const found = [...groupBy(clashes, (rivals) => rivals.map(({ owner }) => owner.id).join('\n')).values()].map(
    (group) => {
      const owners = (group[0] ?? []).map(({ owner }) => owner);
      const keys = [...new Set(group.flat().map(({ key }) => `"${key}"`))];
      const diagnostic: Diagnostic = {
        code: 'shared-object',
        severity: 'warning',
        message: `${listed(owners.map(({ id }) => id))} give ${listed(keys)} the same name. In one cluster, only the first XR gets the object, and the others fail.`,
        fix: "Put the XR's name in metadata.name, or leave the name out.",
        file: owners[1]?.file,
        line: owners[1]?.line,
      };
      return { diagnostic, isNew: group.flat().some(({ isNew }) => isNew) };
    },
  );
  return {
    all: found.map(({ diagnostic }) => diagnostic),
    old: found.filter(({ isNew }) => !isNew).map(({ diagnostic }) => diagnostic),
  };
}
