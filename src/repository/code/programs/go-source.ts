import type { Build } from '../../../engine/pipeline/program.ts';
import { fromRoot, isWithin } from '../../../functions/sources.ts';
import type { SourceFiles } from './source-files.ts';

const LOCAL_REPLACEMENT = /^(?:replace)?[ \t]*(\S+)(?:[ \t]+v\S+)?[ \t]+=>[ \t]+(\.\S*)/gm;
const QUOTED_PATH = /"([\w./~-]+)"/g;

/** Of a module that go.mod takes from another folder, only the imported packages count, since models are very large. */
export function readGo(folder: string, files: SourceFiles): Build {
  files.takeFolder(folder);
  const modules = [...(files.take(fromRoot(folder, 'go.mod')) ?? '').matchAll(LOCAL_REPLACEMENT)].map(
    ([, name = '', location = '']) => ({ name, root: fromRoot(folder, location) }),
  );
  for (const { root } of modules) files.take(fromRoot(root, 'go.mod'));
  const imported = new Set<string>();
  // The loop also visits the files that it adds.
  for (const [file, text] of files.taken) {
    if (!file.endsWith('.go')) continue;
    for (const [, quoted = ''] of text.matchAll(QUOTED_PATH)) {
      const module = modules.find(({ name }) => isWithin(name, quoted));
      if (module === undefined || imported.has(quoted)) continue;
      imported.add(quoted);
      const location = fromRoot(module.root, quoted.slice(module.name.length));
      files.takeFolder(location, (found) => !found.endsWith('.go') || fromRoot(found, '..') === location);
    }
  }
  return { language: 'Go' };
}
