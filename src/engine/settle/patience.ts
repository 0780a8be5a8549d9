import { jsonEqual } from '../../manifests/json.ts';
import type { LiveComposite } from './live.ts';

/** In a row. */
const MAX_IDLE_PASSES = 32;
const MAX_PASSES_WITH_PROGRESS = 100;
/** Over all passes. It stops an XR that grows fast, though not before an idle one would be. */
const MAX_COMPOSED = 50_000;
/** Enough for a resource to be created and then filled in. More changes look like a loop. */
const CHANGES_THAT_COUNT = 3;

/**
 * Decides whether an XR that is still changing gets another pass. A chain of gated resources needs one for each link,
 * so passes that make progress are allowed far longer than those that only change the same things again.
 */
export class Patience {
  readonly #changes = new Map<string, number>();
  #passes = 0;
  #passesWithProgress = 0;
  #idlePasses = 0;
  #composed = 0;

  /** Counts a pass. Gives the limit that it reaches, if any, as the words after "still changing after". */
  limitAfter(before: LiveComposite | undefined, after: LiveComposite): string | undefined {
    this.#passes++;
    this.#composed += after.resources.size;
    const isProgress = this.#countChanges(before, after);
    this.#idlePasses = isProgress ? 0 : this.#idlePasses + 1;
    if (isProgress) this.#passesWithProgress++;
    if (this.#idlePasses >= MAX_IDLE_PASSES) return `${MAX_IDLE_PASSES} reconciles that made no progress`;
    if (this.#passesWithProgress > MAX_PASSES_WITH_PROGRESS)
      return `${MAX_PASSES_WITH_PROGRESS} reconciles that each brought something new`;
    if (this.#passes >= MAX_IDLE_PASSES && this.#composed > MAX_COMPOSED)
      return `reconciles that composed ${MAX_COMPOSED.toLocaleString('en')} resources in all`;
    return undefined;
  }

  /** Gives whether any of them is progress. */
  #countChanges(before: LiveComposite | undefined, after: LiveComposite): boolean {
    let isProgress = false;
    for (const key of new Set([...(before?.resources.keys() ?? []), ...after.resources.keys()])) {
      if (jsonEqual(before?.resources.get(key)?.observed, after.resources.get(key)?.observed)) continue;
      const changes = (this.#changes.get(key) ?? 0) + 1;
      this.#changes.set(key, changes);
      isProgress ||= changes <= CHANGES_THAT_COUNT;
    }
    return isProgress;
  }
}
