import { hash } from 'node:crypto';
import type { Config } from '../../../config/schema.ts';
import { mappingsFor } from '../../../engine/pipeline/function-catalog.ts';
import type { FunctionSource, SourceCode } from '../../../engine/pipeline/program.ts';
import { fromRoot, MissingSourceError } from '../../../functions/sources.ts';
import { compareBytewise, stringAt } from '../../../manifests/json.ts';
import type { Bundle } from '../../../support/bundle.ts';
import { remembered } from '../../../support/remembered.ts';
import type { Model } from '../../models/model.ts';
import type { ModelReads } from '../../models/model-reads.ts';
import type { RecordingReader } from '../../recording-reader.ts';
import type { InstalledFunction } from '../installed-function.ts';
import type { Repository } from '../repository.ts';
import { LANGUAGE_MARKERS, readSource, type WrittenSource } from './read-source.ts';

type Mapping = NonNullable<Config['functions']>[number];

const digests = new WeakMap<object, string>();

/** The entries of `functions` that name code in the repository. Each revision has its own. */
export function sourceMappings({ functions = [] }: Config): Mapping[] {
  return functions.filter(({ path, command }) => path !== undefined || command !== undefined);
}

/** Nothing if the repository does not have the function's code, or if that is only a built-in's input. */
export function functionSource(
  name: string,
  installed: InstalledFunction | undefined,
  repository: Repository<RecordingReader>,
  models: ModelReads,
): FunctionSource | undefined {
  const [mapping] = mappingsFor(
    name,
    stringAt(installed?.fn.object, 'spec', 'package'),
    sourceMappings(repository.config),
  );
  const embedded = installed?.embedded;
  if (mapping === undefined && (embedded === undefined || embedded.builtin)) return undefined;
  const folder = mapping?.path === undefined ? (embedded?.folder ?? '') : fromRoot(mapping.path);
  return folderSource({ folder, command: mapping?.command, project: embedded?.project.file }, repository, models);
}

/** `project` is the file of the project whose models the code may import. */
export function folderSource(
  { folder, command, project }: Pick<SourceCode, 'folder' | 'command'> & { readonly project: string | undefined },
  { config, files, nameOf = (file) => file }: Repository<RecordingReader>,
  models: ModelReads,
): FunctionSource {
  const read = (): SourceCode => {
    const written = files.derive(config, `source ${folder}`, () => readSource(folder, files));
    if (written.build.language === 'none' && command === undefined)
      throw new MissingSourceError(
        `the folder "${folder}" has none of ${LANGUAGE_MARKERS.join(', ')}. Give the function a "command" in crosscheck.yaml`,
      );
    const made = project === undefined ? [] : modelsFor(written, project, models);
    const parts = [
      remembered(digests, written, () => digestOf(written.build, sorted(written.files))),
      ...made.map((model) => remembered(digests, model, () => digestOf(model.file, model.text))),
    ];
    return { ...withModels(written, made), folder, command, digest: digestOf(folder, command, parts) };
  };
  let code: SourceCode | undefined;
  return { folder, nameOf, read: () => (code ??= read()) };
}

function modelsFor({ models: imported = [] }: WrittenSource, project: string, models: ModelReads): Model[] {
  // All are asked for before any is found lacking, so that they are downloaded together.
  const provisions = imported.map((model) => models.read({ project, ...model, names: [], language: 'Python' }));
  return provisions.flatMap((provision, index) => {
    if (!('reason' in provision)) return provision;
    throw new MissingSourceError(`cannot make the Python models of ${imported[index]?.location}: ${provision.reason}`);
  });
}

/** A model is either Python already, or a schema to generate that from. */
function withModels({ build, files }: WrittenSource, models: readonly Model[]): Pick<SourceCode, 'build' | 'files'> {
  if (build.language !== 'Python' || models.length === 0) return { build, files };
  const all = new Map(files);
  const schemas: Record<string, string> = {};
  for (const { file, text } of models) {
    const location = fromRoot(build.modelsFolder, file);
    if (file.endsWith('.json')) schemas[file.replace(/\.json$/, '.py')] = text;
    else if (!all.has(location)) all.set(location, text);
  }
  return { build: { ...build, schemas }, files: all };
}

const sorted = (files: Bundle): [string, string][] => [...files].sort(([a], [b]) => compareBytewise(a, b));
const digestOf = (...parts: readonly unknown[]): string => hash('sha256', JSON.stringify(parts));
