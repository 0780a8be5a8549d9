import path from 'node:path/posix';
import { isList, type Json, type JsonObject, mapValues, objectAt } from '../../manifests/json.ts';
import { type Manifest, readManifests } from '../../manifests/manifest.ts';
import { InputError, UnsupportedError } from '../../support/errors.ts';
import { remembered } from '../../support/remembered.ts';
import type { Workspace } from './workspace.ts';

/** The names that hooks know the inputs by. */
const INPUT_NAMES = {
  XR: 'xr',
  Claim: 'claim',
  Composition: 'composition',
  Functions: 'functions',
  CRDs: 'crds',
  ObservedResources: 'observed-resources',
  ExtraResources: 'extra-resources',
  FunctionCredentials: 'function-credentials',
};

/** The files that one test names. */
export class TestFiles {
  /** The suite's. */
  readonly folder: string;
  readonly #workspace: Workspace;
  readonly #copies = new Map<string, string>();

  constructor(workspace: Workspace, suiteFile: string) {
    this.#workspace = workspace;
    this.folder = path.dirname(path.join(workspace.root, suiteFile));
  }

  /** The `.Inputs` of a hook. From here on the test reads copies, so that a hook can edit them. */
  copied(inputs: JsonObject): JsonObject {
    const copy = (written: Json | undefined): Json => {
      if (isList(written)) return written.map(copy);
      if (typeof written !== 'string') return '';
      return remembered(
        this.#copies,
        this.#resolve(written),
        (original) => this.#workspace.shell?.copy(original) ?? original,
      );
    };
    return {
      ...mapValues(INPUT_NAMES, (field) => copy(inputs[field])),
      ContextFiles: mapValues(objectAt(inputs, 'context-files') ?? {}, copy),
      ContextValues: objectAt(inputs, 'context-values') ?? {},
    };
  }

  text(written: string): string {
    const original = this.#resolve(written);
    const text = this.#workspace.read(this.#copies.get(original) ?? original);
    if (text === undefined) throw this.#notFound(written);
    return text;
  }

  /** The documents of a file, or of the YAML files in a folder. Each is named for the repository's file. */
  manifests(written: string): Manifest[] {
    if (written === '') return [];
    const original = this.#resolve(written);
    const current = this.#copies.get(original) ?? original;
    const files =
      this.#workspace.read(current) === undefined
        ? this.#workspace.list(current).filter((file) => /\.ya?ml$/.test(file))
        : [current];
    if (files.length === 0) throw this.#notFound(written);
    return files.sort().flatMap((file) => {
      const name = path.relative(this.#workspace.root, path.join(original, path.relative(current, file)));
      return readManifests(name, this.#workspace.read(file) ?? '');
    });
  }

  #resolve(written: string): string {
    return path.resolve(this.folder, written);
  }

  #notFound(written: string): Error {
    const isOutside =
      written.startsWith('~') || path.relative(this.#workspace.root, this.#resolve(written)).startsWith('..');
    return isOutside
      ? new UnsupportedError(`${written} is outside the checked folder`)
      : new InputError('unreadable-file', `there is no ${written}`);
  }
}
