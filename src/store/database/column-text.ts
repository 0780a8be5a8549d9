/** Users' text as a column can hold it. Postgres refuses NUL, and an index refuses entries over about 2,700 bytes. */
export function columnText(text: string, maxLength = 512): string {
  const kept = text.length > maxLength ? `${text.slice(0, maxLength)}…` : text;
  return kept.toWellFormed().replaceAll('\0', '\uFFFD');
}
