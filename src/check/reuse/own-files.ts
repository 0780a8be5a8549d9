import { jsonEqual } from '../../manifests/json.ts';
import { nameOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import type { Revision } from '../../repository/revision.ts';
import { groupBy } from '../../support/group-by.ts';

/** A plan reads none of these. A case does, through the reader that keeps its record. */
const SOURCE_OR_PROSE = /\.(?:k|tmpl|gotmpl|tpl|md)$/;

/** The files whose text reaches a case only if that case reads them, so that an edit to one leaves the others' outcomes. */
export interface OwnFiles {
  /** They hold XRs and nothing else. Even whether they exist matters only to their own cases. */
  readonly ofXrs: ReadonlySet<string>;
  /** Templates, KCL and Compositions that every side has. All cases see what the Compositions are chosen by. */
  readonly ofCode: ReadonlySet<string>;
}

export function ownFilesOf(sides: readonly Revision[]): OwnFiles {
  const contents = sides.map(contentsOf);
  // Tests read their expected output directly.
  const expected = new Set(sides.flatMap(({ config }) => (config.tests ?? []).map((test) => test.expected)));
  const files = [...new Set(sides.flatMap(({ bundle }) => [...bundle.keys()]))].filter((file) => !expected.has(file));
  const isOfXrs = (file: string): boolean =>
    contents.every(({ revision, xrFiles }) => !revision.bundle.has(file) || xrFiles.has(file));
  const isSource = (file: string): boolean =>
    SOURCE_OR_PROSE.test(file) || sides.every(({ documents }) => documents.skipped.has(file));
  const isOfCompositions = (file: string): boolean => {
    const [first, ...others] = contents.map(({ compositionNames }) => compositionNames.get(file));
    return first !== undefined && others.every((names) => jsonEqual(names, first));
  };
  const onAllSides = files.filter((file) => sides.every(({ bundle }) => bundle.has(file)));
  return {
    ofXrs: new Set(files.filter(isOfXrs)),
    ofCode: new Set(onAllSides.filter((file) => isSource(file) || isOfCompositions(file))),
  };
}

interface Contents {
  readonly revision: Revision;
  readonly xrFiles: ReadonlySet<string>;
  /** For each file that holds only Compositions, of which none has a namesake. */
  readonly compositionNames: ReadonlyMap<string, string[]>;
}

function contentsOf(revision: Revision): Contents {
  const { byRole, samples } = revision.documents;
  const { xr, composition, ...others } = byRole;
  const filesOf = (...lists: Iterable<Manifest>[]): Set<string> =>
    new Set(lists.flatMap((list) => Array.from(list, ({ file }) => file)));
  const repeated = [...groupBy(composition, ({ object }) => nameOf(object)).values()].filter(
    ({ length }) => length > 1,
  );
  const withOthers = filesOf(...Object.values(others), samples.keys(), repeated.flat());
  const [withXrs, withCompositions] = [filesOf(xr), filesOf(composition)];
  const alone = composition.filter(({ file }) => !withOthers.has(file) && !withXrs.has(file));
  return {
    revision,
    xrFiles: new Set([...withXrs].filter((file) => !withOthers.has(file) && !withCompositions.has(file))),
    compositionNames: new Map(
      [...groupBy(alone, ({ file }) => file)].map(([file, all]) => [file, all.map(({ object }) => nameOf(object))]),
    ),
  };
}
