import type { Manifest } from '../../manifests/manifest.ts';

/** A file of the `models` package. */
export interface Model {
  readonly file: string;
  readonly text: string;
  /** The XRD or CRD that it is made from. */
  readonly definition?: Manifest;
  /** Set if it stands in for the model of a kind whose CRD is not at hand. */
  readonly open?: OpenKind;
}

/** Plain data. */
export interface OpenKind {
  readonly apiVersion: string;
  readonly kind: string;
  /** Whether only the import path tells its group, which has lost the difference between a dot and a hyphen. */
  readonly isGuessed: boolean;
}

/** The files of an imported package that define the names in use, or why they cannot be had. */
export type Provision = readonly Model[] | { readonly reason: string };
