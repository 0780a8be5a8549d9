import { composedTypeOf } from '../../engine/composition.ts';
import { isComposition, isDefinition } from '../../engine/crossplane.ts';
import { definedKinds } from '../../engine/roles.ts';
import { type JsonObject, stringAt } from '../../manifests/json.ts';
import { groupKindOf, kindOf } from '../../manifests/kubernetes.ts';
import { type Manifest, readManifests } from '../../manifests/manifest.ts';
import type { Bundle } from '../../support/bundle.ts';
import { InputError } from '../../support/errors.ts';
import { remembered } from '../../support/remembered.ts';
import { PACKAGE_FILE } from '../downloads.ts';
import { type Dependency, dependenciesOf } from './dependencies.ts';

const SCHEME = 'xpkg://';

/** Whether the `file` of a manifest or a location stands for a package. It has no version, so both sides have the same. */
export const isInPackage = (file: string): boolean => file.startsWith(SCHEME);
export const packageOfFile = (file: string): string => file.slice(SCHEME.length);

/** The documents of a Provider or Configuration. There can be hundreds of large ones, so only those in use are parsed. */
export class PackageContents {
  /** The Providers and Configurations that it depends on. */
  readonly dependencies: readonly Dependency[];
  readonly functions: readonly Dependency[];
  /** The tag that a range led to. */
  readonly version: string | undefined;
  readonly #file: string;
  readonly #documents: readonly string[];
  readonly #parsed = new Map<string, Manifest[]>();
  readonly #definitions = new Map<string, Manifest | null>();
  readonly #compositions = new Map<string, Manifest[]>();
  #likelyKinds: string[] | undefined;

  constructor(name: string, files: Bundle) {
    this.#file = SCHEME + name;
    this.#documents = (files.get(PACKAGE_FILE) ?? '').split(/^---[ \t]*\r?\n/m);
    this.version = files.get('version');
    const needed = this.#mentioning(['meta.pkg.crossplane.io/']).flatMap(dependenciesOf);
    this.dependencies = needed.filter(({ kind }) => kind !== 'Function');
    this.functions = needed.filter(({ kind }) => kind === 'Function');
  }

  compositionsOf(groupKind: string): Manifest[] {
    return remembered(this.#compositions, groupKind, () =>
      this.#mentioning(['compositeTypeRef', groupKind.slice(0, groupKind.indexOf('.'))]).filter(
        ({ object }) => isComposition(object) && groupKindOf(composedTypeOf(object)) === groupKind,
      ),
    );
  }

  /** The kinds that it defines, claims included, and maybe a few more: this reads the text without parsing it. */
  likelyKinds(): string[] {
    this.#likelyKinds ??= this.#documents.flatMap((text) => {
      const valuesOf = (field: RegExp): string[] => [
        ...new Set([...text.matchAll(field)].map(([, value = '']) => value)),
      ];
      const kinds = text.includes('ResourceDefinition') ? valuesOf(/\bkind"?: *["']?([A-Z]\w*)/g) : [];
      return valuesOf(/\bgroup"?: *["']?([a-z\d-]+(?:\.[a-z\d-]+)+)/g).flatMap((group) =>
        kinds.filter((kind) => !kind.endsWith('ResourceDefinition')).map((kind) => `${kind}.${group}`),
      );
    });
    return this.#likelyKinds;
  }

  /** The CRD or XRD of a kind. */
  definitionOf(groupKind: string): Manifest | undefined {
    const find = (): Manifest | null => {
      const [kind = '', ...group] = groupKind.split('.');
      const namesKind = new RegExp(String.raw`\bkind"?:\s*["']?${kind}\b`);
      const candidates = /^\w+$/.test(kind) ? this.#mentioning([group.join('.'), kind], namesKind) : [];
      return candidates.find(({ object }) => kindsDefinedBy(object).includes(groupKind)) ?? null;
    };
    return remembered(this.#definitions, groupKind, find) ?? undefined;
  }

  #mentioning(words: readonly string[], pattern?: RegExp): Manifest[] {
    return this.#documents
      .filter((text) => words.every((word) => text.includes(word)) && (pattern?.test(text) ?? true))
      .flatMap((text) => remembered(this.#parsed, text, () => this.#parse(text)));
  }

  /** A document that does not parse defines nothing, and is no fault of the repository. */
  #parse(text: string): Manifest[] {
    try {
      return readManifests(this.#file, text);
    } catch (error) {
      if (error instanceof InputError) return [];
      throw error;
    }
  }
}

export function kindDefinedBy(object: JsonObject): string | undefined {
  return kindOf(object) === 'CustomResourceDefinition' || isDefinition(object)
    ? `${stringAt(object, 'spec', 'names', 'kind')}.${stringAt(object, 'spec', 'group')}`
    : undefined;
}

/** An XRD defines its claim too. */
export function kindsDefinedBy(object: JsonObject): string[] {
  return isDefinition(object) ? definedKinds(object) : [kindDefinedBy(object) ?? []].flat();
}
