import { admit } from '../../engine/settle/settle.ts';
import { canonicalJson } from '../../manifests/json.ts';
import { apiVersionOf, displayName, groupKindOf, nameOf, versionOf } from '../../manifests/kubernetes.ts';
import { typeIn } from '../../repository/resource-type.ts';
import type { Revision } from '../../repository/revision.ts';
import { InputError, UnsupportedError } from '../../support/errors.ts';
import { groupBy } from '../../support/group-by.ts';
import type { Case } from '../cases.ts';
import type { CasePair } from '../pairing.ts';
import type { Fixture, RevisionFixtures } from './fixtures.ts';

const caseOf = ({ xr, composition }: Fixture): Case => ({ xr, composition, scenario: undefined });
const contentOf = ({ xr, composition }: Fixture): string => canonicalJson([xr.object, nameOf(composition.object)]);

/**
 * A case for each XR that is written in a test. It is in no cluster, so it is no rival of an XR with its name, and it is
 * not removed with its test. `up test` validates nothing, so one that no side's XRD admits is left out.
 */
export async function pairTestCases(
  head: Revision,
  base: Revision | undefined,
  fixtures: Readonly<Record<'head' | 'base', RevisionFixtures>>,
): Promise<CasePair[]> {
  const inline = fixtures.head.tests.filter(
    ({ hasInlineXr, composition }) => hasInlineXr && head.documents.byRole.composition.includes(composition),
  );
  if (inline.length === 0) return [];
  const examples = new Set(head.documents.byRole.xr.map(({ object }) => canonicalJson(object)));
  const pairs: CasePair[] = [];
  for (const [content, [test]] of groupBy(inline, contentOf)) {
    if (test === undefined || examples.has(canonicalJson(test.xr.object))) continue;
    const name = displayName(test.xr.object);
    const earlier =
      fixtures.base.tests.find((other) => contentOf(other) === content) ??
      fixtures.base.tests.find((other) => other.id === test.id && displayName(other.xr.object) === name);
    const before = base && earlier && (await isAdmitted(earlier, base)) ? caseOf(earlier) : undefined;
    if (before === undefined && !(await isAdmitted(test, head))) continue;
    const [id, found] = [`${name}@${test.id}`, caseOf(test)];
    pairs.push({ id, names: [id], base: before, head: found, either: found, isRivalCopy: false, isOfTest: true });
  }
  return pairs;
}

async function isAdmitted({ xr, composition }: Fixture, revision: Revision): Promise<boolean> {
  const [groupKind, anchors] = [groupKindOf(xr.object), [xr.file, composition.file]];
  const xrd = revision.xrdOf(groupKind, anchors);
  try {
    const type = xrd ? typeIn(xrd, groupKind, versionOf(apiVersionOf(xr.object))) : {};
    await admit(revision.givenXrOf(xr, anchors), { typeOf: () => type }, undefined);
    return true;
  } catch (error) {
    if (error instanceof InputError || error instanceof UnsupportedError) return false;
    throw error;
  }
}
