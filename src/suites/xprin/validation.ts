import { applyDefaults } from '../../apiserver/defaults.ts';
import { fieldText } from '../../apiserver/field-error.ts';
import { prune } from '../../apiserver/prune.ts';
import type { Schema } from '../../apiserver/schema.ts';
import { loadValidator } from '../../apiserver/validation/validate.ts';
import type { JsonObject } from '../../manifests/json.ts';
import { apiVersionOf, displayName, groupKindOf, versionOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import type { Repository } from '../../repository/code/repository.ts';
import { kindDefinedBy } from '../../repository/packages/package-contents.ts';
import { Packages } from '../../repository/packages/packages.ts';
import { typeIn } from '../../repository/resource-type.ts';
import { listed } from '../../support/text.ts';

export interface Validation {
  readonly problems: readonly string[];
  /** Why some documents were not validated. */
  readonly gap?: string;
}

/** As `crossplane beta validate --error-on-missing-schemas`. `definitions` are CRDs, XRDs and what names packages. */
export async function validate(
  documents: readonly JsonObject[],
  definitions: readonly Manifest[],
  repository: Repository,
): Promise<Validation> {
  const packages = new Packages(definitions, { ...repository, config: {} });
  const problems: string[] = [];
  const missing = new Set<string>();
  for (const document of documents) {
    const groupKind = groupKindOf(document);
    const definition =
      definitions.find(({ object }) => kindDefinedBy(object) === groupKind) ?? packages.definitionOf(groupKind, []);
    const schema = definition && typeIn(definition, groupKind, versionOf(apiVersionOf(document))).schema;
    const wanted = definition ? [] : (packages.installationFor(groupKind, [])?.missing ?? []);
    for (const reference of wanted) missing.add(reference);
    if (schema)
      problems.push(
        ...(await violations(document, schema)).map((violation) => `${displayName(document)} is invalid: ${violation}`),
      );
    else if (wanted.length === 0) problems.push(`none of its "crds" has a schema for ${displayName(document)}`);
  }
  return {
    problems,
    ...(missing.size > 0 && { gap: `it renders, but cannot be validated without ${listed([...missing])}` }),
  };
}

async function violations(document: JsonObject, schema: Schema): Promise<string[]> {
  const { object, unknown } = prune(document, schema);
  const { errors } = (await loadValidator(schema))(applyDefaults(object, schema));
  return [
    // A render with no XRD records its resources there, whatever the XRD's layout.
    ...unknown
      .map((path) => fieldText(path))
      .filter((field) => field !== 'spec.crossplane')
      .map((field) => `${field}: unknown field`),
    ...errors.filter(({ path }) => path[0] !== 'metadata').map(({ field, message }) => `${field}: ${message}`),
  ];
}
