import type { Refusal } from '../../apiserver/refusal.ts';
import { displayName } from '../../manifests/kubernetes.ts';
import { locate, type Manifest } from '../../manifests/manifest.ts';
import { InputError } from '../../support/errors.ts';

/** The API server does not admit an XR. */
export class RefusedXrError extends InputError {
  /** The first that is at fault, as Kubernetes names it. */
  readonly field: string;

  constructor(xr: Manifest, { message, errors: [first] }: Refusal) {
    super('invalid-xr', `a cluster refuses ${displayName(xr.object)}: ${message}`, locate(xr, first?.path));
    this.field = first?.field ?? '';
  }
}
