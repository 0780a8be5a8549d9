import type { EndpointCaller } from '../../engine/pipeline/function-settings.ts';
import { LIST_TESTS } from '../../engine/pipeline/program.ts';
import { isObject, type Json, listAt, stringAt } from '../../manifests/json.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import { InputError, messageOf, UnsupportedError } from '../../support/errors.ts';
import { folderSource } from '../code/programs/function-source.ts';
import { ModelReads } from '../models/model-reads.ts';
import { RecordingReader } from '../recording-reader.ts';
import type { Revision } from '../revision.ts';
import { failedSuite, type Suite, suiteOf } from './composition-test.ts';
import { INVALID_TEST } from './evaluate.ts';
import type { SuiteFolder } from './suite-folders.ts';

/** Its main.py is run as a function of the project would be: in isolation, and with the same models. */
export async function readPythonSuite(suite: SuiteFolder, revision: Revision, call: EndpointCaller): Promise<Suite> {
  const models = new ModelReads(revision);
  try {
    return suiteOf(await objectsOf(suite, revision, models, call), suite, revision, models);
  } catch (error) {
    return failedSuite(error);
  }
}

async function objectsOf(
  { folder, project }: SuiteFolder,
  revision: Revision,
  models: ModelReads,
  call: EndpointCaller,
): Promise<Manifest[]> {
  const repository = { ...revision.repository, files: new RecordingReader(revision.sharedFiles) };
  const code = folderSource({ folder, project: project.file }, repository, models).read();
  if (code.build.language !== 'Python' || code.build.layout !== 'up')
    throw new UnsupportedError('it is a Python package, and only a bare main.py is run');
  const { crash, context } = await call({ code, env: {}, args: [LIST_TESTS] }, {}).catch((error: unknown) => {
    throw new UnsupportedError(messageOf(error));
  });
  if (crash) throw new InputError(INVALID_TEST, `its code ${crash.message}`, crash.location);
  const objects = listAt(JSON.parse(stringAt(context, 'tests') || '[]') as Json).filter(isObject);
  return objects.map((object) => ({ object, file: `${folder}/main.py` }));
}
