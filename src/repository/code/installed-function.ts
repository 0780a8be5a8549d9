import type { Manifest } from '../../manifests/manifest.ts';
import type { EmbeddedFunction } from './projects.ts';

/** A Function as a cluster would run it. */
export interface InstalledFunction {
  readonly file: string;
  readonly fn: Manifest;
  readonly runtimeConfig?: Manifest | undefined;
  readonly configMaps: readonly Manifest[];
  readonly embedded?: EmbeddedFunction;
}
