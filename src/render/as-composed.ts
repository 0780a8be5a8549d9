import { composedTypeOf } from '../engine/composition.ts';
import type { GivenXr } from '../engine/given-xr.ts';
import { inReconciledVersion, reconciledVersionOf } from '../engine/xr-versions.ts';
import { kindOf } from '../manifests/kubernetes.ts';
import { locate, type Manifest } from '../manifests/manifest.ts';
import { InputError, UnsupportedError } from '../support/errors.ts';

/**
 * An XR in the version that a cluster reconciles it in, if a Composition is for that version. Otherwise it stays as it
 * is written, because `crossplane render` also renders versions that a cluster does not.
 */
export function asComposed(given: GivenXr, compositions: readonly Manifest[]): GivenXr {
  const { composite, definition } = given;
  const version = reconciledVersionOf(composite, definition);
  const isComposed = compositions
    .map(({ object }) => composedTypeOf(object))
    .some(({ apiVersion, kind }) => apiVersion === version && kind === kindOf(composite));
  try {
    return isComposed ? { ...given, composite: inReconciledVersion(composite, definition) } : given;
  } catch (error) {
    if (!(error instanceof UnsupportedError)) throw error;
    throw new InputError('unsupported', error.message, locate(given.manifest, ['apiVersion']));
  }
}
