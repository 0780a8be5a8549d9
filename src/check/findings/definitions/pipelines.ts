import { type Json, type JsonObject, listAt } from '../../../manifests/json.ts';
import { apiVersionOf, groupOf, kindOf } from '../../../manifests/kubernetes.ts';
import type { Path } from '../../../support/location.ts';

const OPERATIONS = new Set(['Operation', 'CronOperation', 'WatchOperation']);

export function isOperation(object: JsonObject): boolean {
  return OPERATIONS.has(kindOf(object)) && groupOf(apiVersionOf(object)) === 'ops.crossplane.io';
}

/** The way to the part of a Composition or Operation that has a `spec.pipeline`. */
export function pipelineHolderIn(object: JsonObject): string[] {
  return isOperation(object) && kindOf(object) !== 'Operation' ? ['spec', 'operationTemplate'] : [];
}

export function stepsIn(object: JsonObject): { readonly step: Json; readonly path: Path }[] {
  const path = [...pipelineHolderIn(object), 'spec', 'pipeline'];
  return listAt(object, ...path).map((step, index) => ({ step, path: [...path, index] }));
}
