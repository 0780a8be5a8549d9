import type { Json } from '../manifests/json.ts';
import { replaceSecretFields } from './fields.ts';
import { Masker } from './masker.ts';
import { SHORTEST_COPY } from './spellings.ts';

interface FieldChange {
  readonly path: string;
  readonly before?: Json;
  readonly after?: Json;
  readonly lines?: readonly string[];
}

interface ResourceChange {
  readonly resource: string;
  readonly apiVersion: string;
  readonly kind: string;
  readonly reason?: string;
  readonly replacing?: readonly string[];
  readonly fields: readonly FieldChange[];
}

/**
 * Masks the comparison of two sides, in which a changed secret must still show as a change.
 *
 * A changed field no longer says that it sits in a Secret. So compare `base` and `head` as they are here, where each
 * distinct secret value has a stand-in that is long enough to be masked as a copy.
 */
export class ChangeMasker<Side extends Json> {
  readonly base: Side;
  readonly head: Side;
  readonly #masker: Masker;

  constructor(base: Side, head: Side, known: Masker) {
    const standIns = new Map<Json, string>();
    const standInFor = (secret: Json): string => {
      const standIn = standIns.get(secret) ?? `\uE000${String(standIns.size).padEnd(SHORTEST_COPY, '\uE001')}`;
      standIns.set(secret, standIn);
      return standIn;
    };
    this.base = replaceSecretFields(base, standInFor) as Side;
    this.head = replaceSecretFields(head, standInFor) as Side;
    this.#masker = new Masker(standIns.values(), known);
  }

  /** Such text must be compared whole: its lines or fields, taken alone, might not be recognised. */
  readonly holdsSecret = (text: string): boolean => this.#masker.text(text) !== text;

  resource<T extends ResourceChange>(change: T): T {
    return {
      ...change,
      resource: this.#masker.name(change.resource),
      apiVersion: this.#masker.name(change.apiVersion),
      kind: this.#masker.name(change.kind),
      ...(change.reason !== undefined && { reason: this.#masker.text(change.reason) }),
      ...(change.replacing && { replacing: change.replacing.map((path) => this.#masker.path(path)) }),
      fields: change.fields.map((field) => this.field(field)),
    };
  }

  field({ path, before, after, lines }: FieldChange): FieldChange {
    return {
      path: this.#masker.path(path),
      ...(before !== undefined && { before: this.#masker.json(before) }),
      ...(after !== undefined && { after: this.#masker.json(after) }),
      ...(lines && { lines: lines.map((line) => this.#masker.text(line)) }),
    };
  }
}
