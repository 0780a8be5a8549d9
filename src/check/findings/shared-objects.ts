import { unsilenced } from '../../config/silence.ts';
import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { SHARED_EXTERNAL_NAME, SHARING_EFFECT } from '../../diagnostics/rules/external-name.ts';
import { SHARED_OBJECT } from '../../diagnostics/rules/shared-object.ts';
import { areAtPeace } from '../../diff/real-resource.ts';
import { groupBy } from '../../support/group-by.ts';
import { listed } from '../../support/text.ts';
import { digestOf } from '../digests.ts';
import type { Named, NamedObjects } from '../evidence.ts';
import { byCluster } from '../live/clusters.ts';
import type { BundleConcern } from '../outcome.ts';
import type { Plan } from '../plan.ts';

/** Different XRs that compose one object, which can have only one controller, or that manage one real resource. */
export interface Clash {
  readonly diagnostic: Diagnostic;
  /** Whether the base lacks it. */
  readonly isNew: boolean;
  /** Whether it may well harm an XR that exists. Examples are mostly alternatives, and so are XRs that clashed before. */
  readonly mayHarm: boolean;
  /** All the XRs and keys, of which a message names only a few. */
  readonly digest: string;
}

interface Use extends Named {
  readonly owner: NamedObjects;
}

export function clashesAmong(cases: readonly NamedObjects[]): Clash[] {
  const ofObjects = rivalsFor(cases, 'objects');
  // One object with one external name is one clash.
  const idOf = ({ owner, key }: Use): string => `${owner.id}\n${key}`;
  const known = new Set(ofObjects.flat().map(idOf));
  const ofRealResources = rivalsFor(cases, 'realResources').filter(
    (uses) => !uses.every((use) => known.has(idOf(use))) && !areAtPeace(uses.map(({ wish }) => wish)),
  );
  return [
    ...describe(ofObjects, (xrs, keys) => ({
      code: SHARED_OBJECT,
      message: `${xrs} give ${keys} the same name. In one cluster, only the first XR gets the object, and the others fail.`,
      fix: "Put the XR's name in metadata.name, or leave the name out.",
    })),
    ...describe(ofRealResources, (xrs, keys) => ({
      code: SHARED_EXTERNAL_NAME,
      message: `${xrs} point ${keys} at the same external resource, if they are in one cluster. ${SHARING_EFFECT}`,
      fix: "Put the XR's name and namespace in the external name, or let all but one only observe.",
    })),
  ];
}

/** For each thing that several XRs of one cluster name, its uses. */
function rivalsFor(cases: readonly NamedObjects[], what: 'objects' | 'realResources'): Use[][] {
  const uses = cases.flatMap((owner) => owner[what].map((named) => ({ ...named, owner })));
  return [...groupBy(uses, ({ digest }) => digest).values()]
    .filter((group) => group.length > 1)
    .flatMap((group) => byCluster(group, ({ owner }) => owner))
    .map((group) => [...new Map(group.map((use) => [use.owner.xr, use])).values()])
    .filter((rivals) => rivals.length > 1);
}

/** What the same XRs share is one clash. */
function describe(
  shared: readonly Use[][],
  word: (xrs: string, keys: string) => Pick<Diagnostic, 'code' | 'message' | 'fix'>,
): Clash[] {
  return [...groupBy(shared, (rivals) => rivals.map(({ owner }) => owner.id).join('\n'))].map(([ids, group]) => {
    const owners = (group[0] ?? []).map(({ owner }) => owner);
    const keys = [...new Set(group.flat().map(({ key }) => `"${key}"`))];
    const words = word(listed(owners.map(({ id }) => id)), listed(keys));
    return {
      diagnostic: { ...words, severity: 'warning', file: owners[1]?.file, line: owners[1]?.line },
      isNew: group.flat().some(({ isNew }) => isNew),
      mayHarm: owners.some(({ exists }) => exists) && !areAlternatives(owners, group),
      digest: digestOf(words.code, ids, ...keys),
    };
  });
}

const AMONG_EXAMPLES = /(^|\/)(examples?|samples?|tests?|testdata)\//;

function areAlternatives(owners: readonly NamedObjects[], shared: readonly Use[][]): boolean {
  const isOld = (rivals: readonly Use[]): boolean => rivals.every(({ isNew }) => !isNew);
  const areNamesakes = new Set(owners.map(({ xr }) => xr.slice(xr.lastIndexOf('/') + 1))).size === 1;
  const haveOneId = owners.every(({ givenId }) => givenId !== undefined && givenId === owners[0]?.givenId);
  const isCopied = areNamesakes || haveOneId || owners.some(({ exists }) => !exists);
  return shared.some(isOld) || (isCopied && owners.every(({ file }) => AMONG_EXAMPLES.test(file)));
}

/** Whether the XRs are in one cluster is not in the repository. If they are, the change harms one that exists. */
export function newClashes({ rules, masker }: Plan, clashes: readonly Clash[]): BundleConcern[] {
  return clashes
    .filter(({ isNew, mayHarm }) => isNew && mayHarm)
    .filter(({ diagnostic }) => unsilenced([diagnostic], rules.silence).length > 0)
    .map(({ diagnostic, digest }) => ({ reason: 'unknown-effect', summary: masker.text(diagnostic.message), digest }));
}
