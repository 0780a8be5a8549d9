import { isWithin } from '../functions/sources.ts';
import { jsonEqual } from '../manifests/json.ts';
import type { Bundle, FileReader } from '../support/bundle.ts';
import { remembered } from '../support/remembered.ts';

/** Gives functions the files of a bundle, and remembers which they asked for: those are inputs of their cases. */
export class RecordingReader implements FileReader {
  readonly files = new Set<string>();
  readonly #folders = new Set<string>();
  readonly #bundle: Bundle;

  constructor(bundle: Bundle) {
    this.#bundle = bundle;
  }

  get(path: string): string | undefined {
    this.files.add(path);
    return this.#bundle.get(path);
  }

  keys(folder = ''): string[] {
    this.#folders.add(folder);
    return filesUnder(this.#bundle, folder);
  }

  /** Whether another bundle would have given any other answer. */
  differsIn(other: Bundle): boolean {
    return (
      [...this.files].some((path) => other.get(path) !== this.#bundle.get(path)) ||
      [...this.#folders].some((folder) => !jsonEqual(filesUnder(other, folder), filesUnder(this.#bundle, folder)))
    );
  }
}

const listings = new WeakMap<Bundle, Map<string, string[]>>();

function filesUnder(bundle: Bundle, folder: string): string[] {
  return remembered(
    remembered(listings, bundle, () => new Map<string, string[]>()),
    folder,
    () => [...bundle.keys()].filter((file) => isWithin(folder, file)).sort(),
  );
}
