import type { Revision } from '../../repository/revision.ts';
import { editedFile } from '../causes/hunks.ts';
import { textOfLine } from '../changed-lines.ts';
import type { Plan } from '../plan.ts';
import type { Covered } from './covered.ts';
import type { Point } from './points.ts';

const action = (words: string): string => String.raw`\{\{-?\s*${words}\b(?:(?!\}\}).)*\}\}\s*`;
const FAIL = action('fail');
const ONLY_FAILS = new RegExp(`^(${action('(if|else)')})?${FAIL}(${action('end')})?$|^((if .*|else):\\s*)?assert\\s`);
const ALWAYS_FAILS = new RegExp(`^${FAIL}|^assert False\\b`);
const OPENS_BLOCK = new RegExp(`^${action('if')}$|^if .*:$`);
const MESSAGE = new RegExp(`${FAIL}|(?<=^assert .*),\\s*["'].*`, 'g');

/**
 * Whether a changed point can only stop refusing XRs, or refuse them in other words. An XR that the base refuses has
 * nothing to lose, so such code need not be reached.
 */
export function onlyRelaxesRefusal(plan: Plan, side: Covered['side'], point: Point): boolean {
  if (plan.base === undefined || point.kind === 'variable' || point.kind === 'entry') return false;
  return side === 'base' ? refuses(plan.base, point) : isReworded(plan, point);
}

function refuses(base: Revision, point: Point): boolean {
  const text = textOfLine(base, point);
  if (ONLY_FAILS.test(text)) return true;
  const next = point.inString ? '' : textOfLine(base, { file: point.file, line: point.line + 1 });
  return OPENS_BLOCK.test(text) && ALWAYS_FAILS.test(next);
}

/** The line takes the place of one that refuses the same XRs. */
function isReworded(plan: Plan, point: Point): boolean {
  const text = textOfLine(plan.head, point);
  if (!ONLY_FAILS.test(text) || point.inString) return false;
  const { base = [], hunks } = editedFile(plan, point.file);
  const { edit } = hunks.find(({ head }) => head.start < point.line && point.line <= head.end) ?? {};
  if (edit === undefined || edit.base.end - edit.base.start !== edit.head.end - edit.head.start) return false;
  const bare = (line: string): string => line.trim().replaceAll(MESSAGE, '!');
  return bare(base[edit.base.start + point.line - 1 - edit.head.start] ?? '') === bare(text);
}
