/* A rough reading of a template that Go refuses, to find where the mistake begins. */

export interface Action {
  readonly line: number;
  readonly column: number;
  /** Its first word. */
  readonly keyword: string;
  readonly isClosed: boolean;
}

const OPENS_BLOCK = new Set(['if', 'range', 'with', 'define', 'block']);
const STRING_OR_COMMENT = String.raw`"(?:[^"\\\n]|\\.)*"|\x60[^\x60]*\x60|/\*[^]*?\*/`;

const literally = (text: string): string => text.replaceAll(/\W/g, String.raw`\$&`);

/** Up to and including the first that is not closed. */
export function actionsIn(text: string, left: string, right: string): Action[] {
  const marks = new RegExp(`${literally(right)}|${literally(left)}|${STRING_OR_COMMENT}`, 'g');
  const word = /-?\s*(\w*)/y;
  const actions: Action[] = [];
  let [line, lineStart] = [1, 0];
  for (let start = text.indexOf(left), seen = 0; start >= 0; start = text.indexOf(left, marks.lastIndex)) {
    for (; seen < start; seen++) if (text[seen] === '\n') [line, lineStart] = [line + 1, seen + 1];
    marks.lastIndex = word.lastIndex = start + left.length;
    let mark = marks.exec(text)?.[0];
    while (mark !== undefined && mark !== left && mark !== right) mark = marks.exec(text)?.[0];
    actions.push({
      line,
      column: start - lineStart + 1,
      keyword: word.exec(text)?.[1] ?? '',
      isClosed: mark === right,
    });
    if (mark !== right) break;
  }
  return actions;
}

/** Each `end` closes the innermost block, so the one left open is an outer one. Indentation tells which really lacks it. */
export function unclosedBlock(actions: readonly Action[]): Action | undefined {
  const open: Action[] = [];
  const robbers = new Map<Action, Action>();
  for (const action of actions) {
    if (OPENS_BLOCK.has(action.keyword)) open.push(action);
    const closed = action.keyword === 'end' ? open.pop() : undefined;
    const outer = open.at(-1);
    if (closed && outer && closed.line !== action.line && closed.column !== action.column) {
      if (outer.column === action.column && !robbers.has(outer)) robbers.set(outer, closed);
    }
  }
  let block = open.at(-1);
  while (block && robbers.has(block)) block = robbers.get(block);
  return block;
}
