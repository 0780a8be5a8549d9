import { NAME_ENDING, type Secrecy, secrecyOf } from '../names.ts';
import { hasAction, isSecretValue } from '../values.ts';
import { matchAt, type SecretSpan, type Span } from './span.ts';

/*
 * Finds the values of secret names in text that need not parse: YAML, JSON, KCL, a template, a connection string, a
 * shell command or a message. It reads a bounded way around each name, so the time is linear.
 */

const LOOK_AROUND = 200;
const GLIMPSE = 1000;

/** The end of a name, and what joins it to a value. With a space alone, that is so only for a flag or in SQL. */
const NAME_END = new RegExp(
  `(${NAME_ENDING}[\\d_]{0,4})(?:["']?([ \\t]{0,80}(?::=|=>|[:=](?!=)))|( )(?=[^\\s:=]))`,
  'gi',
);
const NAME_START = /(?<=(?<![\w./-])([\w./-]{0,200}))/y;
const SPACE = /[ \t]*/y;
const QUOTED = /"([^"\\\n]*(?:\\.[^"\\\n]*)*)|'([^'\n]*(?:''[^'\n]*)*)/y;
const REST_OF_LINE = /[^\r\n]*/y;
const IN_FLOW = /[^\r\n,}\]]*/y;
/** `;` and `&` end a value only before the next name. */
const IN_PAIRS = /(?:[^\s"'`;&]|[;&](?!(?:[A-Z][a-z]{1,20} ){0,3}[\w.-]{1,40}=|[\s"'`]|$))*/y;
/** The next flag, or a sentence that goes on. */
const NO_ARGUMENT = /-|[a-z]{1,5}\b/y;
const ACTION = /\{\{[^\r\n]*?(?:\}\}|$)/my;
const PROPERTIES = /(?:(?:&[\w-]+|!!\w+)[ \t]+)*/y;
const BLOCK_HEADER = /^[|>][\d+-]*$/;
const NEXT_LINE = /\r?\n([ \t]*)([^\r\n]*)/y;

/** What may come before a key in a file, a comment, a diff or an excerpt. */
const STARTS_LINE = /(?:^|[\r\n])(?:[> ] +\d+ \| )?[\s#+-]*(?:export +)?["']?$/;
const STARTS_MEMBER = /[{,]\s*["']?$/;
const NAME_BEFORE = /\b(?:name|key)["']?[ \t]*[:=][ \t]*["']?([\w./\\-]+)["']?,?\s*(?:type: \w+\s*)?["']?$/i;
const NAME_AFTER = /["']?,?\s{0,200}["']?(?:name|key)["']?[ \t]*[:=][ \t]*["']?([\w./\\-]{1,200})/iy;

/** How Kubernetes quotes a value that it refuses. */
const REFUSAL = /(?:Invalid|Unsupported|Duplicate) value: /y;
/** In a template or KCL, the literal that a value starts with or falls back on. */
const LITERAL_IN_CODE = /(?:^["']?\{\{-? *|\bdefault +| or +)"([^"\\]+)"/dg;
const EXPRESSION =
  /^(?:[$_][A-Za-z_]+(?:$|[ .?([])|[a-z][\w.?]*[([].*[)\]]|(?:oxr|dxr|ocds|params|spec|self|var|local|config|values|os|process)\??\.|(?:lambda|if|not|str|int|bool|any)[ ,]|[{[(])/;
/** An instance of a schema, or the type of a provider's credentials. */
const KCL_TYPE = /^(?:\w+\.){0,9}[A-Z]\w{0,200}(?: \{|Credentials(?:$|\{))/;

interface Value extends Span {
  readonly isQuoted?: boolean;
}

interface Key {
  readonly name: string;
  readonly joint: string;
  /** Up to `LOOK_AROUND` characters before it. */
  readonly before: string;
}

export const mayHaveName = (text: string): boolean => text.search(NAME_END) >= 0;

export function namedSpans(text: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  NAME_END.lastIndex = 0;
  for (let match = NAME_END.exec(text); match; match = NAME_END.exec(text)) {
    const [whole, ending = '', sign, space = ''] = match;
    const stem = matchAt(NAME_START, text, match.index)?.[1];
    if (stem === undefined) continue;
    const name = stem + ending;
    const isOfPair = /^value$/i.test(name);
    const own = secrecyOf(name);
    if (own === 'none' && !isOfPair) continue;

    const nameStart = match.index - stem.length;
    const key = { name, joint: sign ?? space, before: text.slice(Math.max(0, nameStart - LOOK_AROUND), nameStart) };
    const from = match.index + whole.length;
    const read = (length: number): SecretSpan[] =>
      secretsAtStart(text.slice(from, from + length), key, isOfPair ? undefined : own);
    // Only a secret is read to its end. Any other value may have names in it, as Helm's values do.
    const glimpse = read(GLIMPSE);
    const found = glimpse.some(({ end }) => end > GLIMPSE - LOOK_AROUND) ? read(Infinity) : glimpse;
    for (const span of found) spans.push({ ...span, start: from + span.start, end: from + span.end });
    NAME_END.lastIndex = from + ((found.length > 0 ? found : glimpse).at(-1)?.end ?? 0);
  }
  return spans;
}

/** `text` starts right after the key. */
function secretsAtStart(text: string, key: Key, secrecy: Secrecy | undefined): SecretSpan[] {
  const value = valueAfter(text, key);
  return value ? secretsOfValue(text, value, key, secrecy ?? secrecyOfPair(text, key, value)) : [];
}

/** For the `value` in an item of `env`, or of Helm's `set`. */
function secrecyOfPair(text: string, { before }: Key, { end }: Span): Secrecy {
  return secrecyOf((NAME_BEFORE.exec(before) ?? matchAt(NAME_AFTER, text, end))?.[1] ?? '');
}

function valueAfter(text: string, { name, joint, before }: Key): Value | undefined {
  const after = (pattern: RegExp, position: number): number =>
    position + (matchAt(pattern, text, position)?.[0].length ?? 0);
  const start = after(REFUSAL, after(PROPERTIES, after(SPACE, 0)));
  const upTo = (pattern: RegExp): Value => ({ start, end: after(pattern, start) });
  const quoted = matchAt(QUOTED, text, start);
  const inQuotes = quoted ? { start: start + 1, end: start + quoted[0].length, isQuoted: true } : undefined;

  if (joint === ' ') {
    if (name.startsWith('--')) return inQuotes ?? (matchAt(NO_ARGUMENT, text, start) ? undefined : upTo(IN_PAIRS));
    return name === 'PASSWORD' && text[start] === "'" ? inQuotes : undefined;
  }
  if (text.startsWith('{{', start)) return upTo(ACTION);
  if (joint === '=') return start > 0 ? undefined : (inQuotes ?? upTo(IN_PAIRS));
  if (inQuotes) return inQuotes;
  // Without a space, a colon is part of an address or an ARN. JSON has none before a number.
  if (joint.endsWith(':') && start === 0 && /\S/.test(text.charAt(start)) && !before.endsWith('"')) return undefined;
  if (!STARTS_LINE.test(before)) return STARTS_MEMBER.test(before) ? oneWord(text, upTo(IN_FLOW)) : undefined;

  const line = upTo(REST_OF_LINE);
  const written = text
    .slice(start, line.end)
    .replace(/(?:^|\s)#.*|,$/, '')
    .trimEnd();
  if (written === '' || BLOCK_HEADER.test(written)) return blockAfter(text, line.end, before, written !== '');
  const value = { start, end: start + written.length };
  // A text of one line is more likely a message about the field than a passphrase.
  return line.end === text.length && !/[\r\n]/.test(before) ? oneWord(text, value) : value;
}

function oneWord(text: string, { start, end }: Span): Value | undefined {
  const written = text.slice(start, end).trimEnd();
  return /\s/.test(written) && !written.includes('"') ? undefined : { start, end: start + written.length };
}

/** The lines that are indented under a key. Without a block's header, they are a value only if they have no structure. */
function blockAfter(text: string, lineEnd: number, before: string, hasHeader: boolean): Value | undefined {
  const column = before.length - before.lastIndexOf('\n') - 1;
  let [start, end] = [-1, lineEnd];
  for (let line = matchAt(NEXT_LINE, text, end); line; line = matchAt(NEXT_LINE, text, line.index + line[0].length)) {
    const [whole, indent = '', content = ''] = line;
    if (content === '') continue;
    if (indent.length <= column) break;
    if (start < 0 && !hasHeader && /^[-#{[]|:(?:\s|$)/.test(content)) return undefined;
    if (start < 0) start = line.index + whole.length - content.length;
    end = line.index + whole.length;
  }
  return start < 0 ? undefined : { start, end, isQuoted: true };
}

function secretsOfValue(text: string, { start, end, isQuoted }: Value, { joint }: Key, secrecy: Secrecy): SecretSpan[] {
  if (secrecy === 'none') return [];
  const written = text.slice(start, end);
  // After `password=` in a string of code, a quote ends that string.
  if (isQuoted && joint === '=' && /^(?:\s|[,;)\]}]|\.format\()/.test(written)) return [];
  const isCode = hasAction(written) || ((!isQuoted || joint === '=') && isExpression(written, joint));
  // Several words without quotes may be a passphrase, or a description whose copies are harmless.
  if (!isCode) return isSecretValue(secrecy, written) ? [{ start, end, isCode: !isQuoted && /\s/.test(written) }] : [];

  const code = isQuoted
    ? text
        .slice(start, start + LOOK_AROUND)
        .split('\n', 1)
        .join('')
    : written;
  return [...code.matchAll(LITERAL_IN_CODE)].flatMap(({ 1: literal = '', indices }) => {
    const [from = 0, to = 0] = indices?.[1] ?? [];
    return isSecretValue(secrecy, literal) ? [{ start: start + from, end: start + to }] : [];
  });
}

function isExpression(written: string, joint: string): boolean {
  if (joint === '=') return /^\$(?:[A-Za-z_]+(?:$|\W\$)|[({])/.test(written);
  // Such as `dbPassword` or `user.password`: a variable that holds the secret.
  const isVariable = /^[A-Za-z_][A-Za-z_.?]*$/.test(written) && secrecyOf(written) !== 'none';
  return joint.endsWith(':=') || isVariable || EXPRESSION.test(written) || KCL_TYPE.test(written);
}
