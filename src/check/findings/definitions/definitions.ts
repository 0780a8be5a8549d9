import type { Diagnostic } from '../../../diagnostics/diagnostic.ts';
import { immutableField } from '../../../diagnostics/rules/immutable-field.ts';
import { isComposition } from '../../../engine/crossplane.ts';
import { annotationOf } from '../../../manifests/kubernetes.ts';
import type { Manifest } from '../../../manifests/manifest.ts';
import { compositionOf, type Revision } from '../../../repository/revision.ts';
import { InputError } from '../../../support/errors.ts';
import type { BundleConcern } from '../../outcome.ts';
import type { Plan } from '../../plan.ts';
import { isInSnapshot } from '../../snapshot.ts';
import { diagnoseDefinition } from './invalid-definitions.ts';
import { crossplaneKindOf, type Major } from './kinds.ts';
import { operationFindings } from './operations.ts';
import { undeclaredFunctions } from './undeclared-functions.ts';

/** What a check finds in Crossplane's own objects, whether or not a case reads them. */
export interface DefinitionFindings {
  readonly diagnostics: readonly Diagnostic[];
  readonly onBase: readonly Diagnostic[];
  readonly concerns: readonly BundleConcern[];
}

const MAJORS: readonly Major[] = [2, 1];

export async function definitionFindings(plan: Plan): Promise<DefinitionFindings> {
  const { head, base } = plan;
  const [before, after] = [base ? definitionsIn(base) : [], definitionsIn(head)];
  const chosen = new Set(plan.pairs.map((pair) => pair.head?.composition));
  const diagnostics: Diagnostic[] = [];
  const onBase: Diagnostic[] = [];
  const [old, kept] = [new Set(before), new Set(after)];
  for (const manifest of after.filter((candidate) => isForCluster(candidate) && !failsItsCases(candidate, chosen))) {
    const found = await diagnoseDefinition(manifest, MAJORS);
    diagnostics.push(...found);
    if (old.has(manifest)) onBase.push(...found);
  }
  // A document of the base matters only for telling which findings are old.
  for (const manifest of diagnostics.length > onBase.length ? before : []) {
    if (!kept.has(manifest)) onBase.push(...(await diagnoseDefinition(manifest, MAJORS)));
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
    concerns: operations.concerns,
  };
}

function definitionsIn({ documents: { byRole } }: Revision): Manifest[] {
  const others = byRole.required.filter(({ object }) => crossplaneKindOf(object));
  return [...byRole.composition, ...byRole.xrd, ...byRole.function, ...others];
}

/** What a snapshot has was admitted already, and a Function that runs on a developer's machine never will be. */
function isForCluster(manifest: Manifest): boolean {
  return !isInSnapshot(manifest) && annotationOf(manifest.object, 'render.crossplane.io/runtime') !== 'Development';
}

/** Those cases say why, so it need not be said twice. */
function failsItsCases(manifest: Manifest, chosen: ReadonlySet<unknown>): boolean {
  if (!isComposition(manifest.object) || !chosen.has(manifest)) return false;
  try {
    compositionOf(manifest);
    return false;
  } catch (error) {
    if (error instanceof InputError) return true;
    throw error;
  }
}
