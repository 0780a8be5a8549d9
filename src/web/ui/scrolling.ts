import { type RefObject, useEffect, useRef } from 'react';
import { recall, remember } from './visit.tsx';

const SCROLL = 'scroll';
/** Browsers limit how often a history entry may be written. */
const REST_MS = 150;
/** How long a page may go on growing once it is long enough. */
const SETTLING_MS = 1000;

/** Set while the page is on its way back to where the reader was. */
let returning: AbortController | undefined;

/** The browser would restore the position at once, while the page is still loading and too short for it. */
export function keepScrollPositions(): void {
  history.scrollRestoration = 'manual';
  let timer: ReturnType<typeof setTimeout> | undefined;
  const save = (): void => {
    if (!returning) remember(SCROLL, scrollY);
  };
  addEventListener('scroll', () => {
    clearTimeout(timer);
    timer = setTimeout(save, REST_MS);
  });
  for (const type of ['wheel', 'pointerdown', 'keydown'])
    addEventListener(type, () => returning?.abort(), { passive: true });
  addEventListener('click', save, { capture: true });
  addEventListener('popstate', () => {
    clearTimeout(timer);
    scrollToRememberedPlace();
  });
  scrollToRememberedPlace();
}

/** A new entry has none, and starts at the top. */
export function scrollToRememberedPlace(): void {
  returning?.abort();
  const top = Number(recall(SCROLL) ?? 0);
  scrollTo(0, top);
  if (top === 0) return;

  let timer: ReturnType<typeof setTimeout> | undefined;
  const observer = new ResizeObserver(() => {
    scrollTo(0, top);
    clearTimeout(timer);
    if (Math.abs(scrollY - top) < 1) timer = setTimeout(() => returning?.abort(), SETTLING_MS);
  });
  observer.observe(document.body);
  returning = new AbortController();
  returning.signal.addEventListener('abort', () => {
    observer.disconnect();
    clearTimeout(timer);
    returning = undefined;
  });
}

/** For the detail beside a list. On a phone it is below the list, so each new choice scrolls to it. */
export function useInSight<Detail extends HTMLElement>(choice: string): RefObject<Detail | null> {
  const detail = useRef<Detail>(null);
  useEffect(() => {
    const element = detail.current;
    if (!element || choice === '' || returning) return;
    const { top } = element.getBoundingClientRect();
    const isBelowList = top >= (element.previousElementSibling?.getBoundingClientRect().bottom ?? Infinity);
    if (isBelowList || top < 0) element.scrollIntoView();
  }, [choice]);
  return detail;
}
