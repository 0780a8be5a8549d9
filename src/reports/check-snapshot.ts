import type { CheckReport } from '../check/report.ts';
import { counted } from '../support/text.ts';

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

export function snapshotNote({ snapshot }: Pick<CheckReport, 'snapshot'>): string | undefined {
  if (snapshot === undefined) return undefined;
  const [unit, seconds] = UNITS.find(([, length]) => snapshot.ageSeconds >= 2 * length) ?? ['second', 1];
  return `Live XRs are from a snapshot that was ${counted(Math.floor(snapshot.ageSeconds / seconds), unit)} old.`;
}
