import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { groupBy } from '../../support/group-by.ts';
import { listed } from '../../support/text.ts';
import type { NamedObjects } from '../evidence.ts';

/** Different XRs compose one object, which can have only one controller. `old` are those that the base has too. */
export function sharedObjects(cases: readonly NamedObjects[]): {
  readonly all: Diagnostic[];
  readonly old: Diagnostic[];
} {
  const uses = cases.flatMap((owner) => owner.objects.map(([digest, key, isNew]) => ({ owner, digest, key, isNew })));
  const clashes = [...groupBy(uses, ({ digest }) => digest).values()]
    .filter((group) => group.length > 1)
    .map((group) => [...new Map(group.map((use) => [use.owner.xr, use])).values()])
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
