import type { JsonObject } from '../../manifests/json.ts';
import type { Adoption } from '../change.ts';

/** A resource that a change creates. Plain data, so that it can be compared with those of other cases. */
export interface Newcomer {
  readonly key: string;
  /** As the API server holds it. */
  readonly object: JsonObject;
  /** Digests of its `realNameOf` and its `metadata.name`, which masking may hide in the object. */
  readonly realName: string | undefined;
  readonly objectName: string;
  /** The fields that `protect` and `ignore` name for it. */
  readonly guarded: readonly string[];
  readonly ignored: readonly string[];
}

/** One that it deletes or abandons. */
export interface Former extends Newcomer {
  /** What the Composition wrote, without what the provider and the CRD added. */
  readonly written: JsonObject;
  /** The `status.atProvider` of its observed manifest. */
  readonly reported?: JsonObject | undefined;
  /** The key of the abandoned XR that it is left in. It then has no change of its own. */
  readonly leftIn?: string | undefined;
  /** An object that is `repointed` stays, and manages another real resource. */
  readonly end: 'deleted' | 'left-running' | 'repointed';
}

export interface Parties {
  readonly formers: readonly Former[];
  readonly newcomers: readonly Newcomer[];
}

export interface Pair {
  readonly former: Former;
  readonly newcomer: Newcomer;
  readonly adoption: Adoption;
  /** Follows "if" where the adoption is `possible`, and "because" where there is `none`. */
  readonly why?: string;
}

export type Finding = Pick<Pair, 'adoption' | 'why'>;
