import { hash } from 'node:crypto';

/** A page ends after about one item in this many. */
const USUAL_SIZE = 32;
const LARGEST_SIZE = 4 * USUAL_SIZE;

/**
 * Cuts a list after items that are chosen by their key alone. Adding, changing or removing an item then leaves the
 * other pages as they were, and those are stored already.
 */
export function contentPages<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[][] {
  const pages: Item[][] = [];
  let page: Item[] = [];
  for (const item of items) {
    if (page.push(item) === 1) pages.push(page);
    const isBoundary = hash('sha256', keyOf(item), 'buffer').readUInt8() % USUAL_SIZE === 0;
    if (isBoundary || page.length === LARGEST_SIZE) page = [];
  }
  return pages;
}
