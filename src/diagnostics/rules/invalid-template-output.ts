import type { Failure, StepRun } from '../../engine/pipeline/trace.ts';
import { excerptOf } from '../../support/excerpt.ts';
import { indented } from '../../support/text.ts';
import { advised } from '../advice/advice.ts';
import { shortDig } from '../advice/short-dig.ts';
import { whyNotYaml } from '../advice/template-output.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { asideOf } from '../inspect.ts';

/** A template runs, but what it writes is not YAML. */
export function invalidTemplateOutput({ message, location }: Failure, run: StepRun): Diagnostic | undefined {
  const output = asideOf(run, 'invalid-output');
  if (output === undefined) return undefined;
  const { text, position } = output;
  const excerpt = mayShowSecret(text, position.line) ? undefined : excerptOf(text, position);
  const printsMap = text.split('\n')[position.line - 1]?.includes('map[');
  const advice = (printsMap ? shortDig(run) : undefined) ?? whyNotYaml(text, position.line, message);
  const fix = excerpt === undefined ? advice.fix : `${advice.fix} The template wrote:\n${indented(excerpt, 2)}`;
  return advised({ code: 'invalid-template-output', severity: 'error', message, fix, ...location }, advice);
}

/** Masking cannot tell that an excerpt comes from a Secret, so an excerpt that might is not shown at all. */
function mayShowSecret(text: string, line: number): boolean {
  const lines = text.split('\n');
  const start = lines.slice(0, Math.max(line - 3, 0)).findLastIndex((row) => row.startsWith('---'));
  const end = lines.findIndex((row, index) => index > line + 1 && row.startsWith('---'));
  const documents = lines.slice(Math.max(start, 0), end < 0 ? undefined : end).join('\n');
  return /\bSecret\b|ConnectionDetails|stringData/.test(documents);
}
