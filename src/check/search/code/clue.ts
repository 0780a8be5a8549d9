import type { Test } from '../../../languages/coverage.ts';
import type { Json } from '../../../manifests/json.ts';

/** The code had `value` and looked for `wanted`, so an XR that gives it that may take it another way. */
export interface Clue {
  readonly test: Test;
  readonly value: Json;
  readonly wanted: Json;
  /** The text of the line that asked. */
  readonly line: string;
  /** Whether the change edits that line or what it would find, or only one side asks. */
  readonly isNearChange: boolean;
}

/** Shorter texts turn up in others by chance. */
export const SHORTEST_PART = 3;
