import { type Json, type JsonObject, mapValues, objectAt } from '../../manifests/json.ts';
import { UnsupportedError } from '../../support/errors.ts';
import type { FunctionHost } from '../function.ts';
import type { Keyed, Resources, RunFunctionRequest } from '../protocol.ts';
import { lacks } from '../releases/history.ts';
import { kcl } from '../releases/kcl.ts';
import { missesChange } from '../releases/missed-change.ts';
import type { Spec } from './input.ts';
import { SOURCE } from './source.ts';
import { readinessName } from './state.ts';

/** What `option(…)` returns. It shares the request's objects, and copies none of them. */
export function optionsFor(request: RunFunctionRequest, spec: Spec, dxr: JsonObject, host: FunctionHost): JsonObject {
  for (const field of ['overrides', 'pathSelectors', 'settings'] as const) {
    if (spec.config?.[field]?.length)
      throw new UnsupportedError(`function-kcl's spec.config.${field} is not supported`);
  }
  if (request.requiredResources) missesChange(host, kcl.changes.requiredResources, SOURCE);
  const params = {
    ...mapValues(spec.params ?? {}, (value) => value ?? {}),
    oxr: request.observed?.composite?.resource ?? {},
    dxr,
    ocds: mapValues(request.observed?.resources ?? {}, ({ resource = {}, connectionDetails = {} }) => ({
      Resource: resource,
      ConnectionDetails: connectionDetails,
    })),
    dcds: mapValues(request.desired?.resources ?? {}, ({ resource = {}, ready }) => ({
      Resource: resource,
      Ready: readinessName(ready),
    })),
    ctx: request.context ?? {},
    ...(!lacks(host.pinned, kcl.changes.extraResources) && { extraResources: fetched(request.extraResources) }),
    ...(!lacks(host.pinned, kcl.changes.requiredResources) && {
      requiredResources: fetched(request.requiredResources),
    }),
  };
  const functionConfig = {
    ...request.input,
    apiVersion: 'krm.kcl.dev/v1alpha1',
    kind: 'KCLRun',
    spec: { ...objectAt(request.input, 'spec'), params },
  };
  return {
    ...Object.fromEntries(spec.config?.arguments?.map(parseArgument) ?? []),
    params,
    items: [],
    resource_list: { apiVersion: 'config.kubernetes.io/v1', kind: 'ResourceList', items: [], functionConfig },
    env: host.env,
    PATH: host.env.PATH ?? '',
  };
}

function fetched(resources: Keyed<Resources> = {}): JsonObject {
  return mapValues(resources, ({ items = [] }) => items.map(({ resource = {} }) => ({ Resource: resource })));
}

/** `name=value`, where a value that is not JSON is a string. */
function parseArgument(argument: string): [string, Json] {
  const [name = '', ...rest] = argument.split('=');
  const text = rest.join('=');
  try {
    return [name, JSON.parse(text) as Json];
  } catch {
    return [name, text];
  }
}
