import type { Composition, Step } from '../../engine/composition.ts';
import type { FunctionDeclaration } from '../../engine/function-catalog.ts';
import type { Runtime } from '../../engine/runtime.ts';
import type { FunctionFiles } from '../../functions/sources.ts';
import type { FileReader } from '../../support/bundle.ts';
import { remembered } from '../../support/remembered.ts';
import { FunctionImage } from './function-image.ts';
import { declare, manifestsOf } from './function-index.ts';
import type { InstalledFunction } from './installed-function.ts';
import { withPastedCode } from './pasted-code.ts';
import type { Repository } from './repository.ts';

interface KnownFunction {
  readonly declaration: FunctionDeclaration | undefined;
  readonly files: FunctionFiles;
}

/** A Composition together with the code that it keeps elsewhere in a repository. */
export class CompositionCode<Files extends FileReader = FileReader> {
  readonly repository: Repository & { readonly files: Files };
  readonly #written: Composition;
  readonly #images = new Map<string, FunctionFiles>();
  #pasted: Composition | undefined;

  constructor(written: Composition, repository: Repository & { readonly files: Files }) {
    this.#written = written;
    this.repository = repository;
  }

  /** With its code pasted in. Throws an `InputError`. */
  get composition(): Composition {
    this.#pasted ??= withPastedCode(this.#written, this.repository);
    return this.#pasted;
  }

  /** The part of a runtime that knows the functions. Each is looked up once. */
  functions(find: (name: string) => InstalledFunction | undefined): Pick<Runtime, 'declarationOf' | 'filesOf'> {
    const known = new Map<string, KnownFunction>();
    const lookUp = ({ functionName }: Step): KnownFunction =>
      remembered(known, functionName, (name) => {
        const installed = find(name);
        return { declaration: installed && declare(installed), files: this.#imageOf(installed) };
      });
    return { declarationOf: (step) => lookUp(step).declaration, filesOf: (step) => lookUp(step).files };
  }

  #imageOf(installed: InstalledFunction | undefined): FunctionFiles {
    // Most functions mount nothing, and share one image.
    const hasOwnFiles =
      installed !== undefined && (installed.embedded !== undefined || installed.configMaps.length > 0);
    const key = hasOwnFiles
      ? JSON.stringify(manifestsOf(installed).map(({ file, object }) => [file, object.metadata]))
      : '';
    return remembered(
      this.#images,
      key,
      () => new FunctionImage(this.repository, this.#written, hasOwnFiles ? installed : undefined),
    );
  }
}
