import type { Manifest } from '../../manifests/manifest.ts';
import type { Bundle } from '../../support/bundle.ts';
import type { EmbeddedFunction } from './projects.ts';

/** A Function as a cluster would run it. */
export interface InstalledFunction {
  readonly file: string;
  readonly fn: Manifest;
  readonly runtimeConfig?: Manifest | undefined;
  readonly configMaps: readonly Manifest[];
  readonly embedded?: EmbeddedFunction;
  readonly shipped?: ShippedCode | undefined;
  /** Why its image, which might have such code, cannot be had. */
  readonly whyNoCode?: string;
}

/** The KCL or templates that another project has built into the image of one of its functions. */
export interface ShippedCode {
  /** By their paths in the image. */
  readonly files: Bundle;
  readonly builtin: string;
}

/** The Function, and then its runtime config and the ConfigMaps that it mounts. */
export function manifestsOf(installed: InstalledFunction | undefined): Manifest[] {
  return installed ? [installed.fn, installed.runtimeConfig ?? [], installed.configMaps].flat() : [];
}
