import { type Header, isIn, type Outline } from './outline.ts';
import { opens, type Token } from './tokens.ts';

/**
 * The tokens of the conditions that both versions have, but under different headers. Moving one into or out of a block
 * changes when it holds, and yet no token of it.
 */
export function movedConditions(ours: Outline, theirs: Outline): Token[] {
  const codesOf = (outline: Outline): Set<string> => new Set(outline.headers.map((header) => outline.codeOf(header)));
  const [ourCodes, theirCodes] = [codesOf(ours), codesOf(theirs)];
  const isShared = (code: string): boolean => ourCodes.has(code) && theirCodes.has(code);
  const known = new Set(placesOf(theirs, isShared).values());
  return [...placesOf(ours, isShared)].flatMap(([{ from, to, isCondition }, place]) =>
    isCondition && !known.has(place) ? ours.tokens.slice(from, to) : [],
  );
}

/** For each header that both versions have, its code and that of the nearest such header around it. */
function placesOf(outline: Outline, isShared: (code: string) => boolean): Map<Header, string> {
  const places = new Map<Header, string>();
  let around: { readonly from: number; readonly to: number; readonly code: string }[] = [];
  for (const header of outline.headers) {
    const code = outline.codeOf(header);
    if (!isShared(code)) continue;
    around = around.filter((block) => isIn(block, header.from));
    places.set(header, `${around.at(-1)?.code ?? ''}\n${code}`);
    const end = opens(outline.tokens[header.to - 1]) ? outline.partners.get(header.to - 1) : undefined;
    around.push({ from: header.to, to: end ?? header.to, code });
  }
  return places;
}
