export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface SecretSpan extends Span {
  /** It may be a secret, but more likely names or describes one, so its copies are not worth hiding. */
  readonly isCode?: boolean;
  /** The key that it stands under in a Secret. */
  readonly name?: string | undefined;
  /** Its name or its form makes it a secret, whatever it is in. */
  readonly isCertain?: boolean;
}

/** In order, with those that overlap or touch made one. */
export function joined(spans: readonly Span[]): Span[] {
  const result: { start: number; end: number }[] = [];
  for (const { start, end } of spans.toSorted((left, right) => left.start - right.start)) {
    const last = result.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else result.push({ start, end });
  }
  return result;
}

/** What a sticky pattern matches at a position. */
export function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}
