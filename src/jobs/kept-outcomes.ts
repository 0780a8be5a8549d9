import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import type { Stamp } from '../check/reuse/stamps.ts';
import type { SentOutcome } from '../tasks/checks/check-tasks.ts';
import type { OutcomeMemory } from '../tasks/checks/sandboxed-check.ts';

const MAX_BYTES = 64 * 2 ** 20;
/** About what an entry takes beside its outcome. */
const BYTES_OF_ENTRY = 500;
const LIFE_MS = 86_400_000;

interface Entry {
  readonly stamp: Stamp;
  /** As text, since a small buffer holds on to the large one that it was cut from. */
  readonly compressed: string;
}

/** The outcomes of this worker's recent checks, so that the next push runs only the XRs that it must. */
export class KeptOutcomes {
  /** By project, the name of the stamps, and case. */
  readonly #entries = new LRUCache<string, Entry>({
    maxSize: MAX_BYTES,
    sizeCalculation: ({ stamp, compressed }) => BYTES_OF_ENTRY + JSON.stringify(stamp).length + compressed.length,
    ttl: LIFE_MS,
  });

  /** A project sees only its own. A fork's check adds none. */
  memoryFor({ projectId, fromFork }: { readonly projectId: string; readonly fromFork: boolean }): OutcomeMemory {
    const prefixOf = (name: string): string => `${projectId} ${name} `;
    return {
      read: (name) =>
        [...this.#entries].filter(([key]) => key.startsWith(prefixOf(name))).map(([, entry]) => outcomeOf(entry)),
      add: (name, { json, stamp, hasDownloads }) => {
        // What a tag names may have changed by the next check.
        if (fromFork || hasDownloads || stamp === undefined) return;
        const compressed = deflateRawSync(json, { level: 1 }).toString('latin1');
        this.#entries.set(prefixOf(name) + stamp.key, { stamp, compressed });
      },
    };
  }
}

/** It is inflated only when its slice runs. */
function outcomeOf({ stamp, compressed }: Entry): SentOutcome {
  return {
    stamp,
    get json() {
      return inflateRawSync(Buffer.from(compressed, 'latin1')).toString();
    },
  };
}
