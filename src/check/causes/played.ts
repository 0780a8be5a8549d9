import type { Settlement } from '../../engine/settle/settle.ts';
import type { ChangeScope } from '../case/changes/scope.ts';
import type { Side } from '../case/run/side.ts';

/** How a case's changes came about, in the surroundings that it ended up with. */
export interface Played {
  readonly head: Side;
  readonly base: Side;
  readonly before: Settlement | undefined;
  readonly scope: ChangeScope;
}

/** The key of that on an outcome. As a symbol, it stays in this process. */
export const PLAYED = Symbol('played');
