import { isFunction } from '../../engine/crossplane.ts';
import type { FunctionDeclaration } from '../../engine/pipeline/function-catalog.ts';
import { type JsonObject, objectAt, stringAt } from '../../manifests/json.ts';
import { kindOf, nameOf } from '../../manifests/kubernetes.ts';
import { locate, type Manifest } from '../../manifests/manifest.ts';
import type { Functions } from '../../repository/xr-inputs.ts';
import { InputError } from '../../support/errors.ts';
import type { Location } from '../../support/location.ts';
import { type RenderArguments, splitPair } from './flags.ts';
import { expect } from './input-files.ts';

type Annotated = Pick<FunctionDeclaration, 'env' | 'endpoint'>;

const RUNTIME = 'render.crossplane.io/runtime';
const DEFAULT_TARGET = 'localhost:9443';
const BUILTIN_RUNTIMES = ['', 'Docker', 'Builtin'];

/** What says how a Function is run, and which files it is given. */
const COMPANIONS = ['DeploymentRuntimeConfig', 'ConfigMap'];

/** Obeys the `render.crossplane.io` annotations. Those of the user's own command line may name an address. */
export function withAnnotations(
  installed: Functions,
  manifests: readonly Manifest[],
  args: RenderArguments,
): Functions {
  const overrides = Object.fromEntries((args.functionAnnotations ?? []).map(readAnnotation));
  const annotated = new Map<string, Annotated>();
  for (const manifest of manifests.filter(({ object }) => !COMPANIONS.includes(kindOf(object)))) {
    const { object } = expect(manifest, isFunction, 'a function');
    const annotations = { ...objectAt(object, 'metadata', 'annotations'), ...overrides };
    annotated.set(
      nameOf(object),
      runtimeOf(annotations, () => locate(manifest, ['metadata', 'annotations', RUNTIME])),
    );
  }
  const unlisted = runtimeOf(overrides, () => undefined);
  return {
    ...installed,
    declarationOf(step) {
      const declared = installed.declarationOf(step) ?? { package: '' };
      const { env, endpoint } = annotated.get(step.functionName) ?? unlisted;
      return { ...declared, env: { ...declared.env, ...env }, ...(endpoint && { endpoint }) };
    },
  };
}

function readAnnotation(pair: string): [string, string] {
  if (pair.includes('=')) return splitPair(pair);
  throw new InputError('invalid-annotation', `invalid function annotation format "${pair}", expected key=value`);
}

function runtimeOf(annotations: JsonObject, where: () => Location | undefined): Annotated {
  const runtime = stringAt(annotations, RUNTIME);
  if (runtime === 'Development')
    return { endpoint: stringAt(annotations, `${RUNTIME}-development-target`) || DEFAULT_TARGET };
  if (!BUILTIN_RUNTIMES.includes(runtime)) {
    throw new InputError(
      'invalid-annotation',
      `unsupported "${RUNTIME}" annotation value "${runtime}": use Builtin, Docker or Development`,
      where(),
    );
  }
  const variables = stringAt(annotations, `${RUNTIME}-docker-env`).split(',').filter(Boolean);
  return { env: Object.fromEntries(variables.map(splitPair)) };
}
