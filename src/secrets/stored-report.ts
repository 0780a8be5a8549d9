import { isList, isObject, type Json, type JsonObject, mapValues, stringAt } from '../manifests/json.ts';
import { maskField } from './changes.ts';
import { secrecyAt } from './fields.ts';
import { secretsIn } from './find.ts';
import { Masker } from './masker.ts';

/** The members of a report that are sentences. The others are names, ids and our own words. */
const PROSE = new Set(['message', 'fix', 'summary', 'reason', 'assume']);
const FIELD_LISTS = new Set(['fields', 'composite']);
const GUTTER = /^[> ] +\d* \| ?/;

/** Masks a part of a report, or a comparison, that was stored under earlier rules. */
export function maskStoredReport(report: Json, secrets: readonly string[]): Json {
  const masker = new Masker([...secrets, ...secretsIn(quotedIn(report, ''))]);
  const masked = (value: Json, key: string): Json => {
    if (typeof value === 'string') return PROSE.has(key) ? masker.text(value) : value;
    if (isList(value)) return value.map((item) => masked(item, key));
    if (!isObject(value)) return value;
    if (key === 'xr') return masker.json(value);
    if (FIELD_LISTS.has(key)) return { ...maskField({ ...value, path: stringAt(value, 'path') }, masker) };
    const { excerpt, ...others } = mapValues(value, masked);
    if (typeof excerpt !== 'string' || stringAt(value, 'file').startsWith('@snapshot/')) return others;
    return { ...others, excerpt: maskExcerpt(excerpt, masker) };
  };
  return masked(report, '');
}

/** The values and lines of users that a report holds, each under a name as secret as its own. */
function quotedIn(value: Json, key: string): Json[] {
  if (isList(value)) return value.flatMap((item) => quotedIn(item, key));
  if (!isObject(value)) return key === 'excerpt' ? [withoutGutter(String(value))] : [];
  if (key === 'xr') return [value];
  return FIELD_LISTS.has(key)
    ? sidesOf(value)
    : Object.entries(value).flatMap(([name, member]) => quotedIn(member, name));
}

function sidesOf(field: JsonObject): Json[] {
  const name = { certain: 'password', possible: 'secret', none: 'other' }[secrecyAt(stringAt(field, 'path'))];
  return [field.before ?? null, field.after ?? null].map((side) => ({ [name]: side }));
}

function withoutGutter(excerpt: string): string {
  return `${excerpt.replaceAll(new RegExp(GUTTER, 'gm'), '')}\n`;
}

function maskExcerpt(excerpt: string, masker: Masker): string {
  const masked = masker.source(withoutGutter(excerpt)).split('\n');
  return excerpt
    .split('\n')
    .map((row, index) => (GUTTER.exec(row)?.[0] ?? '') + masked[index])
    .join('\n');
}
