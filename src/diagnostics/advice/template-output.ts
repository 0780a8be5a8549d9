import type { Advice } from './advice.ts';

const KEY_LINE = /^[\s-]*[^\s:]+:(?:\s|$)/;
const QUOTE = 'Pipe the value through "quote".';
const NINDENT = 'Pipe objects and lists through "toYaml | nindent N", where N is deeper than their key.';

export const PRINTED_RESULT =
  'If "set" or "merge" prints it, assign the result, as in {{- $_ := set OBJECT KEY VALUE }}.';

const indentOf = (line: string): number => /^ *(?:- +)*/.exec(line)?.[0].length ?? 0;
const hasValue = (line: string): boolean => /:\s+[^\s#|>&]/.test(line);

/** Why a template's output is not YAML at a line. It quotes none of it, since that may be secret. */
export function whyNotYaml(text: string, lineNumber: number, complaint: string): Advice {
  const above = text.split('\n', lineNumber);
  const line = above.pop() ?? '';
  const content = above.filter((row) => /^\s*[^\s#]/.test(row));
  const previous = content.at(-1) ?? '';
  const isKey = KEY_LINE.test(line);
  const value = line.replace(KEY_LINE, '').trim();
  const advice = (what: string, fix: string): Advice => ({ cause: `The template writes ${what}.`, fix });

  if (/^ *\t/.test(line)) return advice('a line that is indented with a tab', 'Indent with spaces.');
  if ([previous, line].some((row) => /^\s*map\[/.test(row)))
    return advice("an object in Go's own notation, on a line of its own", `${PRINTED_RESULT} ${NINDENT}`);
  if (/^[-\s]*(?:"(?:[^"\\]|\\.)*"|'[^']*')[^\s:#']/.test(value) && !/^["'].*["']\s*\S+:(\s|$)/.test(value)) {
    return advice(
      'more text after a closing quote',
      'Quote the value once, as a whole: "quote" adds quotes of its own. Join pieces with "printf" before it.',
    );
  }
  if (/%!\w?\(/.test(line))
    return advice('the complaint of "printf" about its format', 'Give each value one verb. "%v" fits any type.');
  if (/:\s+[|>][+-]?\s*$/.test(content.findLast((row) => /^[\s-]*[\w./-]+:(?:\s|$)/.test(row)) ?? '')) {
    return advice(
      'a line of a text block that is not indented under its key',
      'Pipe text of several lines through "nindent N", where N is deeper than the key with the "|".',
    );
  }
  if (isKey && hasValue(previous) && KEY_LINE.test(previous) && indentOf(line) > indentOf(previous)) {
    return advice(
      'a line that is indented too far',
      'Line it up with the key above. If it belongs under that key, remove the value there.',
    );
  }
  if (/\S---\s*$/.test(line) || /^---\S/.test(line))
    return advice('a "---" on one line with other text', 'Remove the "-" from the "{{-" or "-}}" beside it.');
  if (isKey && value.startsWith('- ')) return advice('a list on the line of its key', NINDENT);
  if (isKey && /^map\[|^\[map\[/.test(value)) return advice("an object in Go's own notation", NINDENT);
  if (isKey && /^[^"'[{].*:(\s|$)|^["'].*["']\s*\S+:(\s|$)/.test(value)) {
    return advice(
      'two keys on one line, or a value with ": " in it',
      `If it is text, pipe it through "quote". ${NINDENT} A "{{-" or "-}}" joins the lines around it.`,
    );
  }
  if (/^[-\s]*[*&!%@`]/.test(value)) return advice('a value that starts with a character which YAML reserves', QUOTE);
  if (/end of stream|quoted scalar|document indicator/.test(complaint))
    return advice('a quote that is not closed', 'Close it, or leave the quoting to "quote".');
  if (
    /could not find expected ':'/.test(complaint) ||
    (isKey && /^\s*[\w./-]+(:\S.*)?$/.test(previous) && previous !== '---' && !KEY_LINE.test(previous))
  ) {
    return advice(
      'a line that is neither a key nor a list item',
      'Give the key here or just above a colon and a space. Pipe text of several lines through "quote" or "nindent N".',
    );
  }
  if (/did not find expected (key|'-')|block sequence entries/.test(complaint)) {
    return advice(
      'a line that does not line up with those before it',
      `Indent it like the other keys or items of its block. ${NINDENT}`,
    );
  }
  return advice('text that is not YAML', `Pipe text through "quote". ${NINDENT} Check what "{{-" and "-}}" join.`);
}
