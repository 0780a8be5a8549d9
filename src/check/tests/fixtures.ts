import { groupOf } from '../../manifests/kubernetes.ts';
import type { CompositionTest, TestSubject } from '../../repository/composition-tests/composition-test.ts';
import { suiteFolders } from '../../repository/composition-tests/suite-folders.ts';
import { Downloads } from '../../repository/downloads.ts';
import type { OpenKind } from '../../repository/models/model.ts';
import { Revision } from '../../repository/revision.ts';
import { InputError, UnsupportedError } from '../../support/errors.ts';
import { groupBy } from '../../support/group-by.ts';

/** A composition test, as a source of cases and mocks. */
export interface Fixture extends CompositionTest, TestSubject {
  /** Tells it from the others of its revision, and finds it in the other. */
  readonly id: string;
}

export interface RevisionFixtures {
  readonly tests: readonly Fixture[];
  /** The names of all tests, by folder. Undefined where they cannot be read, or not without a download or a real function. */
  readonly names: ReadonlyMap<string, readonly string[] | undefined>;
}

export const NO_FIXTURES: RevisionFixtures = { tests: [], names: new Map() };

/** Every process must make the same plan, so tests are read here with nothing downloaded. They run with downloads later. */
export async function readFixtures(revision: Revision, isWanted: (file: string) => boolean): Promise<RevisionFixtures> {
  const folders = suiteFolders(revision).filter(({ files }) => files.some(isWanted));
  if (folders.length === 0) return NO_FIXTURES;
  const { readSuite } = await import('../../repository/composition-tests/composition-test.ts');
  const downloads = new Downloads('a plan is made without downloads');
  const bare = new Revision({ ...revision.repository, downloads }, revision.documents);
  const tests: Fixture[] = [];
  const names = new Map<string, string[] | undefined>();
  for (const folder of folders) {
    const suite = readSuite(folder, bare);
    names.set(folder.folder, suite.error ? undefined : suite.tests.map(({ name }) => name));
    if (suite.openKinds.some(isDoubtful)) continue;
    for (const namesakes of groupBy(suite.tests, ({ name }) => name).values()) {
      for (const [index, test] of namesakes.entries()) {
        const subject = subjectOf(test);
        if (subject)
          tests.push({ ...test, ...subject, id: `${test.folder}:${test.name}${index > 0 ? `+${index + 1}` : ''}` });
      }
    }
  }
  return { tests, names };
}

/** Outside the domains whose groups follow one convention, a guessed group may not be the one that a function gets. */
function isDoubtful({ apiVersion, isGuessed }: OpenKind): boolean {
  return isGuessed && !/(^|\.)(upbound|crossplane)\.io$/.test(groupOf(apiVersion));
}

function subjectOf(test: CompositionTest): TestSubject | undefined {
  try {
    return test.subject();
  } catch (error) {
    if (error instanceof InputError || error instanceof UnsupportedError) return undefined;
    throw error;
  }
}
