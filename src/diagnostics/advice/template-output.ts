import type { Advice } from './advice.ts';

const KEY_LINE = /^[\s-]*[^\s:]+:(?:\s|$)/;
const QUOTE = 'Pipe the value through "quote".';
const NINDENT = 'Pipe objects and lists through "toYaml | nindent N", where N is deeper than their key.';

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
  if (isKey && hasValue(previous) && KEY_LINE.test(previous) && indentOf(line) > indentOf(previous)) {
    return advice(
      'a line that is indented too far',
      'Line it up with the key above. If it belongs under that key, remove the value there.',
    );
  }
  if (/\S---\s*$/.test(line) || /^---\S/.test(line))
    return advice('a "---" on one line with other text', 'Remove the "-" from the "{{-" or "-}}" beside it.');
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
