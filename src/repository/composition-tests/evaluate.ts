import { RENDER_TIME } from '../../engine/crossplane.ts';
import { Fatal } from '../../functions/fatal.ts';
import { PROJECT_PINS } from '../../functions/kcl/older-releases.ts';
import { programFor } from '../../functions/kcl/source.ts';
import { fromRoot } from '../../functions/sources.ts';
import { toText } from '../../languages/go/bytes.ts';
import { TemplateError } from '../../languages/gotemplate/errors.ts';
import { sprigFunctions } from '../../languages/gotemplate/sprig/functions.ts';
import { TemplateCompiler } from '../../languages/gotemplate/template.ts';
import { KclError } from '../../languages/kcl/errors.ts';
import { isList, isObject, type Json, valueAt } from '../../manifests/json.ts';
import { type Manifest, readManifests } from '../../manifests/manifest.ts';
import { readUserFile } from '../../manifests/yaml/user-file.ts';
import { InputError, UnsupportedError } from '../../support/errors.ts';
import { FunctionImage } from '../code/function-image.ts';
import { EMBEDDED_SOURCE } from '../code/projects.ts';
import type { ModelReads } from '../models/model-reads.ts';
import { RecordingReader } from '../recording-reader.ts';
import type { Revision } from '../revision.ts';
import type { SuiteFolder } from './suite-folders.ts';

export const INVALID_TEST = 'invalid-test';

const NOW = Date.parse(RENDER_TIME);
const NO_SPEC = {};
const templates = new TemplateCompiler('', sprigFunctions);

/** The objects that a folder's code gives. Throws an `InputError`, or an `UnsupportedError` if it cannot be run here. */
export function evaluateSuite(suite: SuiteFolder, revision: Revision, models: ModelReads): Manifest[] {
  const { folder, language } = suite;
  if (language === 'Python') throw new UnsupportedError('it is written in Python, which needs --run-functions');
  if (language === 'Go') throw new UnsupportedError('it is written in Go');
  if (language === 'YAML') return readYamlSuite(`${folder}/test.yaml`, revision);
  const items = valueAt(language === 'KCL' ? runKcl(suite, revision, models) : runTemplates(suite, revision), 'items');
  if (!isList(items)) throw new InputError(INVALID_TEST, 'it gives no list called "items"');
  const file = [`${folder}/main.k`, ...suite.files].find(
    (found) => /\.k$|tmpl$/.test(found) && revision.bundle.has(found),
  );
  return items.filter(isObject).map((object) => ({ object, file: file ?? folder }));
}

function readYamlSuite(file: string, { bundle }: Revision): Manifest[] {
  return readManifests(file, bundle.get(file) ?? '').flatMap((manifest) =>
    isList(manifest.object.items) ? partsOf(manifest, 'items') : [manifest],
  );
}

/** The object at a path of another, or those in the list there, each with its own position. */
export function partsOf({ object, file, source }: Manifest, ...path: readonly string[]): Manifest[] {
  const value = valueAt(object, ...path) ?? null;
  const partAt = (part: Json, ...index: readonly number[]): Manifest[] =>
    isObject(part)
      ? [{ object: part, file, ...(source && { source: { ...source, path: [...source.path, ...path, ...index] } }) }]
      : [];
  return isList(value) ? value.flatMap((part, index) => partAt(part, index)) : partAt(value);
}

/** It is built as a function of the project would be, with the same dependencies and models. */
function runKcl({ project, folder }: SuiteFolder, revision: Revision, models: ModelReads): Json | undefined {
  const { bundle, repository, sharedFiles } = revision;
  const embedded = { package: folder, folder, project, builtin: 'function-kcl' } as const;
  const files = new FunctionImage(
    { ...repository, files: new RecordingReader(sharedFiles) },
    { name: folder, manifest: project },
    { file: project.file, fn: project, configMaps: [], embedded },
    models,
  );
  // Relative paths start in the folder, and those from `file.modpath()` at the top of the repository.
  const get = (name: string): string => {
    const text = bundle.get(fromRoot(folder, name)) ?? bundle.get(name);
    if (text === undefined) throw new UnsupportedError(`it reads ${name}, which is not among the checked files`);
    return text;
  };
  const keys = (): string[] => [...bundle.keys()].flatMap((file) => [file, file.replace(`${folder}/`, '')]);
  try {
    const program = programFor(NO_SPEC, EMBEDDED_SOURCE, { files, env: {}, pinned: PROJECT_PINS.up });
    return program.run({ files: { get, keys }, now: NOW, seed: folder })[0];
  } catch (error) {
    if (error instanceof Fatal) throw new InputError(INVALID_TEST, error.message);
    if (!(error instanceof KclError)) throw error;
    throw new InputError(INVALID_TEST, error.message, bundle.has(error.location.file) ? error.location : undefined);
  }
}

/** `up` joins the files as YAML documents, and reads only the first that holds anything. */
function runTemplates({ folder, files }: SuiteFolder, { bundle }: Revision): Json | undefined {
  const text = files
    .filter((file) => !/\/\.[^/]*$/.test(file))
    .map((file) => `${bundle.get(file)}\n---\n`)
    .join('');
  try {
    const output = toText(templates.compile(text).render(null, { missingKey: 'default', seed: folder, now: NOW }));
    return readUserFile(folder, output)[0]?.value;
  } catch (error) {
    if (error instanceof TemplateError || error instanceof InputError)
      throw new InputError(INVALID_TEST, error.message);
    throw error;
  }
}
