import { MissingSourceError, type SourceTree } from '../../functions/sources.ts';
import { jsonEqual } from '../../manifests/json.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import type { Model, OpenKind, Provision } from './model.ts';

/** One import from the models of the project in a file. */
export interface ModelRequest {
  readonly project: string;
  readonly location: string;
  readonly names: readonly string[];
  /** KCL by default. */
  readonly language?: 'Python';
  /** Whether the repository has that module of Python, so that one is wanted only if a build would replace it. */
  readonly isCommitted?: boolean;
}

export interface ModelProvider {
  provideModels(request: ModelRequest): Provision;
}

/** The models that one XR's functions have imported, which are among its inputs. */
export class ModelReads {
  readonly #provider: ModelProvider;
  readonly #provisions = new Map<string, { readonly request: ModelRequest; readonly provision: Provision }>();

  constructor(provider: ModelProvider) {
    this.#provider = provider;
  }

  read(request: ModelRequest): Provision {
    const provision = this.#provider.provideModels(request);
    this.#provisions.set(JSON.stringify(request), { request, provision });
    return provision;
  }

  /** Whether the other side's models differ. It is taken to have read the same ones. */
  differFrom(other: ModelReads): boolean {
    const differences = [...this.#provisions.values()].map(
      ({ request, provision }) => !jsonEqual(textsOf(provision), textsOf(other.read(request))),
    );
    return differences.includes(true);
  }

  get definitions(): Manifest[] {
    return this.#models.flatMap(({ definition }) => definition ?? []);
  }

  get openKinds(): OpenKind[] {
    return this.#models.flatMap(({ open }) => open ?? []);
  }

  get #models(): Model[] {
    return [...this.#provisions.values()].flatMap(({ provision }) => ('reason' in provision ? [] : provision));
  }
}

function textsOf(provision: Provision): string[] {
  return 'reason' in provision ? [] : provision.map(({ text }) => text);
}

/** A project's models, as a KCL dependency. */
export function modelsTree(project: string, read: (request: ModelRequest) => Provision): SourceTree {
  return {
    files: new Map(),
    path: '',
    locate: () => undefined,
    generate(location, names) {
      const provision = read({ project, location, names });
      if (!('reason' in provision)) return provision;
      throw new MissingSourceError(
        `cannot make the KCL models of ${location.replaceAll('/', '.')}: ${provision.reason}. ` +
          'Build the project, so that its tools leave them in the working tree',
      );
    },
  };
}
