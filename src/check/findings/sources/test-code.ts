import type { Matcher } from '../../../config/name-matcher.ts';
import { isWithin } from '../../../functions/sources.ts';
import { listAt, stringAt } from '../../../manifests/json.ts';
import { suiteFolders } from '../../../repository/composition-tests/suite-folders.ts';
import type { Revision } from '../../../repository/revision.ts';

/** The names that `kcl test`, `go test` and pytest look for. KCL and Go leave such files out of a program. */
const TEST_FILE = /(_test\.(k|go|py)|(^|\/)(test_[^/]*|conftest)\.py)$/;
/** `test` is as often the name of an environment, so it counts only at the top of the repository or of a function. */
const TEST_FOLDER = /^(test\/|(.*\/)?tests\/)/;
const USES_TESTS = /^\s*((import|from)\s.*|\S+\s*=\s*\{\s*path\s*=.*)\btests?\b/m;
const CODE_FILE = /(\.(k|py)|(^|\/)kcl\.mod)$/;

/** Tells the files that test functions or Compositions, and so are no part of one. */
export function testCode(revisions: readonly Revision[], functionFolders: readonly string[]): Matcher {
  const compositions = revisions.flatMap(({ documents }) => documents.byRole.composition);
  const testFolderOf = (file: string): string | undefined => {
    const root = functionFolders.find((folder) => isWithin(folder, file));
    // A function may itself be called "tests".
    const start = root === undefined ? 0 : file.indexOf('/', root.length + 1) + 1;
    const [found] = TEST_FOLDER.exec(file.slice(start)) ?? [];
    return found && file.slice(0, start) + found;
  };
  const isUsed = (): boolean =>
    compositions
      .flatMap(({ object }) => listAt(object, 'spec', 'pipeline'))
      .map((step) => stringAt(step, 'input', 'spec', 'source').trim())
      .some((source) => USES_TESTS.test(source) || /^(\S*\/)?tests?(\/\S*)?$/.test(source)) ||
    revisions.some(({ bundle }) =>
      [...bundle].some(
        ([file, text]) => CODE_FILE.test(file) && !TEST_FILE.test(file) && !testFolderOf(file) && USES_TESTS.test(text),
      ),
    );
  const suites = revisions.flatMap(suiteFolders);
  let areFoldersUsed: boolean | undefined;
  return (file) => {
    if (TEST_FILE.test(file) || suites.some(({ folder }) => isWithin(folder, file))) return true;
    const folder = testFolderOf(file);
    if (folder === undefined || compositions.some((composition) => composition.file.startsWith(folder))) return false;
    areFoldersUsed ??= isUsed();
    return !areFoldersUsed;
  };
}
