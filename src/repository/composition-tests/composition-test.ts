import { isComposition, isDefinition } from '../../engine/crossplane.ts';
import { fromRoot } from '../../functions/sources.ts';
import { type JsonObject, objectAt, stringAt } from '../../manifests/json.ts';
import { kindOf, nameOf } from '../../manifests/kubernetes.ts';
import { locate, type Manifest, readManifests } from '../../manifests/manifest.ts';
import { InputError, UnsupportedError } from '../../support/errors.ts';
import type { Location } from '../../support/location.ts';
import type { OpenKind } from '../models/model.ts';
import { ModelReads } from '../models/model-reads.ts';
import { folderOf } from '../nearest.ts';
import type { Revision } from '../revision.ts';
import { evaluateSuite, INVALID_TEST, partsOf } from './evaluate.ts';
import type { SuiteFolder } from './suite-folders.ts';

/** One `CompositionTest` of `up test`. */
export interface CompositionTest {
  readonly name: string;
  readonly folder: string;
  readonly at: Location;
  readonly observed: readonly Manifest[];
  readonly extra: readonly Manifest[];
  readonly context: JsonObject;
  readonly assertions: readonly Manifest[];
  /** Whether the XR is written in the test, and is no file of its own. */
  readonly hasInlineXr: boolean;
  /** Throws an `InputError`, or an `UnsupportedError` for a file that the check does not read. */
  subject(): TestSubject;
}

/** The documents that a test holds or names by their paths. */
export interface TestSubject {
  readonly xr: Manifest;
  readonly composition: Manifest;
  readonly xrd: Manifest | undefined;
  readonly credentials: readonly Manifest[];
}

export interface Suite {
  readonly tests: readonly CompositionTest[];
  /** The kinds whose models its code was given without their CRDs. */
  readonly openKinds: readonly OpenKind[];
  /** Why it has no tests. */
  readonly error?: InputError | UnsupportedError;
}

export function readSuite(suite: SuiteFolder, revision: Revision): Suite {
  const models = new ModelReads(revision);
  try {
    return suiteOf(evaluateSuite(suite, revision, models), suite, revision, models);
  } catch (error) {
    return failedSuite(error);
  }
}

export function suiteOf(
  objects: readonly Manifest[],
  suite: SuiteFolder,
  revision: Revision,
  models: ModelReads,
): Suite {
  const tests = objects
    .filter(({ object }) => kindOf(object) === 'CompositionTest')
    .map((manifest, index) => testOf(manifest, index, suite, revision));
  return { tests, openKinds: models.openKinds };
}

export function failedSuite(error: unknown): Suite {
  if (error instanceof InputError || error instanceof UnsupportedError) return { tests: [], openKinds: [], error };
  throw error;
}

function testOf(manifest: Manifest, index: number, suite: SuiteFolder, revision: Revision): CompositionTest {
  const name = nameOf(manifest.object);
  const at = manifest.source ? locate(manifest) : (mentionOf(name, suite, revision) ?? locate(manifest));
  const inline = (field: string): Manifest[] => partsOf({ ...manifest, file: at.file }, 'spec', field);
  const named = (field: string): Manifest[] => {
    const path = stringAt(manifest.object, 'spec', `${field}Path`);
    return path === '' ? [] : manifestsAt(fromRoot(folderOf(suite.project.file), path), revision);
  };
  const one = (field: string, fits = (_: JsonObject): boolean => true): Manifest | undefined => {
    const [found] = inline(field).length > 0 ? inline(field) : named(field);
    if (found && !fits(found.object)) throw new InputError(INVALID_TEST, `its ${field} is a ${kindOf(found.object)}`);
    return found;
  };
  return {
    name: name || `number ${index + 1}`,
    folder: suite.folder,
    at: { file: at.file, line: at.line },
    observed: inline('observedResources'),
    extra: inline('extraResources'),
    context: objectAt(manifest.object, 'spec', 'context') ?? {},
    assertions: inline('assertResources'),
    hasInlineXr: inline('xr').length > 0,
    subject() {
      const [xr, composition] = [one('xr'), one('composition', isComposition)];
      if (xr === undefined) throw new InputError(INVALID_TEST, 'it needs "xr" or "xrPath"');
      if (composition === undefined) throw new InputError(INVALID_TEST, 'it needs "composition" or "compositionPath"');
      return { xr, composition, xrd: one('xrd', isDefinition), credentials: named('functionCredentials') };
    },
  };
}

/** What code gives has no position, so the line that has the test's name stands for it. */
function mentionOf(name: string, { files }: SuiteFolder, { bundle }: Revision): Location | undefined {
  const names = (line: string): boolean => line.includes(`"${name}"`) || line.trimEnd().endsWith(`name: ${name}`);
  return files
    .map((file) => ({ file, line: (bundle.get(file) ?? '').split('\n').findIndex(names) + 1 }))
    .find(({ line }) => name !== '' && line > 0);
}

/** The revision's own documents where it has them, so that what is compiled from them is shared. */
function manifestsAt(file: string, { bundle, config, documents: { byRole } }: Revision): Manifest[] {
  const text = bundle.get(file);
  if (text === undefined) {
    const isSeen = config.paths === undefined && /\.(ya?ml|json)$/i.test(file) && !/credential|secret/i.test(file);
    throw isSeen
      ? new InputError(INVALID_TEST, `there is no file ${file}`)
      : new UnsupportedError(`it reads ${file}, which is not among the checked files`);
  }
  const known = [...byRole.composition, ...byRole.xrd].filter((found) => found.file === file);
  return readManifests(file, text).map(
    (read) =>
      known.find(({ object }) => kindOf(object) === kindOf(read.object) && nameOf(object) === nameOf(read.object)) ??
      read,
  );
}
