import { type Builtin, builtins } from '../../functions/builtins.ts';
import type { Keyed } from '../../functions/protocol.ts';
import { isKnownRelease } from '../../functions/releases/history.ts';
import { type Json, type JsonObject, listAt, objectAt, stringAt } from '../../manifests/json.ts';
import { apiVersionOf, groupOf } from '../../manifests/kubernetes.ts';
import type { Step } from '../composition.ts';
import { endsWithSegments, type PackageRef, parsePackage } from '../packages.ts';
import type { FunctionMapping } from './function-settings.ts';

/** What is known of the Function that a step names. */
export interface FunctionDeclaration {
  /** The package reference, with its version. */
  readonly package: string;
  /** What is pulled for it, which an ImageConfig may have rewritten. */
  readonly image?: string;
  /** The built-in whose image a project builds this function on. */
  readonly builtin?: string;
  /** The release of that built-in. */
  readonly pinned?: string;
  readonly env?: Keyed<string>;
  readonly args?: readonly string[];
  /** Whether a cluster gives it volumes, or variables from other objects. */
  readonly needsCluster?: boolean;
  /** Set only by someone trusted to name an address: never from a bundle. */
  readonly endpoint?: string;
}

/** Who can run a step. With neither a built-in nor an endpoint, nobody can. */
export interface FunctionChoice {
  readonly builtin: Builtin | undefined;
  /** The built-in's own version that the package names. */
  readonly pinned: string | undefined;
  readonly endpoint: string | undefined;
}

export function podOf(runtimeConfig: JsonObject | undefined): JsonObject | undefined {
  return objectAt(runtimeConfig, 'spec', 'deploymentTemplate', 'spec', 'template', 'spec');
}

/** The container that runs the function. */
export function containerOf(runtimeConfig: JsonObject | undefined): Json | undefined {
  return listAt(podOf(runtimeConfig), 'containers').find(
    (container) => stringAt(container, 'name') === 'package-runtime',
  );
}

export function declarationOf(fn: JsonObject, runtimeConfig?: JsonObject): FunctionDeclaration {
  const container = containerOf(runtimeConfig);
  const variables = listAt(container, 'env').map(
    (entry) => [stringAt(entry, 'name'), stringAt(entry, 'value')] as const,
  );
  const needsCluster =
    listAt(container, 'volumeMounts').length + listAt(container, 'envFrom').length > 0 ||
    listAt(container, 'env').some((entry) => objectAt(entry, 'valueFrom'));
  return {
    ...(needsCluster && { needsCluster }),
    package: stringAt(fn, 'spec', 'package'),
    env: Object.fromEntries(variables),
    args: listAt(container, 'args').filter((argument) => typeof argument === 'string'),
  };
}

export function chooseFunction(
  step: Step,
  declaration: FunctionDeclaration | undefined,
  mappings: readonly FunctionMapping[],
): FunctionChoice {
  const declared = declaration?.package ? parsePackage(declaration.package) : undefined;
  const applicable = mappingsFor(step.functionName, declaration?.package ?? '', mappings);
  const mapped = applicable.find((mapping) => mapping.builtin !== undefined)?.builtin ?? declaration?.builtin;
  const builtin =
    mapped === undefined && declared === undefined
      ? guessBuiltin(step)
      : builtins.find(({ name }) => endsWithSegments(mapped ?? declared?.name ?? '', name));
  const pinned = builtin && declared && mapped === undefined ? pinOf(declared, builtin) : declaration?.pinned;
  return {
    builtin,
    pinned,
    endpoint: declaration?.endpoint ?? applicable.find((mapping) => mapping.endpoint)?.endpoint,
  };
}

/** Those for one version come first. `reference` is empty for a function with no manifest. */
export function mappingsFor<Mapping extends FunctionMapping>(
  functionName: string,
  reference: string,
  mappings: readonly Mapping[],
): Mapping[] {
  return mappings
    .filter((mapping) =>
      reference ? coversPackage(mapping, parsePackage(reference)) : coversName(mapping, functionName),
    )
    .toSorted((left, right) => Number(right.version !== undefined) - Number(left.version !== undefined));
}

/**
 * A fork numbers its releases as it likes. So outside upstream's own organisations, a package is only taken for a mirror
 * if its tag is one of upstream's.
 */
function pinOf({ name, versions: [tag] }: PackageRef, { history }: Builtin): string | undefined {
  const isUpstream = /(?:^|\/)(?:crossplane-contrib|upbound)\/[^/]+$/.test(name);
  return history && (isUpstream || isKnownRelease(history, tag)) ? tag : undefined;
}

function coversPackage(mapping: FunctionMapping, { name, versions }: PackageRef): boolean {
  return (
    endsWithSegments(name, mapping.package) && (mapping.version === undefined || versions.includes(mapping.version))
  );
}

function coversName(mapping: FunctionMapping, functionName: string): boolean {
  return mapping.version === undefined && isNamedFor(functionName, mapping.package);
}

/** The package manager names a Function that it installs as a dependency `ORGANISATION-REPOSITORY`. */
function isNamedFor(functionName: string, packageName: string): boolean {
  const repository = packageName.slice(packageName.lastIndexOf('/') + 1);
  return functionName === repository || functionName.endsWith(`-${repository}`);
}

function guessBuiltin({ functionName, input }: Step): Builtin | undefined {
  const inputGroup = input && groupOf(apiVersionOf(input));
  return (
    builtins.find(({ name }) => isNamedFor(functionName, name) || name === `function-${functionName}`) ??
    builtins.find((builtin) => builtin.inputGroup === inputGroup)
  );
}
