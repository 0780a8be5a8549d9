import { useSyncExternalStore } from 'react';
import { currentSession, lastRefused, onSessionChange } from '../api/session.ts';
import type { RenderInput } from '../api/types.ts';

/** Edits that no render has stored, each under the address of the text that it started from. The latest is last. */
type Drafts = ReadonlyMap<string, RenderInput>;

// They may hold secrets, so they are kept for this tab alone, and only until its user signs out.
const STORAGE_KEY = 'crosscheck.drafts';

let drafts: Drafts = new Map(JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? '[]') as [string, RenderInput][]);
const listeners = new Set<() => void>();

export const useDrafts = (): Drafts => useSyncExternalStore(subscribe, () => drafts);

export const draftAt = (start: string): RenderInput | undefined => drafts.get(start);

/** Without an input, the draft is discarded. */
export function setDraft(start: string, input: RenderInput | undefined): void {
  const others = [...drafts].filter(([address]) => address !== start);
  replaceDrafts(new Map(input ? [...others, [start, input]] : others));
}

function replaceDrafts(next: Drafts): void {
  drafts = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** False if they are too large for the browser's storage. */
function save(): boolean {
  sessionStorage.removeItem(STORAGE_KEY);
  try {
    if (drafts.size > 0) sessionStorage.setItem(STORAGE_KEY, JSON.stringify([...drafts]));
    return true;
  } catch {
    return false;
  }
}

addEventListener('beforeunload', (event) => save() || event.preventDefault());
// A phone may close a hidden page with no further event.
addEventListener('visibilitychange', save);
onSessionChange(() => {
  if (currentSession() !== null || lastRefused()) return;
  replaceDrafts(new Map());
  save();
});
