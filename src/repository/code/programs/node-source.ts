import { type Build, FUNCTION_CRASHED } from '../../../engine/pipeline/program.ts';
import { fromRoot } from '../../../functions/sources.ts';
import { type Json, objectAt, stringAt } from '../../../manifests/json.ts';
import { InputError, messageOf } from '../../../support/errors.ts';
import type { SourceFiles } from './source-files.ts';

const USUAL_MAIN = 'dist/main.js';

export function readNode(folder: string, files: SourceFiles): Build {
  const manifest = packageIn(folder, files);
  const folders = new Set([folder]);
  for (const current of folders) {
    files.takeFolder(current);
    const found = packageIn(current, files);
    for (const version of Object.values({ ...objectAt(found, 'devDependencies'), ...objectAt(found, 'dependencies') }))
      if (typeof version === 'string' && /^(file:|\.\.?\/)/.test(version))
        folders.add(fromRoot(current, version.replace(/^file:/, '')));
  }
  // The function template has a `main` that nothing builds.
  const main = stringAt(manifest, 'main');
  const isReal = fromRoot(main).includes('/') || files.taken.has(fromRoot(folder, main));
  const started = /^node +(?:-\S+ +)*([^\s-]\S*)/.exec(stringAt(manifest, 'scripts', 'start'))?.[1];
  return {
    language: 'Node',
    main: started ?? (isReal ? main : USUAL_MAIN),
    versions: stringAt(manifest, 'engines', 'node'),
  };
}

function packageIn(folder: string, files: SourceFiles): Json {
  const file = fromRoot(folder, 'package.json');
  try {
    return JSON.parse(files.take(file) ?? '{}') as Json;
  } catch (error) {
    throw new InputError(FUNCTION_CRASHED, `the function cannot be built: ${messageOf(error)}`, { file, line: 1 });
  }
}
