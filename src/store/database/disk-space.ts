import { statfsSync } from 'node:fs';

export interface Disk {
  /** As far as this process can tell. */
  readonly freeMegabytes: () => number;
}

// Work stops well before the disk is full, because a database that cannot write its log cannot even be read.
/** Room for the largest upload, on top of what jobs need. */
const MEGABYTES_TO_ACCEPT = 128;
/** Room for a few files of the log, and a checkpoint. */
const MEGABYTES_TO_RUN = 64;

export const DISK_FULL = "The database's disk is full. Nothing stored is lost, and work goes on when there is room.";

export function diskOf(folder: string): Disk {
  return {
    freeMegabytes() {
      const { bavail, bsize, blocks } = statfsSync(folder);
      // Some network file systems give no figures.
      return blocks === 0 ? Infinity : (bavail * bsize) / 2 ** 20;
    },
  };
}

export const hasRoomToAccept = (disk: Disk): boolean => disk.freeMegabytes() >= MEGABYTES_TO_ACCEPT;
export const hasRoomToRun = (disk: Disk): boolean => disk.freeMegabytes() >= MEGABYTES_TO_RUN;

/** Prisma has no code of its own for Postgres' `disk_full`. */
export function isDiskFull(error: unknown): boolean {
  return error instanceof Error && error.message.includes('Code: `53100`');
}
