import { isWithin } from '../../functions/sources.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import { groupBy } from '../../support/group-by.ts';
import { isUpbound, testsFolderOf } from '../code/projects.ts';
import { isProject } from '../packages/dependencies.ts';
import type { Revision } from '../revision.ts';

export type Language = 'KCL' | 'Python' | 'Go' | 'Go templates' | 'YAML';

/** A folder that `up test` makes tests from. */
export interface SuiteFolder {
  readonly project: Manifest;
  readonly folder: string;
  readonly language: Language;
  /** Without the models that are linked into it. */
  readonly files: readonly string[];
}

/** The files that tell a folder's language, in the order that `up` looks for them. */
export const MARKERS = { 'kcl.mod': 'KCL', 'main.py': 'Python', 'pyproject.toml': 'Python', 'go.mod': 'Go' } as const;

/** The folders of composition tests. Those of end-to-end and Operation tests are left out, since their code needs secrets. */
export function suiteFolders({ bundle, documents }: Revision): SuiteFolder[] {
  return documents.byRole.required
    .filter(({ object }) => isProject(object))
    .flatMap((project) => {
      const root = testsFolderOf(project);
      const start = root === '' ? 0 : root.length + 1;
      const below = [...bundle.keys()].filter((file) => isWithin(root, file) && file.includes('/', start));
      return [...groupBy(below, (file) => file.slice(0, file.indexOf('/', start)))].flatMap(([folder, all]) => {
        const files = all.filter((file) => !/^\/models?\//.test(file.slice(folder.length))).sort();
        const language = languageOf(folder, files);
        const mentions = (kind: RegExp): boolean => files.some((file) => kind.test(bundle.get(file) ?? ''));
        // Only the marker of a folder in Go is read.
        const isOther = /\/(e2e|operation)test-[^/]*$/.test(folder) || mentions(/\b(E2E|Operation)Test\b/);
        const isSuite = mentions(/\bCompositionTest\b/) || (!isOther && language === 'Go' && isUpbound(project));
        return language && isSuite ? [{ project, folder, language, files }] : [];
      });
    });
}

function languageOf(folder: string, files: readonly string[]): Language | undefined {
  const [, marked] = Object.entries(MARKERS).find(([name]) => files.includes(`${folder}/${name}`)) ?? [];
  if (marked) return marked;
  if (files.every((file) => /\.(go)?tmpl$/.test(file))) return 'Go templates';
  return files.includes(`${folder}/test.yaml`) ? 'YAML' : undefined;
}
