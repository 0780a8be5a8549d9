import path from 'node:path/posix';
import { CONFIG_FILE } from '../../config/config.ts';
import { nameMatcher } from '../../config/name-matcher.ts';
import type { Composition } from '../../engine/composition.ts';
import {
  type FunctionFiles,
  fromRoot,
  holdsFiles,
  isRemote,
  isWithin,
  MissingSourceError,
  type SourceTree,
  withoutPassword,
} from '../../functions/sources.ts';
import { nameOf } from '../../manifests/kubernetes.ts';
import type { DownloadRequest } from '../downloads.ts';
import { type ModelReads, type ModelRequest, modelsTree } from '../models/model-reads.ts';
import { isInPackage } from '../packages/package-contents.ts';
import type { RecordingReader } from '../recording-reader.ts';
import { mountedTree } from './config-map-mounts.ts';
import { type InstalledFunction, manifestsOf } from './installed-function.ts';
import { EMBEDDED_SOURCE, leadsToModels } from './projects.ts';
import { findNear, type Repository } from './repository.ts';

/** The Composition, or whatever else runs the code. */
type Caller = Pick<Composition, 'name' | 'manifest'>;

/** What one function of one Composition finds in its image, put together from the repository. */
export class FunctionImage implements FunctionFiles {
  readonly #repository: Repository<RecordingReader>;
  readonly #composition: Caller;
  readonly #installed: InstalledFunction | undefined;
  /** Stands for all that decides, within one revision, what `find` gives. */
  readonly #key: string;
  readonly #models: ModelReads;
  /** The models that the value being derived has imported. */
  #imported: ModelRequest[] = [];
  readonly #noted = new WeakSet<ModelRequest[]>();

  constructor(
    repository: Repository<RecordingReader>,
    composition: Caller,
    installed: InstalledFunction | undefined,
    models: ModelReads,
  ) {
    this.#models = models;
    this.#repository = repository;
    this.#composition = composition;
    this.#installed = installed;
    // Most functions have no files of their own, and then it does not matter which copy of them an XR is given.
    const hasOwnFiles = installed?.embedded !== undefined || installed?.configMaps.length;
    const places = hasOwnFiles ? manifestsOf(installed).map(({ file, object }) => [file, nameOf(object)]) : [];
    this.#key = JSON.stringify([
      composition.manifest.file,
      composition.name,
      places,
      installed?.shipped && installed.fn.object,
    ]);
  }

  get(file: string): string | undefined {
    return this.#repository.files.get(file);
  }

  keys(folder?: string): Iterable<string> {
    return this.#repository.files.keys(folder);
  }

  derive<Value>(owner: object, variant: string, make: () => Value): Value {
    const { value, imported } = this.#repository.files.derive(owner, this.#key + variant, () => {
      this.#imported = [];
      return { value: make(), imported: this.#imported };
    });
    // An XR that reuses a program has its models as inputs too.
    if (!this.#noted.has(imported)) for (const request of imported) this.#models.read(request);
    this.#noted.add(imported);
    return value;
  }

  find(source: string): SourceTree {
    const shipped = isRemote(source) ? undefined : this.#installed?.shipped;
    if (shipped) return { files: shipped.files, path: fromRoot(source), locate: () => undefined };
    const mapped = this.#mapped(source);
    if (mapped) return mapped;
    if (isRemote(source)) return this.#download(source, { kind: 'module', source });
    const found =
      this.#embedded(source) ?? (this.#installed && mountedTree(this.#installed, source)) ?? this.#near(source);
    if (found) return found;
    throw missing(source, "it is part of the function's image, and is neither beside the Composition nor above it");
  }

  #mapped(source: string): SourceTree | undefined {
    const { config, files } = this.#repository;
    for (const entry of config.sources ?? []) {
      const rest = nameMatcher(entry.composition)(this.#composition.name) ? below(entry.source, source) : undefined;
      if (rest === undefined) continue;
      const location = fromRoot(entry.path, rest);
      if (holdsFiles(files, location)) return this.#inRepository(location);
      throw new MissingSourceError(`${CONFIG_FILE} maps ${source} to "${location}", where there is no file`);
    }
    return undefined;
  }

  #embedded(source: string): SourceTree | undefined {
    const embedded = this.#installed?.embedded;
    const rest = below(EMBEDDED_SOURCE, source);
    if (embedded === undefined || rest === undefined) return undefined;
    const location = fromRoot(embedded.folder, rest);
    const { files } = this.#repository;
    if (!holdsFiles(files, location)) return undefined;
    const models = modelsTree(embedded.project.file, (request) => {
      this.#imported.push(request);
      return this.#models.read(request);
    });
    return {
      ...this.#inRepository(location),
      generatedAt: (folder) => (leadsToModels(embedded.project, folder, files) ? models : undefined),
    };
  }

  #near(source: string): SourceTree | undefined {
    const { files, pathOf } = this.#repository;
    const { file } = this.#composition.manifest;
    if (isInPackage(file)) return undefined;
    const location = findNear(files, pathOf?.(file) ?? file, source);
    return location === undefined ? undefined : this.#inRepository(location);
  }

  #inRepository(location: string): SourceTree {
    const { files, nameOf: shownName } = this.#repository;
    return {
      files,
      path: location,
      locate: (file, position) => ({ file: shownName?.(file) ?? file, line: 1, ...position }),
    };
  }

  #download(source: string, request: DownloadRequest): SourceTree {
    const download = this.#repository.downloads.get(request);
    if ('reason' in download) throw missing(source, download.reason);
    return { files: download.files, path: subfolderOf(source), locate: () => undefined };
  }
}

/** The path of a wanted source within a mapped one. Nothing if it lies outside. */
function below(mapped: string, wanted: string): string | undefined {
  if (isRemote(wanted)) return nameMatcher(mapped)(wanted) ? '' : undefined;
  const [folder, location] = [fromRoot(mapped), fromRoot(wanted)];
  return isWithin(folder, location) ? path.relative(`/${folder}`, `/${location}`) : undefined;
}

/** A git source names a folder of its repository after a double slash. */
function subfolderOf(source: string): string {
  return /^(oci|https?):/.test(source) ? '' : fromRoot(/[^:/]\/\/([^?]*)/.exec(source)?.[1] ?? '');
}

function missing(source: string, reason: string): MissingSourceError {
  const shown = withoutPassword(source);
  return new MissingSourceError(
    `cannot get ${shown}: ${reason}. To use files of the repository in its place, add to ${CONFIG_FILE}:\n` +
      `  sources:\n    - { source: ${JSON.stringify(shown)}, path: FOLDER }`,
  );
}
