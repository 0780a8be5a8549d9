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

/** The Function, and then its runtime config and the ConfigMaps that it mounts. */
export function manifestsOf(installed: InstalledFunction | undefined): Manifest[] {
  return installed ? [installed.fn, installed.runtimeConfig ?? [], installed.configMaps].flat() : [];
}
