import { structuredPatch } from 'diff';
import { type Json, jsonEqual } from '../manifests/json.ts';
import { readUserFile } from '../manifests/yaml/user-file.ts';
import { InputError } from '../support/errors.ts';

const CONTEXT_LINES = 2;
const MAX_LINE_EDITS = 2000;

/** What parsing loses whatever else changes: comments, and the digits of numbers too long for a double. */
const LOST_IN_PARSING = /(?<=^|\s)#.*|\d{16,}/gm;
const WORDS = /[^\s"'{}[\],:|>-]+/g;

/** Two strings as the JSON or YAML documents that they hold, if comparing those misses nothing. */
export function embeddedPair(before: string, after: string): { before: Json; after: Json } | undefined {
  const was = embeddedDocument(before);
  const now = was && embeddedDocument(after);
  if (!now || !jsonEqual(before.match(LOST_IN_PARSING), after.match(LOST_IN_PARSING))) return undefined;
  // Equal documents in other words, such as 1.10 and 1.1, may differ to the program that reads them.
  if (jsonEqual(was, now) && !jsonEqual(wordsOf(before), wordsOf(after))) return undefined;
  return { before: was, after: now };
}

const wordsOf = (text: string): string[] => (text.match(WORDS) ?? []).toSorted();

function embeddedDocument(text: string): Json | undefined {
  // One line with a colon in it is more likely prose than YAML.
  if (!/^\s*[[{]/.test(text) && !text.trim().includes('\n')) return undefined;
  try {
    const documents = readUserFile('', text).map(({ value }) => value);
    if (!documents.every((document) => typeof document === 'object')) return undefined;
    return documents.length > 1 ? documents : documents[0];
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** The hunks of a unified diff, for text of more than one line. */
export function changedLines(before: string, after: string): string[] | undefined {
  if (!before.trim().includes('\n') && !after.trim().includes('\n')) return undefined;
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_LINE_EDITS };
  return structuredPatch('', '', before, after, '', '', options)?.hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines,
  ]);
}
