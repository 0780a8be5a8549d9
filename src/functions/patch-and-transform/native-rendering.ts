import { deleteField, getField, parseFieldPath, setField, tryField } from '../../manifests/fieldpath.ts';
import { mergeField } from '../../manifests/fieldpath-merge.ts';
import { type JsonObject, objectAt, own, setOwn, stringAt, without } from '../../manifests/json.ts';
import { asFault, attempt, Fault } from '../fault.ts';
import { unappliedOutput } from '../native-input.ts';
import type { Resource } from '../protocol.ts';
import { quoteText } from '../quote.ts';
import { collectConnectionDetails } from './connection-details.ts';
import { draftOf } from './draft.ts';
import type { SecretRefSpec } from './input.ts';
import { identityOf, withIdentity } from './metadata.ts';
import { mergePolicies } from './patch.ts';
import type { Patch, Template } from './plan.ts';
import { type Rendered, Rendering } from './render.ts';

const EXTERNAL_NAME = ['metadata', 'annotations', 'crossplane.io/external-name'];

/**
 * `mode: Resources` as Crossplane v1 runs it. It patches each resource and applies it, and only then reads the
 * resources back into the XR. So a failing patch to one resource never stops the others.
 */
export class NativeRendering extends Rendering {
  /** The resources with a failing patch. Those that exist are left as they are. */
  private readonly unapplied: string[] = [];

  /** Crossplane has only one copy of the XR, so later patches read what this one writes. */
  override patchEnvironment(patch: Patch): void {
    super.patchEnvironment(patch);
    if (patch.to === 'desiredComposite') super.patchEnvironment({ ...patch, to: 'observedComposite' });
  }

  override addResource(template: Template): void {
    const { name } = template;
    const observed = own(this.request.observed?.resources, name);
    const live = observed?.resource;
    const base = this.baseOf(template);
    if (live) refuseOtherKind(live, base, template);
    this.watcher?.start(template);
    this.drafts.observedResource = draftOf(live ?? {}, 'int64');
    this.drafts.desiredResource = draftOf(live ? withIdentity(base, identityOf(live)) : base, 'int64');

    if (this.patchTowardsResource(template, live !== undefined)) {
      this.watcher?.progress.keep();
      const patched = this.drafts.desiredResource.object;
      const resource = live
        ? template.patches.reduce((merged, patch) => mergedWithLive(merged, live, patch), patched)
        : patched;
      setOwn(
        this.resources,
        name,
        observed && this.readBack(template, observed) ? { resource, ready: 'READY_TRUE' } : { resource },
      );
      return;
    }
    this.unapplied.push(name);
    if (live === undefined) return;
    const metadata = without(objectAt(live, 'metadata') ?? {}, 'managedFields');
    setOwn(this.resources, name, { resource: { ...without(live, 'status'), metadata } });
  }

  override finish(secretRef: SecretRefSpec | undefined): Rendered {
    return {
      ...super.finish(secretRef),
      ...(this.unapplied.length > 0 && { output: unappliedOutput(this.unapplied) }),
    };
  }

  /** The XR's status is patched in place, so it keeps what no patch sets any more. */
  protected override firstDesiredComposite(observed: JsonObject): JsonObject {
    const status = without(objectAt(observed, 'status') ?? {}, 'conditions');
    return Object.keys(status).length > 0 ? { status } : {};
  }

  /** Returns whether every patch could be applied. */
  private patchTowardsResource({ name, patches }: Template, exists: boolean): boolean {
    for (const patch of patches.filter(({ from }) => from !== 'observedResource')) {
      try {
        this.apply(patch);
      } catch (error) {
        const effect = exists ? 'no longer updated' : 'not created';
        const context = `cannot render FromComposite patches for composed resource ${quoteText(name)}, so it is ${effect}: ${patchContext(patch)}`;
        const fault = asFault(error, patch.at, context);
        // A new resource may be waiting for a field that is yet to come, but one that exists had it before.
        this.warn(exists ? new Fault(fault.message, fault.path) : fault);
        return false;
      }
    }
    return true;
  }

  /** Fills in the XR from a resource. Returns whether that is ready. */
  private readBack(template: Template, observed: Resource): boolean {
    const { name, patches, spec } = template;
    for (const patch of patches.filter(({ from }) => from === 'observedResource')) {
      try {
        this.apply(patch);
      } catch (error) {
        const context = `cannot render ToComposite patches for composed resource ${quoteText(name)}: ${patchContext(patch)}`;
        const fault = asFault(error, patch.at, context);
        // Either ends a reconcile of Crossplane's. But the resources are applied by then, so a missing field can still come.
        if (!fault.notFound) throw fault;
        this.warn(fault);
      }
    }
    collectConnectionDetails(this.connectionDetails, observed, spec.connectionDetails ?? []);
    return this.checkReadiness(template);
  }
}

function patchContext({ type, index }: Patch): string {
  return `cannot apply the ${quoteText(type)} patch at index ${index}`;
}

function refuseOtherKind(live: JsonObject, base: JsonObject, { name, at }: Template): void {
  if (live.kind === base.kind) return;
  const [was, now] = [live, base].map(
    (object) => `${stringAt(object, 'apiVersion')}, Kind=${stringAt(object, 'kind')}`,
  );
  throw new Fault(
    `cannot parse base template of composed resource ${quoteText(name)}: cannot change the kind of a composed resource from ${was} to ${now} (possible composed resource template mismatch)`,
    [...at, 'base', 'kind'],
  );
}

/** The merge options of a patch from the XR count a second time, against the live object, if it has a `toFieldPath`. */
function mergedWithLive(desired: JsonObject, live: JsonObject, { from, spec, at }: Patch): JsonObject {
  const { toFieldPath, policy } = spec;
  const options = own(mergePolicies, policy?.toFieldPath ?? 'Replace');
  if (from !== 'observedComposite' || toFieldPath === undefined || options === undefined) return desired;
  const value = tryField(desired, toFieldPath);
  if (value == null) return desired;
  return attempt(at, 'cannot apply composed resource', () => {
    const path = parseFieldPath(toFieldPath);
    const merged = setField(desired, path, getField(mergeField(live, path, value, options), path));
    // The live object keeps its external name either way, and in a check that name may be made up.
    return stringAt(desired, ...EXTERNAL_NAME) === '' ? deleteField(merged, EXTERNAL_NAME) : merged;
  });
}
