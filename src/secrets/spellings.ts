import { Buffer } from 'node:buffer';
import { isList, isObject, type Json } from '../manifests/json.ts';
import { isPublicValue } from './values.ts';

/** A shorter copy is too likely to be something else. */
export const SHORTEST_COPY = 8;

const ASSIGNED_VALUE = /^(?:- )?"?([\w.-]+)"?[ \t]*(?:=|:(?:[ \t]|$))[ \t]*["']?(.*?)["']?,?$/;
/** These lines are in every key and credentials file. */
const HEADING = /^(?:-----(?:BEGIN|END) [A-Z ]+-----|\[[a-z -]+\])$/;
const URL_PASSWORD = /:\/\/[^/:@\s]*:([^/@\s]+)@/g;

/** The texts by which a copy of a secret, or of a part of it, is recognised. */
export function spellingsOf(secret: string): string[] {
  return [...new Set([secret, ...partsOf(secret)])]
    .flatMap((part) => [part, ...escapesOf(part), ...base64FormsOf(part)])
    .filter((spelling) => spelling.length >= SHORTEST_COPY);
}

/** Text is indented line by line, and templates take credentials files and URLs apart. */
function partsOf(secret: string): string[] {
  const lines = secret.split('\n');
  const passwords = [...secret.matchAll(URL_PASSWORD)].map((match) => match[1] ?? '');
  return [...lines.flatMap(partsOfLine), ...passwords, ...stringsOfJson(secret)].filter(
    (part) => part.length >= SHORTEST_COPY,
  );
}

export function partsOfLine(written: string): string[] {
  const line = written.trim();
  const [, name, value = ''] = ASSIGNED_VALUE.exec(line) ?? [];
  if (name === undefined) return HEADING.test(line) ? [] : [line];
  // A line of base64 can end in `=`. Any other without a long value, such as `kind: Config`, is in many files.
  if (value.length < SHORTEST_COPY) return line.endsWith('=') ? [line] : [];
  return isPublicValue(name, value) ? [] : [line, value];
}

function stringsOfJson(text: string): string[] {
  if (!/^\s*[{[]/.test(text)) return [];
  const within = (value: Json, name: string): string[] => {
    if (isList(value)) return value.flatMap((item) => within(item, name));
    if (isObject(value)) return Object.entries(value).flatMap(([key, member]) => within(member, key));
    return typeof value !== 'string' || isPublicValue(name, value)
      ? []
      : [value, ...value.split('\n').flatMap(partsOfLine)];
  };
  try {
    return within(JSON.parse(text) as Json, '');
  } catch {
    return [];
  }
}

export function stringsIn(value: Json, found: string[] = []): string[] {
  if (typeof value === 'string') found.push(value);
  else if (typeof value === 'object' && value !== null)
    for (const member of Object.values(value)) stringsIn(member, found);
  return found;
}

/** As it stands within JSON, Go's JSON, single-quoted YAML and a URL, and as a Go template prints a credential's bytes. */
function escapesOf(text: string): string[] {
  if (text.length < SHORTEST_COPY) return [];
  const json = JSON.stringify(text).slice(1, -1);
  const goJson = json.replaceAll(/[<>&]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`);
  const query = new URLSearchParams({ q: text }).toString().slice(2).replaceAll('*', '%2A').replaceAll('%7E', '~');
  return [
    json,
    goJson,
    text.replaceAll("'", "''"),
    encodeURIComponent(text.toWellFormed()),
    query,
    Buffer.from(text).join(' '),
  ];
}

/** Alone, and within a longer encoded text, where it can start at any of three offsets in a group of bytes. */
function base64FormsOf(text: string): string[] {
  const bytes = Buffer.from(text);
  const within = [0, 1, 2].map((offset) =>
    Buffer.concat([Buffer.alloc(offset), bytes])
      .toString('base64')
      .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  );
  return [bytes.toString('base64'), ...(bytes.length >= SHORTEST_COPY ? within : [])];
}
