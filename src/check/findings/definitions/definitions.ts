import type { Diagnostic } from '../../../diagnostics/diagnostic.ts';
import { immutableField } from '../../../diagnostics/rules/immutable-field.ts';
import { onCrossplane } from '../../../engine/composition-on-crossplane.ts';
import { isFunction } from '../../../engine/crossplane.ts';
import { CROSSPLANE_2 } from '../../../engine/crossplane-version.ts';
import { jsonEqual } from '../../../manifests/json.ts';
import { annotationOf } from '../../../manifests/kubernetes.ts';
import type { Manifest } from '../../../manifests/manifest.ts';
import { statedCrossplane } from '../../../repository/crossplane-version.ts';
import { compositionOf, type Revision } from '../../../repository/revision.ts';
import { isInSnapshot } from '../../../snapshots/open.ts';
import { InputError } from '../../../support/errors.ts';
import type { BundleConcern } from '../../outcome.ts';
import type { Plan } from '../../plan.ts';
import { droppedClaims } from './dropped-claims.ts';
import { diagnoseDefinition } from './invalid-definitions.ts';
import { crossplaneKindOf, type Major } from './kinds.ts';
import { operationFindings } from './operations.ts';
import { lostFunctions, undeclaredFunctions } from './undeclared-functions.ts';

/** What a check finds in Crossplane's own objects, whether or not a case reads them. */
export interface DefinitionFindings {
  readonly diagnostics: readonly Diagnostic[];
  readonly onBase: readonly Diagnostic[];
  readonly concerns: readonly BundleConcern[];
}

export async function definitionFindings(plan: Plan): Promise<DefinitionFindings> {
  const { head, base } = plan;
  const [before, after] = [base ? definitionsIn(base) : [], definitionsIn(head)];
  const chosen = new Set(plan.pairs.map((pair) => pair.head?.composition));
  const diagnostics: Diagnostic[] = [];
  const onBase: Diagnostic[] = [];
  const toJudgeOnBase = new Set(before);
  for (const manifest of after.filter((candidate) => isForCluster(head, candidate))) {
    if (chosen.has(manifest) && failsItsCases(head, manifest)) continue;
    const majors = majorsFor(head, manifest);
    const found = await diagnoseDefinition(manifest, majors, plan.settings);
    diagnostics.push(...found);
    // A file that both sides share gives the very same manifests.
    if (base && jsonEqual(majors, majorsFor(base, manifest)) && toJudgeOnBase.delete(manifest)) onBase.push(...found);
  }
  // The rest of the base matters only for telling which findings are old.
  if (base && diagnostics.length > onBase.length) {
    for (const manifest of toJudgeOnBase)
      onBase.push(...(await diagnoseDefinition(manifest, majorsFor(base, manifest), plan.settings)));
  }
  const operations = await operationFindings(plan);
  return {
    diagnostics: [
      ...immutableField(before, after),
      ...diagnostics,
      ...undeclaredFunctions(head, base),
      ...operations.diagnostics,
    ],
    onBase: [...onBase, ...(base ? undeclaredFunctions(base) : []), ...operations.onBase],
    concerns: [...droppedClaims(plan), ...lostFunctions(plan), ...operations.concerns],
  };
}

function definitionsIn({ documents: { byRole } }: Revision): Manifest[] {
  const others = byRole.required.filter(({ object }) => crossplaneKindOf(object));
  return [...byRole.composition, ...byRole.xrd, ...byRole.function, ...others];
}

/**
 * What a snapshot has was admitted already. A ytt template, whose code is in comments, is not yet what a cluster gets,
 * and a Function that runs on a developer's machine never will be.
 */
function isForCluster({ bundle }: Revision, manifest: Manifest): boolean {
  return (
    !isInSnapshot(manifest) &&
    !/^#@ ?(load|def|for|if)\b/m.test(bundle.get(manifest.file) ?? '') &&
    annotationOf(manifest.object, 'render.crossplane.io/runtime') !== 'Development'
  );
}

/** The major releases that may be given an object. A package's constraint only says that what it holds needs 2. */
function majorsFor(revision: Revision, manifest: Manifest): Major[] {
  const isSet = revision.config.crossplane !== undefined;
  const stated = isSet || !isFunction(manifest.object) ? statedCrossplane(revision, manifest) : undefined;
  if (stated && stated.from >= CROSSPLANE_2) return [2];
  return isSet && stated && stated.below <= CROSSPLANE_2 ? [1] : [2, 1];
}

/** The cases that use such a Composition say why, so it need not be said twice. */
function failsItsCases(revision: Revision, composition: Manifest): boolean {
  try {
    onCrossplane(compositionOf(composition), statedCrossplane(revision, composition));
    return false;
  } catch (error) {
    if (error instanceof InputError) return true;
    throw error;
  }
}
