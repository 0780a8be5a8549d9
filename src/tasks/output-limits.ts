import { TaskError } from '../sandbox/errors.ts';
import { InputError } from '../support/errors.ts';

// The parent process holds what a child gives it, and has no limit of its own.
const MAX_OUTPUT_MEGABYTES = 64;
const MAX_REPORT_MEGABYTES = 256;

/** For the JSON text of one render or one case. */
export function limitOutput(characters: number): void {
  if (characters <= MAX_OUTPUT_MEGABYTES * 2 ** 20) return;
  throw new TaskError('output-limit', `The output is over the limit of ${MAX_OUTPUT_MEGABYTES} MB.`);
}

export function withinOutputLimit<Output>(output: Output): Output {
  limitOutput(JSON.stringify(output).length);
  return output;
}

/** For the JSON text of all cases of a check. */
export function limitReport(characters: number): void {
  if (characters <= MAX_REPORT_MEGABYTES * 2 ** 20) return;
  const message = `the report is over the limit of ${MAX_REPORT_MEGABYTES} MB. Check fewer XRs at once.`;
  throw new InputError('output-limit', message);
}
