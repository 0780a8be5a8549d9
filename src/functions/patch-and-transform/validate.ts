import { own } from '../../manifests/json.ts';
import { checkConnectionDetail } from './connection-details.ts';
import { type Dialect, isEarly } from './dialect.ts';
import { type Input, type PatchSpec, patchTypeOf, type TemplateSpec } from './input.ts';
import { mergePolicies } from './patch.ts';
import { firstIn, invalid, type Problem, required, under } from './problem.ts';
import { checkReadinessCheck } from './readiness.ts';
import { environmentRoutes, resourceRoutes } from './routes.ts';
import { checkTransform } from './validate-transform.ts';

/** The first problem with an input, in the order in which upstream looks. */
export function checkInput(input: Input, dialect: Dialect): Problem | undefined {
  return (
    checkPatchSets(input, dialect) ??
    checkNotEmpty(input, dialect) ??
    firstIn('resources', input.resources, (template) => checkTemplate(template, dialect)) ??
    under(['environment'], checkEnvironmentPatches(input.environment?.patches, dialect))
  );
}

function checkPatchSets({ patchSets = [] }: Input, dialect: Dialect): Problem | undefined {
  const checkMember = (patch: PatchSpec): Problem | undefined =>
    patch.type === 'PatchSet'
      ? invalid(['type'], patch.type, 'patch type *v1beta1.PatchSetPatch does not support patch of type PatchSet')
      : checkPatch(patch, dialect);
  for (const [index, { name, patches }] of patchSets.entries()) {
    const problem = name ? firstIn('patches', patches, checkMember) : required(['name'], 'name is required');
    // Upstream's message does not say which patch set it means.
    if (problem) return { ...problem, path: ['patchSets', index, ...problem.path] };
  }
  return undefined;
}

function checkNotEmpty({ resources, environment }: Input, dialect: Dialect): Problem | undefined {
  if (resources?.length) return undefined;
  if (isEarly(dialect)) return required(['resources'], 'resources is required');
  return environment?.patches?.length
    ? undefined
    : required(['resources'], 'resources or environment patches are required');
}

function checkTemplate(template: TemplateSpec, dialect: Dialect): Problem | undefined {
  if (!template.name) return required(['name'], 'name is required');
  return (
    firstIn('patches', template.patches, (patch) => checkPatch(patch, dialect)) ??
    firstIn('connectionDetails', template.connectionDetails, checkConnectionDetail) ??
    firstIn('readinessChecks', template.readinessChecks, checkReadinessCheck)
  );
}

function checkEnvironmentPatches(patches: readonly PatchSpec[] = [], dialect: Dialect): Problem | undefined {
  for (const [index, patch] of patches.entries()) {
    if (own(environmentRoutes(dialect), patchTypeOf(patch)) === undefined) {
      const problem = invalid(['patches', index, 'type'], patch.type, 'invalid environment patch type');
      return { ...problem, label: `patches[${index}][type]` };
    }
    const problem = checkPatch(patch, dialect);
    if (problem) return under(['patches', index], problem);
  }
  return undefined;
}

function checkPatch(patch: PatchSpec, dialect: Dialect): Problem | undefined {
  const type = patchTypeOf(patch);
  const missing = (field: string): Problem => required([field], `${field} must be set for patch type ${type}`);
  if (type === 'PatchSet') {
    if (!patch.patchSetName) return missing('patchSetName');
  } else if (own(resourceRoutes(dialect), type) === undefined) {
    return invalid(['type'], type, 'unknown patch type');
  } else if (type.startsWith('Combine')) {
    if (patch.combine === undefined) return missing('combine');
    if (!(patch.toFieldPath ?? patch.fromFieldPath)) return missing('toFieldPath');
    // Upstream stops here, and so meets a mistake in the transforms or the policy only when it applies the patch.
    if (!isEarly(dialect)) return under(['combine'], checkCombine(patch.combine));
  } else if (!patch.fromFieldPath) {
    return missing('fromFieldPath');
  }
  const problem = firstIn('transforms', patch.transforms, (transform) => checkTransform(transform, dialect));
  return problem ?? (isEarly(dialect) ? undefined : under(['policy'], checkPolicy(patch.policy)));
}

function checkCombine({ strategy, string, variables }: Required<PatchSpec>['combine']): Problem | undefined {
  if (!strategy) return required(['strategy'], 'a combine strategy must be provided');
  if (strategy !== 'string') return invalid(['strategy'], strategy, 'unknown strategy type');
  if (string === undefined) return required(['string'], 'string must be set for combine strategy string');
  if (!variables?.length) return required(['variables'], 'at least one variable must be provided');
  return firstIn('variables', variables, ({ fromFieldPath }) =>
    fromFieldPath ? undefined : required(['fromFieldPath'], 'fromFieldPath must be set for each combine variable'),
  );
}

function checkPolicy(policy: PatchSpec['policy'] = {}): Problem | undefined {
  const { toFieldPath = 'Replace', fromFieldPath = 'Optional' } = policy;
  const unknown = (field: string, value: string): Problem => ({
    ...invalid([field], value, `unknown ${field}Policy`),
    label: `${field}Policy`,
  });
  if (!Object.hasOwn(mergePolicies, toFieldPath)) return unknown('toFieldPath', toFieldPath);
  return ['Optional', 'Required'].includes(fromFieldPath) ? undefined : unknown('fromFieldPath', fromFieldPath);
}
