import { isRenderOutput } from '../../../repository/documents/non-inputs.ts';
import { samplesAmong } from '../../../repository/documents/samples.ts';
import type { Revision } from '../../../repository/revision.ts';
import { isInSnapshot } from '../../../snapshots/open.ts';
import { InputError } from '../../../support/errors.ts';
import type { Case } from '../../cases.ts';
import { type CasePair, pairCases } from '../../pairing.ts';
import { isOfUnknownKind } from './may-be-xr.ts';

/**
 * A pair for each object in the repository whose kind a Configuration might define. Only a download tells, and a plan
 * must be the same in a process where that fails. So `withPackagedCompositions` decides when the pair is run.
 */
export function pairPossibleXrs(head: Revision, base: Revision | undefined, others: readonly CasePair[]): CasePair[] {
  if (!head.packages.hasConfigurations) return [];
  const taken = new Set(others.map(({ id }) => id));
  return pairCases(base ? possibleXrsIn(base) : [], possibleXrsIn(head)).map((pair) => {
    const id = taken.has(pair.id) ? `${pair.id}@${pair.either.xr.file}` : pair.id;
    return { ...pair, id, names: id === pair.id ? pair.names : [id], mayBeOfPackage: true };
  });
}

function possibleXrsIn(revision: Revision): Case[] {
  const { byRole } = revision.documents;
  const whySample = samplesAmong(Object.values(byRole).flat());
  const composition = new InputError('no-composition', 'its Composition is in a package that has not been read');
  return byRole.required
    .filter((xr) => !isInSnapshot(xr) && isOfUnknownKind(xr.object, revision) && !isRenderOutput(xr) && !whySample(xr))
    .map((xr) => ({ xr, composition, scenario: undefined }));
}
