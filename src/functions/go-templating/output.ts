import type { Route } from '../../languages/gotemplate/runtime/route.ts';
import type { JsonObject } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import type { Origin } from '../origin.ts';
import { overwrittenDocuments, readDocuments } from './documents.ts';

/** What a template does beside writing, which a run fills in as it goes. */
export interface Tally {
  usesChance: boolean;
  usesMapOrder: boolean;
  readonly absent: Path[];
  readonly route: Route;
}

/** What a template wrote. Several reconciles may share it, so each fact about it is worked out once. */
export class Output {
  readonly bytes: string;
  readonly tally: Tally;
  readonly hasMissingValue: boolean;
  #documents: JsonObject[] | undefined;
  #mayBeGarbled: boolean | undefined;
  #overwritesDocument: boolean | undefined;

  constructor(bytes: string, tally: Tally) {
    this.bytes = bytes;
    this.tally = tally;
    // Without the brackets, which toJson escapes.
    this.hasMissingValue = bytes.includes('no value') || bytes.includes('nil');
  }

  /** See `readDocuments`. */
  documents(origin: Origin, session: object | undefined): JsonObject[] {
    return (this.#documents ??= readDocuments(this.bytes, origin, session));
  }

  mayBeGarbled(): boolean {
    return (this.#mayBeGarbled ??= /%!|\+[012]|map\[/.test(this.bytes));
  }

  overwritesDocument(): boolean {
    return (this.#overwritesDocument ??= overwrittenDocuments(this.bytes).length > 0);
  }
}
