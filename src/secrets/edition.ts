/**
 * Stored results say under which rules they were masked, and earlier ones are masked again when they are read. Raise this
 * when a release hides more than the one before it. The first release stored no edition.
 */
export const MASKING_EDITION = 2;

/** The JSON text of a result that was masked just now. The edition comes first, so it can be told without parsing. */
export function withEdition(result: object): string {
  return JSON.stringify({ masking: MASKING_EDITION, ...result });
}

export function isCurrentEdition(stored: string): boolean {
  return stored.startsWith(`{"masking":${MASKING_EDITION},`);
}
