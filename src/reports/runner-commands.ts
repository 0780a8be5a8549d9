import { hash } from 'node:crypto';
import { isList, isObject, type Json } from '../manifests/json.ts';
import { escapeCode } from './check-lines.ts';

/*
 * CI runners obey commands in what a job prints. GitHub's and Gitea's take a line that starts with `::name`, after any
 * spaces. GitHub's also takes `##[` anywhere in a line, as that of Azure Pipelines takes `##vso[`.
 * Each function here writes one character of such a marker in another way, as its format escapes it.
 */

const LINE_MARKER = /^[^\S\r\n]*::[a-z]/gim;
const INLINE_MARKER = /\[(?<=##[a-z]{0,20}\[)/gi;
/** YAML folds long text, so any space may become the start of a line. */
const MARKER_IN_VALUE = /(?:^|\s)::[a-z]|##[a-z]{0,20}\[/i;

function defused(text: string, spell: (character: string) => string): string {
  return text.replaceAll(LINE_MARKER, (start) => start.replace(':', spell)).replaceAll(INLINE_MARKER, spell);
}

/** For plain text and Markdown. */
export function inertText(text: string): string {
  return defused(text, (character) => `\\${character}`);
}

export function inertXml(xml: string): string {
  return defused(xml, (character) => `&#${character.charCodeAt(0)};`);
}

export function inertJson(json: string): string {
  return json.replaceAll(INLINE_MARKER, '\\u005b');
}

export function jsonText(value: unknown): string {
  return `${inertJson(JSON.stringify(value, null, 2))}\n`;
}

/** Only double quotes have escapes, so a string that a runner would obey is written in those, on one line. */
export function inertYaml(value: Json, write: (value: Json) => string): string {
  const plain = write(value);
  if (inertText(plain) === plain) return plain;
  const mark = `quoted${hash('sha256', plain)}x`;
  const quoted: string[] = [];
  const marked = (text: string): string => (MARKER_IN_VALUE.test(text) ? mark + (quoted.push(text) - 1) : text);
  const withMarks = (held: Json): Json => {
    if (isList(held)) return held.map(withMarks);
    if (!isObject(held)) return typeof held === 'string' ? marked(held) : held;
    return Object.fromEntries(Object.entries(held).map(([key, member]) => [marked(key), withMarks(member)]));
  };
  return write(withMarks(value)).replaceAll(new RegExp(`${mark}(\\d+)`, 'g'), (_, index: string) =>
    // YAML takes fewer characters as they are than JSON does.
    inertJson(JSON.stringify(quoted[Number(index)])).replaceAll(/[\x7f-\x9f\u2028\u2029\ufeff-\uffff]/g, escapeCode),
  );
}
