import type { Keyed, ResourceSelector, SchemaSelector } from '../functions/protocol.ts';
import {
  isList,
  isObject,
  type Json,
  type JsonObject,
  listAt,
  mapValues,
  objectAt,
  stringAt,
} from '../manifests/json.ts';
import { nameOf, type TypeRef } from '../manifests/kubernetes.ts';
import { locate, type Manifest } from '../manifests/manifest.ts';
import { InputError } from '../support/errors.ts';
import type { Location, Path, Position } from '../support/location.ts';
import type { CrossplaneRange } from './crossplane-version.ts';
import { environmentSteps, legacyPathOf, toPipeline } from './legacy-composition.ts';

export interface Composition {
  readonly manifest: Manifest;
  readonly name: string;
  readonly composes: TypeRef;
  /** Written in `mode: Resources`, and converted. */
  readonly legacy: boolean;
  readonly steps: readonly Step[];
  /** The releases that it runs on, if anything tells. */
  readonly crossplane?: CrossplaneRange;
}

export interface Step {
  readonly name: string;
  readonly functionName: string;
  readonly input: JsonObject | undefined;
  readonly credentials: readonly CredentialSource[];
  readonly requiredResources: Keyed<ResourceSelector>;
  readonly requiredSchemas: Keyed<SchemaSelector>;
  /** The `if` of the conditional-steps extension. */
  readonly condition: Json | undefined;
  /** Finds a field of this step, or a position in the string there, in the user's file. */
  locate(path?: Path, within?: Position): Location;
}

export interface CredentialSource {
  readonly name: string;
  readonly secret: { readonly namespace: string; readonly name: string };
}

export function composedTypeOf(composition: JsonObject): TypeRef {
  const ref = objectAt(composition, 'spec', 'compositeTypeRef');
  return { apiVersion: stringAt(ref, 'apiVersion'), kind: stringAt(ref, 'kind') };
}

export function readComposition(manifest: Manifest): Composition {
  const legacy = modeOf(manifest) === 'Resources';
  const pipeline = objectAt(legacy ? toPipeline(manifest.object) : manifest.object, 'spec')?.pipeline ?? [];
  if (!isList(pipeline)) throw malformed(manifest, ['spec', 'pipeline'], 'spec.pipeline must be a list of steps');

  const stepOf = (written: Json, index: number, isGenerated: boolean): Step => {
    const at = ['spec', 'pipeline', index];
    const name = stringAt(written, 'step');
    const functionName = stringAt(written, 'functionRef', 'name');
    if (!isObject(written) || functionName === '') {
      throw malformed(manifest, at, `step ${index + 1} of the pipeline needs a functionRef with a name`);
    }
    if (written.input != null && !isObject(written.input)) {
      throw malformed(manifest, [...at, 'input'], `the input of step "${name}" must be an object`);
    }
    return {
      name,
      functionName,
      input: written.input ?? undefined,
      credentials: credentialsOf(written),
      requiredResources: requirementsOf(written, 'requiredResources', resourceSelectorOf),
      requiredSchemas: requirementsOf(written, 'requiredSchemas', typeSelectorOf),
      condition: written.if ?? undefined,
      locate: (path = [], within) =>
        locate(manifest, isGenerated ? legacyPathOf(name, path.slice(1)) : [...at, ...path], within),
    };
  };
  const steps = [
    ...(legacy ? [] : environmentSteps(manifest.object)).map((step) => stepOf(step, 0, true)),
    ...pipeline.map((step, index) => stepOf(step, index, legacy)),
  ];
  return { manifest, name: nameOf(manifest.object), composes: composedTypeOf(manifest.object), legacy, steps };
}

/** An omitted mode is `Pipeline` in v2 and `Resources` in v1, so what the Composition holds decides. */
function modeOf(manifest: Manifest): 'Pipeline' | 'Resources' {
  const spec = objectAt(manifest.object, 'spec');
  const mode = spec?.mode ?? (spec?.pipeline != null ? 'Pipeline' : spec?.resources != null ? 'Resources' : undefined);
  if (mode === 'Pipeline' || mode === 'Resources') return mode;
  throw mode === undefined
    ? malformed(manifest, ['spec'], 'it has neither spec.pipeline nor spec.resources; check their indentation')
    : malformed(manifest, ['spec', 'mode'], `spec.mode must be Pipeline or Resources, not ${JSON.stringify(mode)}`);
}

function malformed(manifest: Manifest, path: Path, problem: string): InputError {
  return new InputError(
    'invalid-composition',
    `Composition "${nameOf(manifest.object)}": ${problem}`,
    locate(manifest, path),
  );
}

function credentialsOf(step: JsonObject): CredentialSource[] {
  return listAt(step, 'credentials')
    .filter((entry) => stringAt(entry, 'source') === 'Secret' && objectAt(entry, 'secretRef'))
    .map((entry) => ({
      name: stringAt(entry, 'name'),
      secret: { namespace: stringAt(entry, 'secretRef', 'namespace'), name: stringAt(entry, 'secretRef', 'name') },
    }));
}

function requirementsOf<Selector>(step: JsonObject, field: string, read: (entry: Json) => Selector): Keyed<Selector> {
  const entries = listAt(step, 'requirements', field);
  return Object.fromEntries(entries.map((entry) => [stringAt(entry, 'requirementName'), read(entry)]));
}

function typeSelectorOf(entry: Json): SchemaSelector {
  return { apiVersion: stringAt(entry, 'apiVersion'), kind: stringAt(entry, 'kind') };
}

function resourceSelectorOf(entry: Json): ResourceSelector {
  const name = stringAt(entry, 'name');
  const namespace = stringAt(entry, 'namespace');
  const labels = objectAt(entry, 'matchLabels') ?? {};
  return {
    ...typeSelectorOf(entry),
    ...(namespace !== '' && { namespace }),
    ...(name === ''
      ? { matchLabels: { labels: mapValues(labels, (_, key) => stringAt(labels, key)) } }
      : { matchName: name }),
  };
}
