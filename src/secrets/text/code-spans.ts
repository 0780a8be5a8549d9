import { secrecyOf } from '../names.ts';
import { isSecretValue } from '../values.ts';
import type { Span } from './span.ts';

/* Finds where KCL, a template or XML gives a secret name its value in ways that YAML does not. */

const SCHEMA_HEADER = /^([ \t]*)(?:schema|protocol|mixin) +\w+[^\r\n]{0,200}:[ \t]*\r?$/gm;
const NEXT_LINE = /\n([ \t]*)([^\n]*)/y;
const ATTRIBUTE =
  /^["']?(?<name>[\w$-]+)["']?\??[ \t]*:[ \t]*(?<type>[A-Za-z_[{][^="'\r\n]*)(?:= *(["'])(?<value>[^"'\r\n]+)\3)?/d;
/** Sprig's `dict` and `set`, up to the end of their arguments. */
const PAIRS = /\b(?:dict|set +[$.][\w.]*)((?:\s+(?:"[^"\n]{0,1000}"|\([^()]{0,200}\)|[$.\w]+))+)/dg;
const ARGUMENT = /"([^"\n]*)"|\([^()]*\)|[$.\w]+/g;
/** An element of XML that holds only text. */
const ELEMENT = /<([\w.:-]{1,100})>([^<>\n]+)<\/\1>/dg;

/** In a KCL schema, `password: Password` declares a type, and only a default is a value. */
export function schemaSpans(text: string): { types: Span[]; defaults: Span[] } {
  const [types, defaults]: [Span[], Span[]] = [[], []];
  SCHEMA_HEADER.lastIndex = 0;
  for (let header = SCHEMA_HEADER.exec(text); header; header = SCHEMA_HEADER.exec(text)) {
    let column: number | undefined;
    NEXT_LINE.lastIndex = SCHEMA_HEADER.lastIndex;
    for (let line = NEXT_LINE.exec(text); line; line = NEXT_LINE.exec(text)) {
      const [, indent = '', content = ''] = line;
      if (content.trim() === '') continue;
      if (indent.length <= (header[1] ?? '').length) break;
      SCHEMA_HEADER.lastIndex = NEXT_LINE.lastIndex;
      column ??= indent.length;
      const attribute = indent.length === column ? ATTRIBUTE.exec(content) : null;
      const spanOf = (group: string): Span[] => {
        const [start = 0, end = 0] = attribute?.indices?.groups?.[group] ?? [];
        const offset = NEXT_LINE.lastIndex - content.length;
        return end > start ? [{ start: offset + start, end: offset + end }] : [];
      };
      const { name = '', value = '' } = attribute?.groups ?? {};
      types.push(...spanOf('type'));
      if (isSecretValue(secrecyOf(name), value)) defaults.push(...spanOf('value'));
    }
  }
  return { types, defaults };
}

/** Such as the last string of `dict "user" $user "password" "…"`. */
export function pairSpans(text: string): Span[] {
  if (!text.includes('{{')) return [];
  return [...text.matchAll(PAIRS)].flatMap(({ 1: written = '', indices }) => {
    const items = [...written.matchAll(ARGUMENT)];
    return items.flatMap(({ 1: value, index }, position) => {
      const name = position % 2 === 1 ? items[position - 1]?.[1] : undefined;
      if (name === undefined || value === undefined || !isSecretValue(secrecyOf(name), value)) return [];
      const start = (indices?.[1]?.[0] ?? 0) + index + 1;
      return { start, end: start + value.length };
    });
  });
}

export function elementSpans(text: string): Span[] {
  if (!text.includes('</')) return [];
  return [...text.matchAll(ELEMENT)].flatMap(({ 1: name = '', 2: value = '', indices }) => {
    const [start = 0, end = 0] = indices?.[2] ?? [];
    return isSecretValue(secrecyOf(name), value) ? { start, end } : [];
  });
}
