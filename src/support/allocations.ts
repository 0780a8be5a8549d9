import { channel } from 'node:diagnostics_channel';

/** Announces that a run may be taking much memory. `render` starts to watch it only then, which spares small renders. */
export const HEAVY_WORK = 'crosscheck:heavy-work';

/** A generous guess at one map, list or other small value. */
export const VALUE_BYTES = 100;
const HEAVY_BYTES = 32_000_000;

const heavyWork = channel(HEAVY_WORK);
let noted = 0;

/** Call wherever users' code can make data grow. A rough size is enough, and `Infinity` stands for an unknown one. */
export function noteAllocation(bytes: number): void {
  noted += bytes;
  if (noted < HEAVY_BYTES) return;
  noted = 0;
  heavyWork.publish(undefined);
}
