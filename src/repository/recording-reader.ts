import { isWithin } from '../functions/sources.ts';
import { jsonEqual } from '../manifests/json.ts';
import type { FileReader } from '../support/bundle.ts';
import { remembered } from '../support/remembered.ts';

/** The files that were asked for, whether or not they exist, and the folders that were listed. */
class FileReads {
  readonly files = new Set<string>();
  readonly folders = new Set<string>();
}

export type Asked = Readonly<Record<keyof FileReads, readonly string[]>>;

interface Derivation {
  readonly value: unknown;
  readonly reads: FileReads;
}

/** The files of one revision, and what has been made of them. All of its XRs share this. */
export class SharedFiles {
  readonly reader: FileReader;
  readonly derivations = new WeakMap<object, Map<string, Derivation>>();
  readonly #listings = new Map<string, string[]>();

  constructor(reader: FileReader) {
    this.reader = reader;
  }

  under(folder: string): string[] {
    return remembered(this.#listings, folder, () =>
      [...this.reader.keys(folder)].filter((file) => isWithin(folder, file)).sort(),
    );
  }
}

/** Reads files for one XR, and remembers which: they are among its inputs. */
export class RecordingReader implements FileReader {
  readonly #shared: SharedFiles;
  #current = new FileReads();
  readonly #records = new Set([this.#current]);

  constructor(shared: SharedFiles) {
    this.#shared = shared;
  }

  get(path: string): string | undefined {
    this.#current.files.add(path);
    return this.#shared.reader.get(path);
  }

  keys(folder = ''): string[] {
    this.#current.folders.add(folder);
    return this.#shared.under(folder);
  }

  /**
   * Makes a value once for the whole revision, such as a compiled program. An XR that reuses it is taken to have read
   * the files that went into it, so the record is the same whichever XR came first. `make` must not call this again.
   */
  derive<Value>(owner: object, variant: string, make: () => Value): Value {
    const variants = remembered(this.#shared.derivations, owner, () => new Map<string, Derivation>());
    const { value, reads } = remembered(variants, variant, () => this.#recordApart(make));
    this.#records.add(reads);
    return value as Value;
  }

  get asked(): Asked {
    const records = [...this.#records];
    return {
      files: records.flatMap(({ files }) => [...files]),
      folders: records.flatMap(({ folders }) => [...folders]),
    };
  }

  /** The files that were read, and exist. */
  get files(): string[] {
    return [...new Set(this.asked.files)].filter((file) => this.#shared.reader.get(file) !== undefined);
  }

  /** Whether the files of another revision would have given any other answer. */
  differsIn(other: SharedFiles): boolean {
    const own = this.#shared;
    return [...this.#records].some(
      ({ files, folders }) =>
        [...files].some((path) => other.reader.get(path) !== own.reader.get(path)) ||
        [...folders].some((folder) => !jsonEqual(other.under(folder), own.under(folder))),
    );
  }

  #recordApart(make: () => unknown): Derivation {
    const [outer, reads] = [this.#current, new FileReads()];
    // Added first, because the files are inputs even if `make` throws.
    this.#records.add(reads);
    this.#current = reads;
    try {
      return { value: make(), reads };
    } finally {
      this.#current = outer;
    }
  }
}
