import type { CheckReport } from '../check/report.ts';
import { allFindings } from './check-sections.ts';
import { jsonText } from './runner-commands.ts';

/** Each case keeps its own diagnostics, and `findings` has each mistake once. */
export function checkJson(report: CheckReport): string {
  const findings = allFindings(report).map(({ diagnostic: { excerpt: _, ...diagnostic }, cases }) => ({
    ...diagnostic,
    cases,
  }));
  return jsonText({ ...report, ...(findings.length > 0 && { findings }) });
}
