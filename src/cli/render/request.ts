import type { Composition } from '../../engine/composition.ts';
import { isComposition, isDefinition } from '../../engine/crossplane.ts';
import { type GivenXr, readGivenXr } from '../../engine/given-xr.ts';
import { type Json, type JsonObject, objectAt, own, setOwn } from '../../manifests/json.ts';
import { refTo } from '../../manifests/kubernetes.ts';
import { locate, type Manifest } from '../../manifests/manifest.ts';
import { YamlError } from '../../manifests/yaml/error.ts';
import { readYaml } from '../../manifests/yaml/kubernetes.ts';
import { type RenderRequest, requestOf } from '../../render/render.ts';
import { type NamedDocuments, namedInputs } from '../../repository/named-inputs.ts';
import { definitionOf } from '../../repository/revision.ts';
import { InputError } from '../../support/errors.ts';
import { type RenderArguments, splitPair } from './flags.ts';
import { withAnnotations } from './functions.ts';
import { expect, type InputFiles } from './input-files.ts';
import type { LocalRepository } from './repository.ts';

/** Documents from the repository. What the command line names comes before them. */
export type Discovered = Partial<Pick<NamedDocuments, 'xrd' | 'functions' | 'required' | 'schemas'>>;

/** Loads what the command line names, with the checks and the wording of `crossplane render`. */
export function loadRequest(
  args: RenderArguments,
  files: InputFiles,
  repository: LocalRepository,
  found: Discovered = {},
): RenderRequest {
  const xr = files.first(args.xr, 'the composite resource');
  const composition = expect(files.first(args.composition, 'the Composition'), isComposition, 'a composition');
  const xrd = args.xrd === undefined ? found.xrd : expect(files.first(args.xrd, 'the XRD'), isDefinition, 'an XRD');
  if (xrd) checkDefinition(xrd, xr);
  const functions = files.all(args.functions);
  const credentials = files
    .all(args.functionCredentials)
    .map((secret) => ({ ...secret, object: { apiVersion: 'v1', kind: 'Secret', ...secret.object } }));
  const named = {
    xr,
    composition,
    xrd,
    functions: [repository.project ?? [], found.functions ?? [], functions].flat(),
    observed: files.all(args.observedResources),
    required: [
      ...(found.required ?? []),
      ...files.all(...(args.requiredResources ?? []), ...(args.extraResources ?? [])),
      ...credentials,
    ],
    schemas: args.requiredSchemas === undefined ? found.schemas : files.jsonBelow(args.requiredSchemas),
  };
  const request = requestOf(namedInputs(named, repository), composition, loadContext(args, files));
  checkType(request.given, request.composition);
  checkSelector(request.given, request.composition);
  return { ...request, functions: withAnnotations(request.functions, functions, args) };
}

/** The user has named this XRD, so one for another kind is a mistake, and is not passed over. */
function checkDefinition(xrd: Manifest, xr: Manifest): void {
  readGivenXr(xr, definitionOf(xrd), new Set());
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
