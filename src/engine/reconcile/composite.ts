import type { Condition, Ready, Resource } from '../../functions/protocol.ts';
import { type JsonObject, listAt, objectAt, withValueAt } from '../../manifests/json.ts';
import { refTo } from '../../manifests/kubernetes.ts';
import { conditionOf, conditionsOf, withConditions } from '../conditions.ts';
import { type Layout, machineryPath } from '../crossplane.ts';
import { writtenReferences } from './references.ts';

const SYSTEM_CONDITIONS = new Set(['Ready', 'Synced', 'Healthy', 'UpToDate', 'Responsive']);
const STATUSES = {
  STATUS_CONDITION_TRUE: 'True',
  STATUS_CONDITION_FALSE: 'False',
  STATUS_CONDITION_UNKNOWN: 'Unknown',
};
const UNREADY_NAMED = 3;

export const SYNCED = conditionOf('Synced', 'True', 'ReconcileSuccess');

export interface CompositeParts {
  readonly observed: JsonObject;
  readonly desired: Resource | undefined;
  readonly layout: Layout;
  readonly resources: readonly JsonObject[];
  /** Sorted. */
  readonly unready: readonly string[];
  /** Sorted. In `mode: Resources`, those with a failing patch. */
  readonly unsynced: readonly string[];
  readonly conditions: readonly Condition[];
  /** See `FunctionHost`. */
  readonly session?: object | undefined;
}

/** What one reconcile writes to the XR: its references and its status. A function can set nothing else. */
export function reconciledComposite({
  observed,
  desired,
  layout,
  resources,
  unready,
  unsynced,
  conditions,
  session,
}: CompositeParts): JsonObject {
  const { apiVersion, kind, ...metadata } = refTo(observed);
  const status = objectAt(desired?.resource, 'status') ?? {};
  let composite = withValueAt(
    { apiVersion, kind, metadata, status },
    machineryPath(layout, 'resourceRefs'),
    writtenReferences(resources, observed, session),
  );

  const custom = conditions.filter(({ type = '' }) => !SYSTEM_CONDITIONS.has(type));
  const forClaim = custom.filter(({ target }) => target === 'TARGET_COMPOSITE_AND_CLAIM').map(({ type = '' }) => type);
  if (layout === 'legacy' && forClaim.length > 0) {
    const types = new Set([...listAt(status, 'claimConditionTypes'), ...forClaim]);
    composite = withValueAt(composite, ['status', 'claimConditionTypes'], [...types]);
  }
  return withConditions(composite, [
    ...conditionsOf(observed),
    ...custom.map(({ type = '', status, reason = '', message }) =>
      conditionOf(type, STATUSES[status ?? 'STATUS_CONDITION_UNKNOWN'], reason, message),
    ),
    unsynced.length === 0
      ? SYNCED
      : conditionOf('Synced', 'False', 'ReconcileError', `Unsynced resources: ${firstFew(unsynced)}`),
    readiness(desired?.ready, unready),
  ]);
}

function readiness(declared: Ready | undefined, unready: readonly string[]): JsonObject {
  if (declared === 'READY_TRUE' || (declared === undefined && unready.length === 0)) {
    return conditionOf('Ready', 'True', 'Available');
  }
  return conditionOf('Ready', 'False', 'Creating', declared ? '' : `Unready resources: ${firstFew(unready)}`);
}

function firstFew(keys: readonly string[]): string {
  if (keys.length < UNREADY_NAMED) return keys.join(', ');
  if (keys.length === UNREADY_NAMED) return `${keys.slice(0, -1).join(', ')}, and ${keys.at(-1)}`;
  return `${keys.slice(0, UNREADY_NAMED).join(', ')}, and ${keys.length - UNREADY_NAMED} more`;
}
