import type { Step } from '../../engine/composition.ts';
import { locateOrigin } from '../../engine/pipeline/pipeline.ts';
import type { Origin } from '../../functions/origin.ts';
import { fieldAt } from '../../functions/paths.ts';
import type { Location } from '../../support/location.ts';
import { remembered } from '../../support/remembered.ts';

/** Where a line of code is in a file. */
export interface Place extends Location {
  readonly lastLine: number;
  /** Only in a quoted or folded string, whose lines are not the file's: which of its own this is, and the text. */
  readonly inString?: { readonly line: number; readonly text: string } | undefined;
}

const places = new WeakMap<Step, Map<string, Place>>();
const wrapped = new WeakMap<Step, Map<string, readonly string[]>>();

export function placeOf(step: Step, origin: Origin): Place {
  const key = `${origin.position?.line} ${'file' in origin ? origin.file : JSON.stringify(origin.path)}`;
  const known = remembered(places, step, () => new Map<string, Place>());
  return remembered(known, key, () => {
    const { file, line } = locateOrigin(step, origin);
    const own = origin.position?.line ?? 0;
    const text = wrappedLinesOf(step, origin)[own - 1];
    if (text === undefined) return { file, line, lastLine: line };
    const last = locateOrigin(step, { ...origin, position: { line: own, column: Math.max(text.length, 1) } });
    return { file, line, lastLine: last.line, inString: { line: own, text: text.trim() } };
  });
}

/** None if the string stands in the file line for line. */
function wrappedLinesOf(step: Step, origin: Origin): readonly string[] {
  if ('file' in origin || origin.position === undefined) return [];
  const known = remembered(wrapped, step, () => new Map<string, readonly string[]>());
  return remembered(known, JSON.stringify(origin.path), () => {
    const code = fieldAt(step.input, origin.path);
    const lines = typeof code === 'string' ? code.trimEnd().split('\n') : [];
    const lineAt = (line: number, column = 1): number =>
      locateOrigin(step, { ...origin, position: { line, column } }).line;
    const first = lineAt(1);
    return lines.every((text, index) => text === '' || lineAt(index + 1, text.length) === first + index) ? [] : lines;
  });
}
