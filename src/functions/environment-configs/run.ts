import { getField, parseFieldPath, setField } from '../../manifests/fieldpath.ts';
import { isObject, type JsonObject, overlay, stringAt } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import { environmentKey, environmentOf, withEnvironmentType } from '../environment.ts';
import { asFault, attempt, Crash, cannotUnmarshal, Fault, report } from '../fault.ts';
import type { CompositionFunction, FunctionHost } from '../function.ts';
import { isNativeInput } from '../native-input.ts';
import type { Requirements, ResourceSelector, RunFunctionRequest } from '../protocol.ts';
import { quoteText } from '../quote.ts';
import { failsWithout } from '../releases/missed-change.ts';
import { decodeAsPinned } from '../releases/pinned-input.ts';
import { environmentConfigs as history } from '../releases/small-functions.ts';
import {
  answerTo,
  firstSorted,
  hasAnswers,
  type Incomplete,
  matchOf,
  requirementsOf,
  sourceTypeOf,
} from '../resource-source.ts';
import { respondTo, withFatal } from '../response.ts';
import { type EnvironmentSource, inputShape, type Spec } from './input.ts';

interface Selected {
  readonly config: JsonObject;
  readonly toFieldPath: string;
  readonly at: Path;
}

export const run: CompositionFunction = (request, host) => {
  let response = respondTo(request);
  try {
    const { value, failure } = decodeAsPinned(inputShape, request.input, history, host);
    if (failure)
      throw new Fault(`cannot get Function input from *v1.RunFunctionRequest: ${failure.message}`, failure.path);
    const { spec = {} } = value;
    const isNative = isNativeInput(request.input);
    if (spec.environmentConfigs === undefined && !isNative) return response;
    const requirements = attempt([], 'cannot build requirements', () => requirementsFor(spec, request));
    response = { ...response, requirements };
    // With nothing to fetch the function never gets further, and so drops its default data. Crossplane kept it.
    if (!hasAnswers(request) && (requirements.resources || !isNative)) return response;
    refuseEmptySelector(spec, request, host);
    const environment = mergedEnvironment(spec, request, isNative);
    return { ...response, context: { ...request.context, [environmentKey]: environment } };
  } catch (error) {
    return withFatal(response, report(host, error));
  }
};

const requirementName = (index: number): string => `environment-config-${index}`;
const sourcePath = (index: number): Path => ['spec', 'environmentConfigs', index];
const incomplete: Incomplete = (type, field, at) =>
  new Crash(`a label matcher of type ${type} has no \`${field}\``, at);

function requirementsFor({ environmentConfigs = [] }: Spec, { observed }: RunFunctionRequest): Requirements {
  const type = { apiVersion: 'apiextensions.crossplane.io/v1beta1', kind: 'EnvironmentConfig' };
  const selectors: Record<string, ResourceSelector> = {};
  for (const [index, source] of environmentConfigs.entries()) {
    const match = matchOf(source, sourcePath(index), observed?.composite?.resource ?? {}, incomplete);
    if (match) selectors[requirementName(index)] = { ...type, ...match };
  }
  return requirementsOf(selectors);
}

/** A selector that is left with no labels asks for nothing, and older releases expected an answer all the same. */
function refuseEmptySelector({ environmentConfigs = [] }: Spec, request: RunFunctionRequest, host: FunctionHost): void {
  const index = environmentConfigs.findIndex((_, at) => answerTo(requirementName(at), request) === undefined);
  if (index < 0 || !failsWithout(host, history.changes.emptySelector, { path: sourcePath(index) })) return;
  const reason = `cannot find expected extra resource "${requirementName(index)}"`;
  throw new Fault(`cannot get selected environment configs: ${reason}`, sourcePath(index));
}

/** The default data, under what earlier steps left, under each selected config in turn. */
function mergedEnvironment(spec: Spec, request: RunFunctionRequest, isNative: boolean): JsonObject {
  const selected = attempt([], 'cannot get selected environment configs', () => selectAll(spec, request));
  // Upstream merges all the configs for one path together, and takes the paths in random order.
  const paths = [...new Set(selected.map(({ toFieldPath }) => toFieldPath))];
  const layers = selected
    .filter(({ config }) => !isNative || config.data !== undefined)
    .sort((left, right) => paths.indexOf(left.toFieldPath) - paths.indexOf(right.toFieldPath))
    .map((layer) => attempt(layer.at, 'cannot merge environment data', () => dataOf(layer)));
  const configured = layers.reduce(overlay, {});
  return withEnvironmentType(overlay(spec.defaultData ?? {}, overlay(environmentOf(request), configured)));
}

function selectAll({ environmentConfigs = [], policy }: Spec, request: RunFunctionRequest): Selected[] {
  return environmentConfigs.flatMap((source, index) => {
    const name = requirementName(index);
    const at = sourcePath(index);
    const found = answerTo(name, request);
    if (found === undefined) return [];
    const configs =
      sourceTypeOf(source) === 'Reference'
        ? selectByName(source, found, name, at, policy?.resolution === 'Optional')
        : attempt(at, `cannot process environment config "${name}" by selector`, () =>
            selectByLabels(source, found, at),
          );
    return configs.map((config) => ({ config, toFieldPath: source.toFieldPath ?? '', at }));
  });
}

function selectByName(
  source: EnvironmentSource,
  found: JsonObject[],
  requirement: string,
  at: Path,
  optional: boolean,
): JsonObject[] {
  if (found.length === 1 || (found.length === 0 && optional)) return found;
  const name = quoteText(source.ref?.name ?? '');
  const reason =
    found.length === 0
      ? `Required environment config ${name} not found`
      : `expected exactly one required resource ${name}, got ${found.length}`;
  const context = `cannot process environment config ${name} by reference, "${requirement}"`;
  throw new Fault(`${context}: ${reason}`, [...at, 'ref', 'name']);
}

function selectByLabels({ selector = {} }: EnvironmentSource, found: JsonObject[], sourceAt: Path): JsonObject[] {
  const at = [...sourceAt, 'selector'];
  const { mode, minMatch = 0 } = selector;
  if (!mode || mode === 'Single') {
    if (found.length === 1) return found;
    throw new Fault(`expected exactly one required resource, got ${found.length}`, at);
  }
  if (mode !== 'Multiple') throw new Fault(`unknown selector mode ${quoteText(mode)}`, [...at, 'mode']);
  if (found.length >= minMatch) return firstSorted(found, selector, at);
  throw new Fault(`expected at least ${minMatch} required resources, got ${found.length}`, [...at, 'minMatch']);
}

function dataOf({ config, toFieldPath, at }: Selected): JsonObject {
  const name = stringAt(config, 'metadata', 'name');
  if (toFieldPath) {
    try {
      return setField({}, parseFieldPath(toFieldPath), config.data ?? null);
    } catch (error) {
      // Upstream drops the cause.
      const { path } = asFault(error, [...at, 'toFieldPath']);
      throw new Fault(`cannot get data from environment config ${name} into path ${quoteText(toFieldPath)}`, path);
    }
  }
  return attempt(at, `cannot get data from environment config ${quoteText(name)}`, () => {
    const data = getField(config, ['data']) ?? {};
    if (isObject(data)) return data;
    throw new Fault(`cannot unmarshal value from JSON: ${cannotUnmarshal(data, 'map[string]interface {}')}`, at);
  });
}
