import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { Cutter } from '../../snapshots/export/cutter.ts';
import type { Entry, FilePiece } from '../../snapshots/export/entries.ts';
import { PIECE_CHARACTERS, type Piece } from '../../snapshots/export/piece.ts';
import { INDEX, type Index, type Place } from '../../snapshots/layout.ts';
import { limitExport, MAX_EXPORT_FILES } from '../../snapshots/limits.ts';
import { mayHoldSecret } from '../../snapshots/secrets/replace-secrets.ts';
import { InputError } from '../../support/errors.ts';
import { groupBy } from '../../support/group-by.ts';
import { valueOf } from '../checks/plans.ts';
import type { Tasks } from '../tasks.ts';
import { Spool, type SpooledPage } from './spool.ts';

export type Text = AsyncIterable<string> | Iterable<string>;

export const TASKS_AT_ONCE = 2;
/** Each task is also sent all credentials, so it should be worth that. */
const CHARACTERS_PER_PACKING = 4_000_000;

/**
 * Turns the files of an export into a snapshot, holding little of them at any time. It only cuts them into pieces, and
 * leaves all parsing to the sandbox. Its methods throw an `InputError`.
 */
export class ExportReader {
  /** How many objects it has read, and how many different ones it last packed. */
  readonly counts = { objects: 0, packed: 0 };
  readonly #names: string[] = [];
  readonly #sandbox: Sandbox<Tasks>;
  readonly #onEntry: ((entry: Entry) => void) | undefined;
  readonly #spool = new Spool();
  /** They get their stand-ins together, once all are known. */
  readonly #withSecrets: Entry[] = [];
  readonly #owners = new Set<string>();
  #characters = 0;
  #sharedCharacters = 0;

  constructor(sandbox: Sandbox<Tasks>, onEntry?: (entry: Entry) => void) {
    this.#sandbox = sandbox;
    this.#onEntry = onEntry;
  }

  /** Under the same name as the last, it goes on with that file. */
  read(name: string, text: Text): Promise<void> {
    return this.readPieces(name, this.#piecesOf(text));
  }

  async readPieces(name: string, pieces: AsyncIterable<Piece> | Iterable<Piece>): Promise<void> {
    if (this.#names.length === MAX_EXPORT_FILES)
      throw new InputError('export-too-large', `There are more files than the limit of ${MAX_EXPORT_FILES}.`);
    if (name !== this.#names.at(-1)) this.#names.push(name);
    const file = this.#names.length - 1;
    async function* ofFile(): AsyncGenerator<FilePiece> {
      for await (const piece of pieces) yield { ...piece, file, name };
    }
    const batches = inBatches(ofFile(), ({ text }) => text.length, PIECE_CHARACTERS);
    for await (const answer of overlapping(batches, (batch) => this.#sandbox.run('readPieces', batch)))
      for (const entry of valueOf(answer)) this.#add(entry);
  }

  /** The files of the snapshot, of which the index is the last. With `only`, it has just that file of the export. */
  async *pack(only?: number): AsyncGenerator<readonly [path: string, text: string], void> {
    const files = new Set(only === undefined ? this.#names.keys() : [only]);
    const withSecrets = this.#withSecrets.filter(({ file }) => files.has(file));
    const { entries, credentials } = await this.#sandbox.run('replaceSecrets', withSecrets);
    const hidden = new Spool();
    for (const entry of entries) hidden.add(entry);
    const pages = joined([...this.#spool.pages(), ...hidden.pages()]);

    const places: Record<string, readonly Place[]> = {};
    let objects = 0;
    const batches = inBatches(pages, ({ characters }) => characters, CHARACTERS_PER_PACKING);
    const common = { files, owners: this.#owners, credentials };
    for await (const answer of overlapping(batches, (some) =>
      this.#sandbox.run('packPages', { ...common, pages: some }),
    )) {
      for (const page of valueOf(answer)) {
        places[page.path] = page.places;
        objects += page.objects;
        yield* page.files;
      }
    }
    this.counts.packed = objects;
    const index: Index = { objects, files: this.#names, places };
    yield [INDEX, JSON.stringify(index)];
  }

  async *#piecesOf(text: Text): AsyncGenerator<Piece> {
    const cutter = new Cutter();
    for await (const chunk of text) {
      limitExport('all of its text', (this.#characters += chunk.length));
      yield* cutter.add(chunk);
      await nextTurn();
    }
    yield* cutter.end();
  }

  #add(entry: Entry): void {
    const holdsSecret = mayHoldSecret(entry);
    this.counts.objects++;
    // Each part has a placeholder among the shared objects.
    const isNewOwner = !this.#owners.has(entry.owner?.kindAndName ?? '');
    this.#sharedCharacters +=
      entry.ownership && !holdsSecret ? Number(isNewOwner) * entry.ownership.length : entry.json.length;
    limitExport('the XRs, Secrets and other objects that all cases share', this.#sharedCharacters);
    if (entry.owner) this.#owners.add(entry.owner.kindAndName);
    if (holdsSecret) this.#withSecrets.push(entry);
    else this.#spool.add(entry);
    this.#onEntry?.(entry);
  }
}

function joined(pages: readonly SpooledPage[]): SpooledPage[] {
  return [...groupBy(pages, ({ page }) => page)]
    .sort(([left], [right]) => left - right)
    .map(([page, same]) => ({
      page,
      runs: same.flatMap(({ runs }) => runs),
      characters: same.reduce((sum, { characters }) => sum + characters, 0),
    }));
}

/** Each batch ends with the item that takes it to `size`. */
export async function* inBatches<Item>(
  items: AsyncIterable<Item> | Iterable<Item>,
  sizeOf: (item: Item) => number,
  size: number,
): AsyncGenerator<Item[]> {
  let [batch, total]: [Item[], number] = [[], 0];
  for await (const item of items) {
    batch.push(item);
    total += sizeOf(item);
    if (total < size) continue;
    yield batch;
    [batch, total] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** The results of a task for each item, in order, with a few tasks under way at once. */
async function* overlapping<Item, Result>(
  items: AsyncIterable<Item>,
  task: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  const running: Promise<Result>[] = [];
  for await (const item of items) {
    const result = task(item);
    // It is awaited in its turn, unless an earlier one has failed.
    result.catch(() => {});
    running.push(result);
    if (running.length === TASKS_AT_ONCE) yield* running.splice(0, 1);
  }
  yield* running;
}
