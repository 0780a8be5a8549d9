import { GoError } from '../../languages/go/errors.ts';
import { isObject, type JsonObject, mapValues, own, setOwn, stringAt } from '../../manifests/json.ts';
import { asComposed } from '../composed.ts';
import { environmentKey, environmentOf, withEnvironmentType } from '../environment.ts';
import { asFault, cannotUnmarshal, Fault } from '../fault.ts';
import type { FunctionHost } from '../function.ts';
import type { Resource, RunFunctionRequest, RunFunctionResponse } from '../protocol.ts';
import { quoteText } from '../quote.ts';
import { lacks } from '../releases/history.ts';
import { failsWithout, missesChange } from '../releases/missed-change.ts';
import { patchAndTransform } from '../releases/patch-and-transform.ts';
import { stateOf } from '../response.ts';
import { collectConnectionDetails } from './connection-details.ts';
import { composeSecret, needsComposedSecret } from './connection-secret.ts';
import { type Dialect, groupsPatches, isEarly } from './dialect.ts';
import { type Draft, draftOf } from './draft.ts';
import type { SecretRefSpec } from './input.ts';
import { PatchWatcher } from './inspect.ts';
import { identityOf, withIdentity } from './metadata.ts';
import { isOptional } from './patch.ts';
import type { Patch, Template } from './plan.ts';
import { isReady } from './readiness.ts';
import type { Slot } from './routes.ts';
import type { Summariser } from './summary.ts';
import { requireKind } from './values.ts';

const { changes } = patchAndTransform;

export type Rendered = Pick<RunFunctionResponse, 'desired' | 'context' | 'output'>;

/** The desired state and environment of one call, as patches build them up. Fatal faults are thrown. */
export class Rendering {
  protected readonly request: RunFunctionRequest;
  private readonly host: FunctionHost;
  private readonly dialect: Dialect;
  protected readonly warn: (fault: Fault) => void;
  protected readonly drafts: Record<Slot, Draft>;
  protected readonly resources: Record<string, Resource>;
  protected readonly connectionDetails: Record<string, string>;
  protected readonly watcher: PatchWatcher | undefined;
  private readonly applier: PatchWatcher | Summariser;
  private heldBack = false;

  constructor(
    request: RunFunctionRequest,
    host: FunctionHost,
    dialect: Dialect,
    warn: (fault: Fault) => void,
    applier: PatchWatcher | Summariser,
  ) {
    const { observed, desired } = request;
    const composite = observed?.composite?.resource ?? {};
    const type = { apiVersion: stringAt(composite, 'apiVersion'), kind: stringAt(composite, 'kind') };
    this.request = request;
    this.host = host;
    this.dialect = dialect;
    this.warn = warn;
    this.applier = applier;
    this.watcher = applier instanceof PatchWatcher ? applier : undefined;
    const isUntyped = isEarly(dialect) || lacks(host.pinned, changes.emptyEnvironment);
    this.drafts = {
      observedComposite: draftOf(composite, dialect === 'native' ? 'int64' : 'float64'),
      desiredComposite: draftOf({ ...this.firstDesiredComposite(composite), ...type }),
      environment: draftOf(isUntyped ? environmentOf(request) : withEnvironmentType(environmentOf(request))),
      observedResource: draftOf({}),
      desiredResource: draftOf({}),
    };
    this.resources = mapValues(desired?.resources ?? {}, (earlier) => asComposed(earlier, earlier.ready));
    this.connectionDetails = { ...desired?.composite?.connectionDetails };
  }

  patchEnvironment(patch: Patch): void {
    try {
      this.apply(patch);
    } catch (error) {
      const fault = asFault(error, patch.at, environmentPatchContext(patch, this.dialect));
      if (isEarly(this.dialect) || !fault.notFound || !isOptional(patch.spec)) throw fault;
      if (failsWithout(this.host, changes.optionalEnvironment, fault.origin)) throw fault;
    }
  }

  addResource(template: Template): void {
    const observed = own(this.request.observed?.resources, template.name);
    const base = this.baseOf(template);
    this.watcher?.start(template);
    const named = observed ? withIdentity(base, identityOf(observed.resource)) : base;
    this.drafts.observedResource = draftOf(observed?.resource ?? {});
    this.drafts.desiredResource = draftOf(named);
    if (observed) collectConnectionDetails(this.connectionDetails, observed, template.spec.connectionDetails ?? []);
    const ready = observed !== undefined && this.checkReadiness(template);
    if (!this.patchResource(template, observed !== undefined)) return;
    this.watcher?.progress.keep();
    const resource = this.drafts.desiredResource.object;
    setOwn(this.resources, template.name, ready ? { resource, ready: 'READY_TRUE' } : { resource });
  }

  finish(secretRef: SecretRefSpec | undefined): Rendered {
    const { connectionDetails, resources } = this;
    const { observedComposite, desiredComposite, environment } = this.drafts;
    const hasDetails = Object.keys(connectionDetails).length > 0;
    const isStock = this.dialect === 'stock' || this.dialect === 'early-stock';
    const needsSecret = hasDetails && isStock && needsComposedSecret(observedComposite.object);
    if (needsSecret && !missesChange(this.host, changes.connectionSecret, { path: [] })) {
      const key = `${identityOf(observedComposite.object).name}-connection-secret`;
      resources[key] = composeSecret(observedComposite.object, connectionDetails, secretRef);
    }
    const composite: Resource = {
      resource: desiredComposite.object,
      ...(hasDetails && { connectionDetails }),
      ...(this.heldBack && { ready: 'READY_FALSE' }),
    };
    return {
      desired: stateOf(composite, resources),
      context: { ...this.request.context, [environmentKey]: environment.object },
    };
  }

