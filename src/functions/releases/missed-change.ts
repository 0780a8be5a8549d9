import type { FunctionHost } from '../function.ts';
import type { Origin } from '../origin.ts';
import { type Change, lacks } from './history.ts';

/** Whether the pinned release lacks something that the run is about to use. If so, the user is told. */
export function missesChange(host: FunctionHost, change: Change | undefined, origin: Origin, isFatal = false): boolean {
  if (change === undefined || !lacks(host.pinned, change)) return false;
  host.note({ kind: 'missed-change', change, origin, isFatal });
  return true;
}

/** The same, where the run then fails. */
export function failsWithout(host: FunctionHost, change: Change | undefined, origin: Origin): boolean {
  return missesChange(host, change, origin, true);
}
