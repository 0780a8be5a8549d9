import type { Config } from '../../../config/schema.ts';
import type { Masker } from '../../../secrets/masker.ts';

export interface ChangeScope {
  /** See `CasePair`. */
  readonly caseNames: readonly string[];
  readonly rules: Config;
  readonly masker: () => Masker;
}
