import type { Path, Position } from '../support/location.ts';

/** A place in a step's input, or in a file that the input names. `position` counts within that string or file. */
export type Origin =
  { readonly path: Path; readonly position?: Position } | { readonly file: string; readonly position?: Position };
