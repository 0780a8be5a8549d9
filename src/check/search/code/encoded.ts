import { fieldAt } from '../../../functions/paths.ts';
import { FieldPathError, setField } from '../../../manifests/fieldpath.ts';
import type { JsonObject } from '../../../manifests/json.ts';
import { FREE_TEXT } from '../xrs/samples.ts';
import type { Statement } from './statements.ts';

const DECODES = /\b(fromJson|mustFromJson|fromYaml|(json|yaml)\.decode)\b/;
const DECODES_BASE64 = /\b(b64dec|base64\.decode)\b/;
/** Members after a variable or a call, the keys given to `dig`, and a key at the end of `get` or `index`, or in brackets. */
const PATH = /(?<=[\w)])(?:\??\.\w+)+|(?<=\bdig)(?: "[^"]+")+|(?: "[^"]+")+(?=\s*(?:\)|\||-?\}\}))|(?:\["[^"]+"\])+/g;
const MAX_VALUES = 3;

/**
 * Text to try where a statement reads a document that was decoded from text, such as a policy or a response's body.
 * Each has every path that the statement names, all with made-up text or all with one of its `constants`.
 */
export function documentsFor(
  { text, expanded }: Statement,
  constants: readonly string[],
  { isEncodedLater = false } = {},
): string[] {
  if (!expanded.some((code) => DECODES.test(code))) return [];
  const paths = (text.match(PATH) ?? [])
    .map((code) => code.match(code.includes('"') ? /(?<=[ []")[^"]+/g : /\w+/g) ?? [])
    .sort((left, right) => right.length - left.length);
  const keys = new Set(paths.flatMap((path) => path.slice(0, -1)));
  const isBase64 = !isEncodedLater && expanded.some((code) => DECODES_BASE64.test(code));
  return [FREE_TEXT, ...constants.filter((constant) => !keys.has(constant)).slice(0, MAX_VALUES)]
    .map((value) => JSON.stringify(paths.reduce<JsonObject>((document, path) => withLeaf(document, path, value), {})))
    .map((json) => (isBase64 ? Buffer.from(json).toString('base64') : json));
}

/** A path that leads to or through an earlier one is left out. */
function withLeaf(document: JsonObject, path: readonly string[], value: string): JsonObject {
  try {
    return fieldAt(document, path) === undefined ? setField(document, path, value) : document;
  } catch (error) {
    if (error instanceof FieldPathError) return document;
    throw error;
  }
}
