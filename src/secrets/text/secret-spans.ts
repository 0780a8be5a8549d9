import { BoundedCache } from '../../support/bounded-cache.ts';
import { remembered } from '../../support/remembered.ts';
import { elementSpans, pairSpans, schemaSpans } from './code-spans.ts';
import { formSpans, mayHaveForm } from './form-spans.ts';
import { manifestSpans } from './manifest-spans.ts';
import { mayHaveName, namedSpans } from './named-spans.ts';
import type { SecretSpan } from './span.ts';

/** A secret in a shorter text has one of these beside it. Most values of a manifest have none. */
const SHORTEST_TOKEN = 23;
const JOINT = /[:=@<\s]/;
/** What a schema, a template, XML, a quoted document and a Secret's manifest each need. */
const STRUCTURE = /[\n{<\\]|kind|stringData/;
const DOUBLE_QUOTED = /"([^"\\\n]*(?:\\.[^"\\\n]*)*)"?/g;
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };
/** Such as JSON in Helm's values in kubectl's annotation in a JSON file. */
const DEEPEST_QUOTING = 4;
const NONE: readonly SecretSpan[] = [];

/** The cases of a fleet repeat the same texts and files. */
const known = new BoundedCache<readonly SecretSpan[]>(20_000);

/** Where a text has secrets by their place, name or form. They are in no order, and may overlap. */
export function secretSpans(text: string): readonly SecretSpan[] {
  if (text.length < SHORTEST_TOKEN && !JOINT.test(text)) return NONE;
  // Each XR has names and ids of its own, which would only fill the cache.
  if (!STRUCTURE.test(text) && !mayHaveName(text) && !mayHaveForm(text)) return NONE;
  return remembered(known, text, () => spansIn(text));
}

/** The same with no shortcut. */
export function spansIn(text: string, depth = 0): SecretSpan[] {
  const { types, defaults } = schemaSpans(text);
  const typeStarts = new Set(types.map(({ start }) => start));
  const named = namedSpans(text).filter(({ start }) => !typeStarts.has(start));
  const certain = [...named, ...defaults, ...pairSpans(text), ...elementSpans(text), ...formSpans(text)].map(
    (span) => ({
      ...span,
      isCertain: true,
    }),
  );
  const quoted = depth < DEEPEST_QUOTING && /\\["n]/.test(text) ? [...text.matchAll(DOUBLE_QUOTED)] : [];
  return [
    ...manifestSpans(text),
    ...certain,
    ...quoted.flatMap(({ 1: content = '', index }) => spansInQuoted(content, index + 1, depth)),
  ];
}

/** A document in a quoted string is searched with its escapes undone. */
function spansInQuoted(content: string, offset: number, depth: number): SecretSpan[] {
  if (!content.includes('\\')) return [];
  const plain = content.replaceAll(/\\([nrt"\\])/g, (_, letter: string) => ESCAPES[letter] ?? letter);
  const spans = spansIn(plain, depth + 1);
  if (spans.length === 0) return [];
  const positions = [...content.matchAll(/\\[nrt"\\]|[^]/g)].map(({ index }) => index);
  const written = (position: number): number => offset + (positions[position] ?? content.length);
  return spans.map((span) => ({ ...span, start: written(span.start), end: written(span.end) }));
}
