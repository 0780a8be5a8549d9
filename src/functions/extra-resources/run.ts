import { type Json, type JsonObject, setOwn } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import { attempt, Fault, report } from '../fault.ts';
import type { CompositionFunction } from '../function.ts';
import type { Requirements, ResourceSelector, RunFunctionRequest } from '../protocol.ts';
import { quoteText } from '../quote.ts';
import { decodeAsPinned } from '../releases/pinned-input.ts';
import { extraResources } from '../releases/small-functions.ts';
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
import { type ExtraSource, extraResourcesKey, inputShape, type Spec } from './input.ts';

export const run: CompositionFunction = (request, host) => {
  let response = respondTo(request);
  try {
    const { value, failure } = decodeAsPinned(inputShape, request.input, extraResources, host);
    if (failure)
      throw new Fault(`cannot get Function input from *v1.RunFunctionRequest: ${failure.message}`, failure.path);
    const { spec = {} } = value;
    const requirements = attempt([], 'could not build extra resource requirements', () =>
      requirementsFor(spec, request),
    );
    response = { ...response, requirements };
    if (!hasAnswers(request)) return response;
    const selected = attempt([], 'verifying and sorting extra resources', () => selectAll(spec, request));
    return { ...response, context: { ...request.context, [spec.context?.key ?? extraResourcesKey]: selected } };
  } catch (error) {
    return withFatal(response, report(host, error));
  }
};

const sourcePath = (index: number): Path => ['spec', 'extraResources', index];
const incomplete: Incomplete = (type, field, at) =>
  new Fault(`${field === 'value' ? 'Value' : 'ValueFromFieldPath'} cannot be nil for type '${type}'`, at);

function requirementsFor({ extraResources = [] }: Spec, { observed }: RunFunctionRequest): Requirements {
  const selectors: Record<string, ResourceSelector> = {};
  for (const [index, source] of extraResources.entries()) {
    const match = matchOf(source, sourcePath(index), observed?.composite?.resource ?? {}, incomplete);
    if (match === undefined) continue;
    const { into = '', apiVersion, kind, namespace } = source;
    setOwn(selectors, into, {
      ...(apiVersion && { apiVersion }),
      ...(kind && { kind }),
      ...(namespace !== undefined && { namespace }),
      ...match,
    });
  }
  return requirementsOf(selectors);
}

function selectAll({ extraResources = [], policy }: Spec, request: RunFunctionRequest): JsonObject {
  const selected: Record<string, Json> = {};
  for (const [index, source] of extraResources.entries()) {
    const { into = '' } = source;
    const found = answerTo(into, request);
    if (found === undefined)
      throw new Fault(`cannot find expected extra resource ${quoteText(into)}`, sourcePath(index));
    const isSkipped = sourceTypeOf(source) === 'Reference' && found.length === 0 && policy?.resolution === 'Optional';
    if (!isSkipped) setOwn(selected, into, select(source, found, sourcePath(index)));
  }
  return selected;
}

function select(source: ExtraSource, found: JsonObject[], at: Path): JsonObject[] {
  const name = quoteText(source.into ?? '');
  if (sourceTypeOf(source) === 'Reference') {
    const refAt = [...at, 'ref', 'name'];
    if (found.length === 0) throw new Fault(`Required extra resource ${name} not found`, refAt);
    if (found.length > 1) throw new Fault(`expected exactly one extra resource ${name}, got ${found.length}`, refAt);
    return found;
  }
  const { selector = {} } = source;
  const { minMatch = 0 } = selector;
  if (found.length >= minMatch) return firstSorted(found, selector, [...at, 'selector']);
  const message = `expected at least ${minMatch} extra resources ${name}, got ${found.length}`;
  throw new Fault(message, [...at, 'selector', 'minMatch']);
}
