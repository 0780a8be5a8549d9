import { formatFieldPath } from '../../manifests/fieldpath.ts';
import { isObject, listAt, objectAt, own, stringAt } from '../../manifests/json.ts';
import { locate } from '../../manifests/manifest.ts';
import type { Path } from '../../support/location.ts';
import { nearMiss } from '../../support/near-miss.ts';
import type { Diagnostic } from '../diagnostic.ts';
import type { RenderEvidence, RenderRule } from '../rule.ts';

const SPEC_FIELDS = [
  'compositeTypeRef',
  'mode',
  'pipeline',
  // Some releases read it, so it has a diagnostic of its own.
  'environment',
  'writeConnectionSecretsToNamespace',
  'publishConnectionDetailsWithStoreConfigRef',
];
// `if` has a diagnostic of its own.
const STEP_FIELDS = ['step', 'functionRef', 'input', 'credentials', 'requirements', 'if'];
const REPLACEMENTS: Readonly<Record<string, string>> = {
  patches: 'Move them to environment.patches in the input of a function-patch-and-transform step.',
  resources: 'Move them to the input of a function-patch-and-transform step.',
  patchSets: 'Move them to the input of the function-patch-and-transform step that uses them.',
  condition: 'A step has no condition. Put one in its template, or drop resources in a function-cel-filter step.',
};

/** A pipeline Composition has a field that belongs in a step's input, or that only a fork reads. */
export const droppedField: RenderRule = (evidence) =>
  unreadFields(evidence, (field) => Object.hasOwn(REPLACEMENTS, field));

/** Any other field that Crossplane drops. A check tells of it as `unknown-definition-field`. */
export const strayField: RenderRule = (evidence) =>
  unreadFields(evidence, (field) => !Object.hasOwn(REPLACEMENTS, field));

function* unreadFields(
  { input: { composition } }: RenderEvidence,
  isTold: (field: string) => boolean,
): Iterable<Diagnostic> {
  if (composition.legacy) return;
  const spec = objectAt(composition.manifest.object, 'spec') ?? {};
  const warning = (path: Path, what: string, allowed: readonly string[]): Diagnostic => {
    const field = String(path.at(-1));
    const meant = nearMiss(field, allowed);
    return {
      code: 'dropped-field',
      severity: 'warning',
      message: `${what} has no effect in a pipeline Composition.`,
      fix: own(REPLACEMENTS, field) ?? (meant ? `Did you mean "${meant}"?` : 'Check its indentation, or remove it.'),
      ...locate(composition.manifest, path),
    };
  };
  for (const [field, value] of Object.entries(spec)) {
    if (value !== null && !SPEC_FIELDS.includes(field) && isTold(field))
      yield warning(['spec', field], formatFieldPath(['spec', field]), SPEC_FIELDS);
  }
  if (isTold('patches') && listAt(spec, 'environment', 'patches').length > 0)
    yield warning(['spec', 'environment', 'patches'], 'spec.environment.patches', []);
  for (const [index, step] of listAt(spec, 'pipeline').filter(isObject).entries()) {
    for (const field of Object.keys(step).filter((name) => !STEP_FIELDS.includes(name) && isTold(name))) {
      yield warning(['spec', 'pipeline', index, field], `"${field}" of step "${stringAt(step, 'step')}"`, STEP_FIELDS);
    }
  }
}
