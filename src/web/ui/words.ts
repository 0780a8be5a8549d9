export { counted } from '../../support/text.ts';

export function includesText(text: string, search: string): boolean {
  return text.toLowerCase().includes(search.toLowerCase());
}

/** Spells out control characters and those that reorder text, which could make a change look like another. */
export function visible(text: string): string {
  return text.replaceAll(
    /(?![\t\n])[\p{Cc}\p{Bidi_Control}\u200b\u2028\u2029\ufeff]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
