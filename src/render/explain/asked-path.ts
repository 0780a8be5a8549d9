import { FieldPathError, formatFieldPath, parseFieldPath } from '../../manifests/fieldpath.ts';
import { InputError } from '../../support/errors.ts';
import type { Path } from '../../support/location.ts';

/*
 * Crossplane's field paths cannot name a key that is empty or has brackets or quotes. A question can, with the key as a
 * JSON string in brackets: `data["servers[0]"]`.
 */

const QUOTED_KEY = /\[("(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*")\]\.?/u;
const NEEDS_QUOTES = /[[\]'"]|^$/;

export function parseAskedPath(field: string): Path {
  try {
    return field
      .split(QUOTED_KEY)
      .flatMap((part, index): Path => (index % 2 === 0 ? parseFieldPath(part) : [JSON.parse(part) as string]));
  } catch (error) {
    if (!(error instanceof FieldPathError)) throw error;
    throw new InputError(
      'invalid-field-path',
      `${error.message}. Write it as spec.tags[0].key, metadata.labels[a.b/c] or data["list[0]"].`,
    );
  }
}

export function formatAskedPath(path: Path): string {
  const parts = path.map((segment) =>
    NEEDS_QUOTES.test(String(segment)) ? `[${JSON.stringify(segment)}]` : formatFieldPath([segment]),
  );
  return parts.map((part, index) => (index === 0 || part.startsWith('[') ? part : `.${part}`)).join('');
}
