import { withStableConditions } from '../engine/conditions.ts';
import type { RenderResult } from '../engine/reconcile/reconcile.ts';
import { type JsonObject, overlay, sortedKeys } from '../manifests/json.ts';
import { writeYaml } from '../manifests/yaml/write.ts';
import { inertYaml } from './runner-commands.ts';

const API_VERSION = 'render.crossplane.io/v1beta1';

export interface Extras {
  /** The input XR, to print the result laid over it. */
  readonly fullXr?: JsonObject | undefined;
  readonly results?: boolean | undefined;
  readonly context?: boolean | undefined;
}

/** The YAML stream that `crossplane render` prints. */
export function renderDocuments({ composite, resources, events, context }: RenderResult, extras: Extras): string {
  const documents: JsonObject[] = [
    extras.fullXr ? withStableConditions(overlay(extras.fullXr, composite)) : composite,
    ...sortedKeys(resources).map((key) => resources[key] ?? {}),
  ];
  if (extras.results) {
    for (const { severity, reason, message } of events)
      documents.push({ apiVersion: API_VERSION, kind: 'Result', severity, reason, message });
  }
  if (extras.context && context) documents.push({ apiVersion: API_VERSION, kind: 'Context', fields: context });
  return documents.map((document) => `---\n${inertYaml(document, writeYaml)}`).join('');
}
