import { isObject, type JsonObject, valueAt } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import { attempt, Fault } from '../fault.ts';
import type { Keyed, Resource } from '../protocol.ts';
import { type Draft, draftOf } from './draft.ts';
import { type PatchSpec, patchTypeOf, type SecretRefSpec } from './input.ts';
import { type Identity, identityOf, withIdentity } from './metadata.ts';
import { compilePatch, isOptional } from './patch.ts';

const refAt = ['writeConnectionSecretToRef'];

/** Crossplane writes no connection secret for a v2 XR, which has `spec.crossplane`, so the function composes one. */
export function needsComposedSecret(composite: JsonObject): boolean {
  return valueAt(composite, 'spec', 'crossplane') !== undefined;
}

export function composeSecret(composite: JsonObject, data: Keyed<string>, ref: SecretRefSpec | undefined): Resource {
  const context = 'cannot compose connection secret: cannot generate connection secret reference';
  const identity = attempt(refAt, context, () => secretIdentity(composite, ref));
  const secret = { apiVersion: 'v1', kind: 'Secret', type: 'connection.crossplane.io/v1alpha1', data };
  return { resource: withIdentity(secret, identity), ready: 'READY_TRUE' };
}

export function secretIdentity(composite: JsonObject, ref: SecretRefSpec = {}): Identity {
  const unpatched = identityInComposite(composite) ?? identityInInput(ref) ?? defaultIdentity(composite);
  const patched = draftOf({ apiVersion: 'v1', kind: 'SecretReference', ...unpatched });
  for (const [index, patch] of ref.patches?.entries() ?? []) {
    const at = [...refAt, 'patches', index];
    attempt(at, 'cannot apply connection secret patches', () => apply(patch, index, at, composite, patched));
  }
  const { name, namespace } = patched.object;
  return {
    name: typeof name === 'string' ? name : unpatched.name,
    namespace: typeof namespace === 'string' ? namespace : unpatched.namespace,
  };
}

function identityInComposite(composite: JsonObject): Identity | undefined {
  const ref = valueAt(composite, 'spec', 'writeConnectionSecretToRef');
  if (ref !== null && !isObject(ref)) return undefined;
  const name = ref?.name ?? '';
  const namespace = ref?.namespace ?? '';
  return typeof name === 'string' && typeof namespace === 'string' ? { name, namespace } : undefined;
}

function identityInInput({ name = '', namespace = '' }: SecretRefSpec): Identity | undefined {
  return name || namespace ? { name, namespace } : undefined;
}

function defaultIdentity(composite: JsonObject): Identity {
  const { name, namespace } = identityOf(composite);
  return { name: `${name}-connection`, namespace };
}

/** Unlike other patches, an optional field patch here ignores every error, and a combine patch is never optional. */
function apply(patch: PatchSpec, index: number, at: Path, composite: JsonObject, ref: Draft): void {
  const type = patchTypeOf(patch);
  const isCombine = type === 'CombineFromComposite';
  if (!isCombine && type !== 'FromCompositeFieldPath') {
    throw new Fault(`unsupported patch type ${type} at index ${index}`, [...at, 'type']);
  }
  const applyPatch = compilePatch({ ...patch, policy: { ...patch.policy, fromFieldPath: 'Required' } }, at, 'stock');
  try {
    const context = `cannot apply patch type ${type} at index ${index}`;
    attempt(at, context, () => applyPatch(draftOf(composite), ref));
  } catch (error) {
    if (!(error instanceof Fault) || isCombine || !isOptional(patch)) throw error;
  }
}
