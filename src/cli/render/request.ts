import { type Composition, readComposition } from '../../engine/composition.ts';
import { isComposition, isDefinition } from '../../engine/crossplane.ts';
import { readDefinition } from '../../engine/definition.ts';
import { type GivenXr, readGivenXr } from '../../engine/given-xr.ts';
import { type Json, type JsonObject, objectAt, own, setOwn } from '../../manifests/json.ts';
import { groupKindOf, kindOf, nameOf, refTo } from '../../manifests/kubernetes.ts';
import { locate, type Manifest } from '../../manifests/manifest.ts';
import { YamlError } from '../../manifests/yaml/error.ts';
import { readYaml } from '../../manifests/yaml/kubernetes.ts';
import type { RenderRequest } from '../../render/render.ts';
import { InputError } from '../../support/errors.ts';
import type { RenderArguments } from './flags.ts';
import type { InputFiles } from './input-files.ts';

/** Loads what the command line names, with the checks and the wording of `crossplane render`. */
export function loadRequest(args: RenderArguments, files: InputFiles): RenderRequest {
  const xr = files.first(args.xr, 'the composite resource');
  const composition = readComposition(
    expect(files.first(args.composition, 'the Composition'), isComposition, 'a composition'),
  );
  const xrd = args.xrd === undefined ? undefined : expect(files.first(args.xrd, 'the XRD'), isDefinition, 'an XRD');
  const given = readGivenXr(xr, xrd && readDefinition(xrd), new Set([groupKindOf(composition.composes)]));
  checkType(given, composition);
  checkSelector(given, composition);

  const required = files.all(...(args.requiredResources ?? []), ...(args.extraResources ?? []));
  const secrets = files
    .all(args.functionCredentials)
    .map(({ object }) => ({ apiVersion: 'v1', kind: 'Secret', ...object }));
  return {
    given,
    composition,
    observed: files.all(args.observedResources),
    resources: [...required.map(({ object }) => object), ...secrets],
    schemas:
      args.requiredSchemas === undefined ? [] : files.jsonBelow(args.requiredSchemas).map(({ object }) => object),
    context: loadContext(args, files),
  };
}

export function expect(manifest: Manifest, is: (object: JsonObject) => boolean, what: string): Manifest {
  if (is(manifest.object)) return manifest;
  throw new InputError(
    'wrong-kind',
    `not ${what}: ${kindOf(manifest.object)}/${nameOf(manifest.object)}`,
    locate(manifest, ['kind']),
  );
}

function checkType({ composite }: GivenXr, { composes, manifest }: Composition): void {
  const actual = refTo(composite);
  for (const field of ['kind', 'apiVersion'] as const) {
    if (composes[field] === actual[field]) continue;
    throw new InputError(
      'wrong-composition',
      `composition's compositeTypeRef.${field} (${composes[field]}) does not match XR's ${field} (${actual[field]})`,
      locate(manifest, ['spec', 'compositeTypeRef', field]),
    );
  }
}

function checkSelector({ composite }: GivenXr, { name, manifest }: Composition): void {
  const wanted = objectAt(composite, 'spec', 'crossplane', 'compositionSelector', 'matchLabels') ?? {};
  for (const [key, value] of Object.entries(wanted)) {
    const actual = own(objectAt(manifest.object, 'metadata', 'labels'), key);
    if (actual === value) continue;
    const problem =
      actual === undefined
        ? `is missing required label "${key}"`
        : `has incorrect value for label "${key}": want ${JSON.stringify(value)}, got ${JSON.stringify(actual)}`;
    throw new InputError(
      'wrong-composition',
      `composition "${name}" ${problem}`,
      locate(manifest, ['metadata', 'labels', key]),
    );
  }
}

function loadContext({ contextFiles = [], contextValues = [] }: RenderArguments, files: InputFiles): JsonObject {
  const context: Record<string, Json> = {};
  const add = (key: string, text: string, file?: string): void => {
    try {
      setOwn(context, key, readYaml(text));
    } catch (error) {
      if (!(error instanceof YamlError)) throw error;
      const message = `cannot unmarshal context value for key "${key}": ${error.message}`;
      throw new InputError('invalid-yaml', message, file === undefined ? undefined : { file, ...error.position });
    }
  };
  for (const [key, file] of contextFiles.map(splitPair)) add(key, files.text(file), file);
  for (const [key, text] of contextValues.map(splitPair)) add(key, text);
  return context;
}

export function splitPair(pair: string): [key: string, value: string] {
  const [key = '', ...rest] = pair.split('=');
  return [key, rest.join('=')];
}