  protected firstDesiredComposite(_observed: JsonObject): JsonObject {
    return this.request.desired?.composite?.resource ?? {};
  }

  protected baseOf({ name, spec: { base }, at }: Template): JsonObject {
    if (base == null) {
      const earlier = own(this.resources, name)?.resource;
      if (earlier) return earlier;
      const reason = 'has no base template, and was not produced by a previous Function in the pipeline';
      throw new Fault(`composed resource ${quoteText(name)} ${reason}`, at);
    }
    try {
      if (!isObject(base)) throw new GoError(cannotUnmarshal(base, 'map[string]interface {}'));
      requireKind(base);
    } catch (error) {
      const step = this.dialect === 'stock' ? '' : ': cannot unmarshal JSON data';
      throw asFault(
        error,
        [...at, 'base'],
        `cannot parse base template of composed resource ${quoteText(name)}${step}`,
      );
    }
    // It used to take a patch to name a resource.
    const { name: ownName, namespace } = identityOf(base);
    const isDropped =
      (ownName || namespace) && missesChange(this.host, changes.nameInBase, { path: [...at, 'base', 'metadata'] });
    return this.dialect === 'stock' && !isDropped ? base : withIdentity(base, { name: '', namespace: '' });
  }

  protected checkReadiness({ name, spec, at }: Template): boolean {
    const { object, wholeNumbers } = this.drafts.observedResource;
    try {
      return isReady(object, spec.readinessChecks ?? [], at, wholeNumbers);
    } catch (error) {
      this.warn(asFault(error, at, `cannot check readiness of composed resource ${quoteText(name)}`));
      return false;
    }
  }

  /** Returns whether the resource is to be desired. */
  private patchResource({ name, patches }: Template, exists: boolean): boolean {
    let abandonedDirection: string | undefined;
    for (const patch of patches) {
      if ((patch.from === 'observedResource' && !exists) || patch.direction === abandonedDirection) continue;
      try {
        this.apply(patch);
      } catch (error) {
        const fault = asFault(error, patch.at);
        const goesOn = isEarly(this.dialect)
          ? this.recoverAsEarly(fault, patch, name)
          : this.recover(fault, patch, name, exists);
        if (!goesOn) return false;
        if (groupsPatches(this.dialect)) abandonedDirection = patch.direction;
      }
    }
    return true;
  }

  /** Only a missing field is survived. If it is required, a new resource waits for it. */
  private recover(fault: Fault, patch: Patch, name: string, exists: boolean): boolean {
    const resource = `composed resource ${quoteText(name)}`;
    const which = `${quoteText(patch.type)} patch at index ${patch.index}`;
    if (!fault.notFound) throw asFault(fault, patch.at, `cannot render ${resource} ${which}`);
    if (patch.spec.policy?.fromFieldPath !== 'Required') return true;
    const policy = "'policy.fromFieldPath: Required'";
    const waits = patch.to === 'desiredResource' && !exists;
    const context = waits
      ? `not adding new ${resource} to desired state because ${which} has ${policy}`
      : `cannot render ${resource} ${which}: ignoring ${policy} because 'to' resource already exists`;
    this.warn(asFault(fault, patch.at, context));
    this.heldBack ||= waits && !missesChange(this.host, changes.unreadyWhileWaiting, { path: patch.at });
    return !waits;
  }

  /** Every fault is a warning. A resource that could not be patched is left out, even if it exists. */
  private recoverAsEarly(fault: Fault, patch: Patch, name: string): boolean {
    const patches = groupsPatches(this.dialect) ? `${patch.direction} patches` : 'patches';
    const context = `cannot render ${patches} for composed resource ${quoteText(name)}: ${earlyPatchContext(patch)}`;
    this.warn(asFault(fault, patch.at, context));
    if (patch.to !== 'desiredResource') return true;
    missesChange(this.host, changes.patchesInOrder, { path: patch.at });
    return false;
  }

  protected apply(patch: Patch): void {
    const { drafts, applier } = this;
    try {
      applier.apply(patch, drafts[patch.from], drafts[patch.to]);
    } catch (error) {
      if (patch.to === 'environment' && error instanceof Fault && error.message.includes("'Kind' is missing"))
        failsWithout(this.host, changes.emptyEnvironment, error.origin);
      throw error;
    }
  }
}

function earlyPatchContext({ type, index }: Patch): string {
  return `cannot apply the ${quoteText(type)} patch at index ${index}`;
}

function environmentPatchContext(patch: Patch, dialect: Dialect): string {
  if (!isEarly(dialect)) return `cannot apply the ${quoteText(patch.type)} environment patch at index ${patch.index}`;
  const isToComposite = groupsPatches(dialect) && patch.direction === 'FromEnvironment';
  const patches = isToComposite ? 'FromEnvironment patches to' : 'ToEnvironment patches from';
  return `cannot render ${patches} the composite resource: ${earlyPatchContext(patch)}`;
}
