import type { Json } from '../api/types.ts';

/** One line of a value written as YAML, in the parts that are coloured differently. */
export interface YamlLine {
  /** Spaces, and the dashes of list items. */
  readonly indent: string;
  /** With its colon. */
  readonly key: string;
  readonly value: string;
  /** A number, a boolean or null. */
  readonly isLiteral?: boolean;
  /** The field that starts on this line. Lines within a text have none. */
  readonly path?: string;
}

type Container = Exclude<Json, string | number | boolean | null>;

const INDENT = '  ';
const PLAIN_TEXT = /^[a-z_/](?:[\w ./@=+-]|:(?=\S))*(?<! )$/i;
const READS_AS_LITERAL = /^(?:true|false|null|yes|no|on|off|y|n)$/i;

export const textOf = ({ indent, key, value }: YamlLine): string => indent + key + (key && value && ' ') + value;

export const textLine = (value: string, indent = INDENT): YamlLine => ({ indent, key: '', value });

/** The fields of an object, or the items of a list. */
export function yamlLines(container: Container, path = '', indent = ''): YamlLine[] {
  if (isList(container)) return container.flatMap((item, index) => itemLines(item, `${path}[${index}]`, indent));
  return Object.entries(container).flatMap(([key, value]) =>
    fieldLines(`${scalarOf(key)}:`, value, childPath(path, key), indent),
  );
}

export function fieldLines(key: string, value: Json, path = '', indent = ''): YamlLine[] {
  if (hasMembers(value)) return [{ indent, key, value: '', path }, ...yamlLines(value, path, indent + INDENT)];
  if (typeof value === 'string' && value.trim().includes('\n')) {
    const lines = value.replace(/\n$/, '').split('\n');
    const style = value.endsWith('\n') ? '|' : '|-';
    return [{ indent, key, value: style, path }, ...lines.map((line) => textLine(line, indent + INDENT))];
  }
  return [{ indent, key, value: scalarOf(value), isLiteral: typeof value !== 'string', path }];
}

function itemLines(item: Json, path: string, indent: string): YamlLine[] {
  const lines = hasMembers(item) ? yamlLines(item, path, indent + INDENT) : fieldLines('', item, path, indent);
  return lines.map((line, index) =>
    index === 0 ? { ...line, indent: `${indent}- ${line.indent.slice(indent.length + INDENT.length)}` } : line,
  );
}

/** Text is quoted wherever it could be taken for something else, so that `"10"` and `10` look different. */
function scalarOf(value: Json): string {
  const isPlain = typeof value === 'string' && PLAIN_TEXT.test(value) && !READS_AS_LITERAL.test(value);
  return isPlain ? value : JSON.stringify(value);
}

function childPath(path: string, key: string): string {
  if (/[[\]'"]|^$/.test(key)) return `${path}[${JSON.stringify(key)}]`;
  if (key.includes('.')) return `${path}[${key}]`;
  return path === '' ? key : `${path}.${key}`;
}

const isList = (value: Json): value is readonly Json[] => Array.isArray(value);

function hasMembers(value: Json): value is Container {
  return typeof value === 'object' && value !== null && Object.keys(value).length > 0;
}
