import { readComposition } from '../engine/composition.ts';
import { withStableConditions } from '../engine/conditions.ts';
import { readDefinition } from '../engine/definition.ts';
import { type GivenXr, readGivenXr } from '../engine/given-xr.ts';
import { takeInventory } from '../engine/roles.ts';
import type { Runtime } from '../engine/runtime.ts';
import {
  type Json,
  type JsonObject,
  mapValues,
  objectAt,
  overlay,
  sortedKeys,
  stringAt,
  withValueAt,
} from '../manifests/json.ts';
import { groupKindOf, nameOf } from '../manifests/kubernetes.ts';
import type { Manifest } from '../manifests/manifest.ts';
import { readUserFile } from '../manifests/yaml/user-file.ts';
import { type RenderRequest, render } from '../render/render.ts';
import { CompositionCode } from '../repository/code/composition-code.ts';
import { FunctionIndex } from '../repository/code/function-index.ts';
import type { Repository } from '../repository/code/repository.ts';
import { InputError, UnsupportedError } from '../support/errors.ts';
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
export async function renderTest(
  setUp: TestSetUp,
  repository: Repository,
  callers: Pick<Runtime, 'settings' | 'callEndpoint'>,
): Promise<JsonObject[]> {
  const { inputs, files } = setUp;
  const manifestsOf = (field: string): Manifest[] => files.manifests(stringAt(inputs, field));
  const objectsOf = (field: string): JsonObject[] => manifestsOf(field).map(({ object }) => object);
  const code = new CompositionCode(readComposition(required(manifestsOf('composition'), 'composition')), repository);
  const functions = new FunctionIndex(takeInventory(manifestsOf('functions')).byRole, repository.files);
  const request: RenderRequest = {
    given: givenXrOf(setUp, groupKindOf(code.composition.composes)),
    composition: code.composition,
    observed: manifestsOf('observed-resources'),
    resources: [...objectsOf('extra-resources'), ...objectsOf('function-credentials')],
    schemas: [],
    context: contextOf(setUp),
  };
  const runtime = { ...callers, ...code.functions((name) => functions.named(name, [])) };
  const { result, failure } = await render(request, runtime, repository.files);
  if (result === undefined) {
    const message = failure?.message ?? '';
    throw failure?.kind === 'failed'
      ? new InputError(failure.code, `the render fails: ${message}`)
      : new UnsupportedError(message);
  }
  const composite = withStableConditions(overlay(request.given.composite, result.composite));
  return [composite, ...sortedKeys(result.resources).map((key) => result.resources[key] ?? {})];
}

function required([manifest]: readonly Manifest[], what: string): Manifest {
  if (manifest === undefined) throw new InputError('invalid-test', `it needs an input "${what}"`);
  return manifest;
}

/** xprin patches the XR first, so the render itself knows neither claim nor XRD. */
function givenXrOf({ inputs, patches, files }: TestSetUp, composed: string): GivenXr {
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
  return readGivenXr({ ...written, object: composite }, undefined, new Set([composed]));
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
