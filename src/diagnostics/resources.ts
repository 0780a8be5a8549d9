import type { Reconciliation } from '../engine/reconcile/reconcile.ts';
import { compositesIn, type LiveComposite, type LiveResource, type Pass } from '../engine/settle/live.ts';
import type { State } from '../functions/protocol.ts';
import { type JsonObject, objectAt } from '../manifests/json.ts';
import { groupKindOf } from '../manifests/kubernetes.ts';
import { locate } from '../manifests/manifest.ts';
import { Attachment } from '../support/attachment.ts';
import type { Location, Path } from '../support/location.ts';
import { remembered } from '../support/remembered.ts';
import { locateField, locateHolder, objectIn } from './inspect.ts';
import type { ChangeEvidence, RenderEvidence } from './rule.ts';

/** A composed resource, with the last reconcile of the XR that composes it. */
export interface Composed {
  /** The key, after those of the XRs that it is nested in, as in `outer/inner`. */
  readonly path: string;
  readonly key: string;
  readonly resource: LiveResource;
  readonly pass: Pass;
}

export function composedIn(live: LiveComposite): Composed[] {
  const all: Composed[] = [];
  for (const { resources, lastPass: pass } of compositesIn(live))
    for (const [key, resource] of resources) all.push({ path: pass.prefix + key, key, resource, pass });
  return all;
}

/** Whether a provider reconciles it. */
export function isManaged({ desired, nested }: LiveResource): boolean {
  return nested === undefined && objectAt(desired, 'spec', 'forProvider') !== undefined;
}

export interface Survivor {
  readonly before: Composed;
  readonly after: Composed;
}

const survivorsOf = new Attachment<ChangeEvidence, Survivor[]>();

/** The resources that a change neither deletes nor gives another kind. */
export function survivors(evidence: ChangeEvidence): Survivor[] {
  return remembered(survivorsOf, evidence, findSurvivors);
}

function findSurvivors({ base, head }: ChangeEvidence): Survivor[] {
  const earlier = new Map(composedIn(base.live).map((composed) => [composed.resource.incarnation, composed]));
  return composedIn(head.live).flatMap((after) => {
    const before = earlier.get(after.resource.incarnation);
    return before && groupKindOf(before.resource.desired) === groupKindOf(after.resource.desired)
      ? [{ before, after }]
      : [];
  });
}

/** The desired state that the last step returned, before Crossplane adds its own metadata. */
export function finalDesired({ reconciliation }: RenderEvidence): State | undefined {
  return reconciliation.trace.findLast(({ response }) => response)?.response?.desired;
}

type Asked = readonly [key: string, resource: JsonObject];

const askedIn = new Attachment<Reconciliation, readonly Asked[]>();

/** Each resource of that state, with its key. */
export function allAsked(evidence: RenderEvidence): readonly Asked[] {
  return remembered(askedIn, evidence.reconciliation, () =>
    Object.entries(finalDesired(evidence)?.resources ?? {}).map(([key, { resource = {} }]) => [key, resource]),
  );
}

export function asAsked(evidence: RenderEvidence, key: string): JsonObject | undefined {
  return objectIn(finalDesired(evidence), key);
}

/** The line that first asked for a resource, or the one that gave a field of it its value. */
export function locateResource(
  { input, reconciliation: { trace } }: RenderEvidence,
  key: string,
  path?: Path,
): Location {
  return (path ? locateField(trace, key, path) : locateHolder(trace, key)) ?? locate(input.composition.manifest);
}
