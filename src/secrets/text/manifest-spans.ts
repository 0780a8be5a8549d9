import { SECRET_KINDS } from '../fields.ts';
import type { SecretSpan } from './span.ts';

/*
 * Finds the values of Secrets in text that need not parse: broken YAML, JSON, a Go template or KCL.
 * It goes by keys and indentation alone, and where it is in doubt it takes too much.
 */

interface Line {
  readonly start: number;
  readonly text: string;
  /** The column of the first character that is not a space or a list's dash. */
  readonly indent: number;
  /** The column of the first character that is not a space. */
  readonly margin: number;
}

type Reading = 'text' | 'expression' | 'either';

const SECRET_KIND = new RegExp(
  `\\bkind["']?[ \\t]*[:=]?[ \\t]*["']?(?:${SECRET_KINDS.join('|')})\\b|^[ \\t]*stringData[ \\t]*:`,
  'm',
);
const DATA_KEY = /(?<![\w./-])(?:data|stringData)["']?[ \t]*(?:[:=]|(?=\r?$))/gm;
const KIND_LINE = /^[\s-]*["']?kind["']?[ \t]*[:=][ \t]*["']?(\w+)/;
const SECRET_FIELD_LINE = /^\s*["']?(?:apiVersion|kind|metadata|type|immutable|data|stringData)["']?[ \t]*:/;
const DOCUMENT_START = /^[ \t]*---(?:\s|$)/;
/** Says nothing about the structure around it. */
const LOOSE_LINE = /^\s*(?:#|\{\{.*\}\}\s*$|$)/;
const ENTRY_KEY = /^\s*(?:"[^"]*"|'[^']*'|\{\{(?:(?!\{\{).)*?\}\}|[\w.-]+)[ \t]*:(?:[ \t]+|$)/;
const BLOCK_HEADER = /^(?:[&!]\S*\s*)*(?:[|>][\d+-]*)?$/;
const FLOW_START = /(?:\s|[&!]\S+\s)*\{(?!\{)/y;
const QUOTED = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\n]|'')*'`;
const FLOW_TOKEN = new RegExp(
  String.raw`(?<key>(?:${QUOTED})[ \t]*[:=]|[\w.-]+(?::\s|[ \t]+=))|(?<scalar>${QUOTED}|\{\{(?:(?!\{\{).)*?\}\}|[^\s{},][^\n{},]*)|[{}]`,
  'g',
);
const TEMPLATE_ACTION = /\{\{(?:(?!\{\{).)*?\}\}/g;
const STRING_LITERAL = /"(?:[^"\\]|\\.)+"|`[^`]+`/g;
const KEY = String.raw`"[^"\\]*"`;
/** The strings by which code looks a value up. They name a resource or a field, and are not the value. */
const LOOK_UPS = [
  String.raw`(?<=[\w)\]?])\[${KEY}\]`,
  String.raw`(?<=[\w)\]?])\.get\(${KEY}`,
  String.raw`\b(?:index|get|hasKey|getComposedResource|getCredentialData) +[$.][\w.]*(?: +${KEY})+`,
  // The last string may be the default.
  String.raw`\bdig(?: +${KEY}(?= +"))+`,
];
const LOOK_UP_OR_LITERAL = new RegExp(`${LOOK_UPS.join('|')}|(?<literal>${STRING_LITERAL.source})`, 'g');

export function mentionsSecretKind(text: string): boolean {
  return SECRET_KIND.test(text);
}

export function manifestSpans(text: string): SecretSpan[] {
  if (!mentionsSecretKind(text)) return [];
  const lines = splitLines(text);
  const inSecretDocument = markSecretDocuments(lines);
  const spans: SecretSpan[] = [];
  for (const [index, line] of lines.entries()) {
    if (!inSecretDocument[index]) continue;
    for (const key of line.text.matchAll(DATA_KEY)) {
      const valueStart = line.start + key.index + key[0].length;
      if (valueStart < (spans.at(-1)?.end ?? 0)) continue;
      const startsLine = key.index - line.indent <= 1;
      if (startsLine && !key[0].startsWith('stringData') && belongsToOtherKind(lines, index)) continue;
      FLOW_START.lastIndex = valueStart;
      if (FLOW_START.test(text)) addFlowValues(spans, text, FLOW_START.lastIndex);
      else if (startsLine || /^[\s#-]*$/.test(line.text.slice(0, key.index))) {
        addValue(spans, line.text.slice(valueStart - line.start), valueStart);
        addBlockValues(spans, lines, index + 1, startsLine ? line.indent : key.index);
      }
    }
  }
  return spans;
}

function splitLines(text: string): Line[] {
  let start = 0;
  return text.split(/\n|\r(?!\n)/).map((raw) => {
    const line = {
      start,
      text: raw.trimEnd(),
      indent: /^\s*(?:- +)*/.exec(raw)?.[0].length ?? 0,
      margin: raw.search(/\S/),
    };
    start += raw.length + 1;
    return line;
  });
}

/** For each line, whether the document that it is in mentions a Secret. */
function markSecretDocuments(lines: readonly Line[]): boolean[] {
  const marks = lines.map(() => false);
  let first = 0;
  let isSecret = false;
  for (const [index, { text }] of lines.entries()) {
    if (DOCUMENT_START.test(text)) [first, isSecret] = [index, false];
    isSecret ||= SECRET_KIND.test(text);
    if (isSecret) {
      marks.fill(true, first, index + 1);
      first = index;
    }
  }
  return marks;
}

/** Whether a key has a sibling such as `kind: ConfigMap`. */
function belongsToOtherKind(lines: readonly Line[], at: number): boolean {
  const column = lines[at]?.indent ?? 0;
  const kinds: string[] = [];
  for (const step of [-1, 1]) {
    for (let index = step < 0 ? at : at + 1; ; index += step) {
      const line = lines[index];
      if (!line || DOCUMENT_START.test(line.text)) break;
      if (LOOSE_LINE.test(line.text)) continue;
      const startsItem = line.margin < column;
      if (line.indent < column || (startsItem && step > 0)) break;
      const kind = line.indent === column ? KIND_LINE.exec(line.text)?.[1] : undefined;
      if (kind !== undefined) kinds.push(kind);
      if (startsItem) break;
    }
  }
  return kinds.length > 0 && !kinds.some((kind) => SECRET_KINDS.includes(kind));
}

/** The entries under a key. One that lost its indentation still counts, unless it is a field of a Secret. */
function addBlockValues(spans: SecretSpan[], lines: readonly Line[], first: number, column: number): void {
  let entryMargin = Infinity;
  for (let index = first; ; index++) {
    const line = lines[index];
    if (!line) return;
    const { text, margin, start } = line;
    if (!LOOSE_LINE.test(text)) {
      if (margin <= column && (DOCUMENT_START.test(text) || SECRET_FIELD_LINE.test(text))) return;
      if (margin < column) return;
      if (margin > column) entryMargin = Math.min(entryMargin, margin);
    }
    const keyLength = margin <= entryMargin ? (ENTRY_KEY.exec(text)?.[0].length ?? 0) : 0;
    const value = text.slice(keyLength);
    const count = spans.length;
    if (keyLength === 0 || !BLOCK_HEADER.test(value)) addValue(spans, value, start + keyLength);
    nameSpans(spans, count, text.slice(0, keyLength));
  }
}

/** The values of a mapping in braces, from just inside it. One that is never closed runs to the end of its document. */
function addFlowValues(spans: SecretSpan[], text: string, start: number): void {
  let depth = 1;
  let lastKey = '';
  FLOW_TOKEN.lastIndex = start;
  for (let token = FLOW_TOKEN.exec(text); token && depth > 0; token = FLOW_TOKEN.exec(text)) {
    const { key, scalar } = token.groups ?? {};
    if (scalar !== undefined && DOCUMENT_START.test(scalar)) return;
    const count = spans.length;
    if (scalar !== undefined) addValue(spans, scalar, token.index, readingOf(scalar, lastKey));
    else if (key === undefined) depth += token[0] === '{' ? 1 : -1;
    nameSpans(spans, count, lastKey);
    lastKey = key ?? '';
  }
}

/** Gives the spans from `first` on the name in a key as it is written. */
function nameSpans(spans: SecretSpan[], first: number, key: string): void {
  const name = /[\w.-]+/.exec(key)?.[0];
  for (const span of spans.splice(first)) spans.push({ ...span, name });
}

/** Without quotes, a value is KCL after `=`. After a quoted key it is KCL or broken JSON. */
function readingOf(scalar: string, key: string): Reading {
  if (/^["']/.test(scalar)) return 'text';
  if (key.endsWith('=')) return 'expression';
  return /^["']/.test(key) ? 'either' : 'text';
}

/** A value without its quotes. Expressions and a template's actions stay readable, except for strings that are not keys. */
function addValue(spans: SecretSpan[], value: string, offset: number, reading: Reading = 'text'): void {
  const isCode = reading !== 'text' || value.includes('{{') || /^\s*#/.test(value);
  const addText = (from: number, to: number): void => {
    const text = value.slice(from, to);
    const start = text.search(/[^\s"']/);
    if (start < 0) return;
    let end = text.length;
    while (/[\s"']/.test(text.charAt(end - 1))) end--;
    spans.push({ start: offset + from + start, end: offset + from + end, isCode });
  };
  let position = 0;
  for (const action of value.matchAll(reading === 'expression' ? /.+/g : TEMPLATE_ACTION)) {
    addText(position, action.index);
    for (const literal of action[0].matchAll(LOOK_UP_OR_LITERAL)) {
      if (literal.groups?.literal === undefined) continue;
      addText(action.index + literal.index + 1, action.index + literal.index + literal[0].length - 1);
    }
    position = action.index + action[0].length;
  }
  addText(position, value.length);
}
