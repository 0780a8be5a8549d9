import type { FieldChange } from '../../diff/change.ts';
import { diffFields } from '../../diff/fields.ts';
import type { JsonObject } from '../../manifests/json.ts';
import { maskField, withStandIns } from '../../secrets/changes.ts';
import type { Masker } from '../../secrets/masker.ts';
import type { FileReader } from '../../support/bundle.ts';
import { excerptOf } from '../../support/excerpt.ts';
import type { Location } from '../../support/location.ts';
import { remembered } from '../../support/remembered.ts';
import type { Place } from './explanation.ts';

/** Masks everything of the user's that goes into an explanation. */
export class Presenter {
  readonly #masker: Masker;
  readonly #sources: Pick<FileReader, 'get'>;
  readonly #maskedSources = new Map<string, string>();

  constructor(masker: Masker, sources: Pick<FileReader, 'get'>) {
    this.#masker = masker;
    this.#sources = sources;
  }

  text(text: string): string {
    return this.#masker.text(text);
  }

  name(name: string): string {
    return this.#masker.name(name);
  }

  object(object: JsonObject): JsonObject {
    return this.#masker.json(object) as JsonObject;
  }

  changes(before: JsonObject, after: JsonObject): FieldChange[] {
    const { base, head } = withStandIns(before, after, this.#masker);
    return diffFields(base, head, { wholeTexts: true }).map((field) => maskField(field, this.#masker));
  }

  place(location: Location | undefined): Place {
    return location ? { ...location, file: this.name(location.file) } : {};
  }

  placeWithExcerpt(location: Location): Place & { readonly excerpt?: string } {
    const source = remembered(this.#maskedSources, location.file, (file) =>
      this.#masker.source(this.#sources.get(file) ?? ''),
    );
    const excerpt = source === '' ? undefined : excerptOf(source, location);
    return { ...this.place(location), ...(excerpt && { excerpt }) };
  }
}
