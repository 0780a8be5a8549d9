import { composedTypeOf } from '../../engine/composition.ts';
import { withStableConditions } from '../../engine/conditions.ts';
import { readDefinition } from '../../engine/definition.ts';
import { readGivenXr } from '../../engine/given-xr.ts';
import {
  type Json,
  type JsonObject,
  mapValues,
  objectAt,
  overlay,
  sortedKeys,
  stringAt,
  withValueAt,
} from '../../manifests/json.ts';
import { groupKindOf, nameOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import { readUserFile } from '../../manifests/yaml/user-file.ts';
import { type RenderHost, render, requestOf } from '../../render/render.ts';
import type { Repository } from '../../repository/code/repository.ts';
import { namedInputs } from '../../repository/named-inputs.ts';
import { InputError, UnsupportedError } from '../../support/errors.ts';
import { POSITIONS } from '../../support/location.ts';
import type { TestFiles } from './test-files.ts';

export interface TestSetUp {
  readonly inputs: JsonObject;
  readonly patches: JsonObject;
  readonly files: TestFiles;
}

/**
 * What `crossplane render --include-full-xr` prints for a test: the XR, and then its resources. Throws an `InputError`
 * if that would fail, and an `UnsupportedError` if Crosscheck cannot tell.
 */
export async function renderTest(setUp: TestSetUp, repository: Repository, host: RenderHost): Promise<JsonObject[]> {
  const { inputs, files } = setUp;
  const manifestsOf = (field: string): Manifest[] => files.manifests(stringAt(inputs, field));
  const composition = required(manifestsOf('composition'), 'composition');
  const named = {
    xr: patchedXr(setUp, groupKindOf(composedTypeOf(composition.object))),
    composition,
    functions: manifestsOf('functions'),
    observed: manifestsOf('observed-resources'),
    required: [...manifestsOf('extra-resources'), ...manifestsOf('function-credentials')],
  };
  // A test says what its context is, and xprin itself knows nothing of the one in crosscheck.yaml.
  const request = { ...requestOf(namedInputs(named, repository), composition), context: contextOf(setUp) };
  const { result, failure } = await render(request, host, repository.files);
  if (result === undefined) {
    const message = failure?.message ?? '';
    throw failure?.kind === 'failed'
      ? new InputError(failure.code, `the render fails: ${message}`, undefined, failure[POSITIONS])
      : new UnsupportedError(message);
  }
  const composite = withStableConditions(overlay(request.given.composite, result.composite));
  return [composite, ...sortedKeys(result.resources).map((key) => result.resources[key] ?? {})];
}

function required([manifest]: readonly Manifest[], what: string): Manifest {
  if (manifest === undefined) throw new InputError('invalid-test', `it needs an input "${what}"`);
  return manifest;
}

/** xprin turns a claim into its XR and applies the XRD's defaults itself, and renders the result with no XRD. */
function patchedXr({ inputs, patches, files }: TestSetUp, composed: string): Manifest {
  const written = required(files.manifests(stringAt(inputs, 'xr') || stringAt(inputs, 'claim')), 'xr" or "claim');
  const [xrd] = files.manifests(stringAt(patches, 'xrd'));
  let { composite } = readGivenXr(written, xrd && readDefinition(xrd), new Set([composed]));
  if (groupKindOf(composite) !== composed)
    throw new InputError('wrong-composition', `its Composition is for ${composed}, not for ${groupKindOf(composite)}`);
  if (patches['connection-secret'] === true) {
    composite = withValueAt(composite, ['spec', 'writeConnectionSecretToRef'], {
      name: stringAt(patches, 'connection-secret-name') || `${nameOf(composite)}-connection`,
      namespace: stringAt(patches, 'connection-secret-namespace') || 'default',
    });
  }
  return { ...written, object: composite };
}

function contextOf({ inputs, files }: TestSetUp): JsonObject {
  const parsed = (text: Json, key: string): Json =>
    typeof text === 'string' ? (readUserFile(key, text)[0]?.value ?? null) : text;
  const named = objectAt(inputs, 'context-files') ?? {};
  return {
    ...mapValues(named, (_, key) => parsed(files.text(stringAt(named, key)), key)),
    ...mapValues(objectAt(inputs, 'context-values') ?? {}, parsed),
  };
}
