import { formatFieldPath } from '../../manifests/fieldpath.ts';
import type { Path } from '../../support/location.ts';
import { remembered } from '../../support/remembered.ts';
import { Fault } from '../fault.ts';
import type { FunctionHost } from '../function.ts';
import { quoteText } from '../quote.ts';
import { type Change, lacks } from '../releases/history.ts';
import { missesChange } from '../releases/missed-change.ts';
import { patchAndTransform } from '../releases/patch-and-transform.ts';
import { type Input, type PatchSpec, patchTypeOf } from './input.ts';

const { changes } = patchAndTransform;

/** A place where an input relies on a change. */
interface Use {
  readonly change: Change;
  readonly path: Path;
  /** How validation refused it before, if it did. */
  readonly complaint?: string;
}

const uses = new WeakMap<Input, readonly Use[]>();

/** Tells of each part of an input that the pinned release lacks. Throws a `Fault` for the first that it refuses. */
export function checkAgainstRelease(input: Input, host: FunctionHost): void {
  if (!lacks(host.pinned, changes.combineMerge)) return;
  // Those among environment.patches were the first types, before v0.3.0 replaced them and v0.6.0 brought them back.
  const hasFirstTypes = lacks(host.pinned, changes.patchesInOrder);
  for (const { change, path, complaint } of remembered(uses, input, () => [...usesIn(input)])) {
    if (hasFirstTypes && change === changes.environmentTypes) continue;
    if (missesChange(host, change, { path }, complaint !== undefined) && complaint)
      throw new Fault(`invalid Function input: ${formatFieldPath(path)}: ${complaint}`, path);
  }
}

function* usesIn({ patchSets = [], resources = [], environment }: Input): Iterable<Use> {
  for (const [index, { patches }] of patchSets.entries()) yield* usesInPatches(patches, ['patchSets', index]);
  if (resources.length === 0 && environment?.patches?.length)
    yield { change: changes.environmentOnly, path: ['resources'], complaint: 'Required value: resources is required' };
  for (const [index, { patches }] of resources.entries()) yield* usesInPatches(patches, ['resources', index]);
  for (const [index, { type = '' }] of environment?.patches?.entries() ?? []) {
    if (!type.endsWith('EnvironmentFieldPath')) continue;
    const complaint = `Invalid value: ${quoteText(type)}: invalid environment patch type`;
    yield { change: changes.environmentTypes, path: ['environment', 'patches', index, 'type'], complaint };
  }
  yield* usesInPatches(environment?.patches, ['environment']);
}

function* usesInPatches(patches: readonly PatchSpec[] = [], parent: Path): Iterable<Use> {
  for (const [index, patch] of patches.entries()) {
    const policy = patch.policy?.toFieldPath ?? 'Replace';
    if (policy === 'Replace') continue;
    const path = [...parent, 'patches', index, 'policy', 'toFieldPath'];
    if (patchTypeOf(patch).startsWith('Combine')) {
      yield { change: changes.combineMerge, path };
    } else if (policy.includes('MergeObjects')) {
      const complaint = `Invalid value: ${quoteText(policy)}: unknown toFieldPathPolicy`;
      yield { change: changes.morePolicies, path, complaint };
    } else if (patch.toFieldPath?.includes('[*]')) {
      yield { change: changes.wildcardMerge, path };
    }
  }
}
