import { RUN } from '../../engine/pipeline/trace.ts';
import { compositesIn } from '../../engine/settle/live.ts';
import type { Settlement } from '../../engine/settle/settle.ts';
import { AbsenceProbe, distinctReads } from '../absent.ts';
import { inspectionOf } from '../inspect.ts';
import { asMocked } from './advice.ts';
import type { MadeUp } from './made-up.ts';
import { mockedPaths } from './mocked-paths.ts';

/** The text passes for a name, a label and base64 alike, and the number for a port or a count. */
const STAND_INS = ['example1', 443];

/** For each output that a step read in vain, and that a real provider may report, some values to try. */
export function absentOutputs(settlement: Settlement): MadeUp[][] {
  return compositesIn(settlement.live).flatMap((live) => {
    const isMocked = mockedPaths(live, settlement);
    const reads = live.lastPass.reconciliation.trace.flatMap(({ [RUN]: run }) => {
      const probe = AbsenceProbe.of(run, isMocked);
      const absent = distinctReads(inspectionOf(run)?.absent ?? []).filter(({ path }) => isMocked(path));
      return absent.flatMap((read) => probe?.wholePaths(read) ?? []);
    });
    return distinctReads(reads).map(({ path }) => STAND_INS.map((value) => asMocked({ path, value }, live)));
  });
}
