import { wantedBy } from '../../config/globs.ts';
import { isComposition, isDefinition, isFunction } from '../../engine/crossplane.ts';
import { isWithin } from '../../functions/sources.ts';
import { jsonEqual, listAt, stringAt } from '../../manifests/json.ts';
import { displayName, identityOf, nameOf } from '../../manifests/kubernetes.ts';
import type { Manifest } from '../../manifests/manifest.ts';
import { functionsFolderOf } from '../../repository/code/projects.ts';
import { isHelmTemplate } from '../../repository/documents/non-inputs.ts';
import { templateFolders } from '../../repository/documents/template-folders.ts';
import { isProject } from '../../repository/packages/dependencies.ts';
import type { Revision } from '../../repository/revision.ts';
import type { Bundle } from '../../support/bundle.ts';
import { groupBy } from '../../support/group-by.ts';
import { digestOf, documentDigest } from '../case/concerns.ts';
import type { CaseInputs } from '../case/inputs.ts';
import type { Plan } from '../plan.ts';
import { missingPackageRead } from './missing-schemas.ts';

const SOURCE_FILE = /(\.(k|tmpl|gotmpl)|(^|\/)kcl\.mod(\.lock)?)$/;
const DEFINES_XRS = /^\s*"?kind"?:\s*["']?(Composition|CompositeResourceDefinition)\b/m;

/** A Composition, XRD or function source that changed, and whose effect no case shows. */
export interface Unread {
  readonly what: string;
  readonly digest: string;
}

/** One case reading a Function is enough for its copies, of which every folder of examples has one. */
const readingOf = ({ object, file }: Manifest): string =>
  isFunction(object) ? identityOf(object) : `${file} ${identityOf(object)}`;

export function readsOf({ manifests, sourceFiles, missingPackages }: CaseInputs): string[] {
  const definitions = manifests.filter(
    ({ object }) => isComposition(object) || isDefinition(object) || isFunction(object),
  );
  return [...definitions.map(readingOf), ...sourceFiles, ...[...missingPackages].map(missingPackageRead)];
}

export function unreadChanges(plan: Plan, reads: ReadonlySet<string>): Unread[] {
  return plan.base ? [...unreadDocuments(plan, plan.base, reads), ...unreadSources(plan, plan.base, reads)] : [];
}

function unreadDocuments({ head, masker }: Plan, base: Revision, reads: ReadonlySet<string>): Unread[] {
  const byIdentity = (revision: Revision): Map<string, Manifest[]> =>
    groupBy(definitionsIn(revision), ({ object }) => identityOf(object));
  const [before, after] = [byIdentity(base), byIdentity(head)];
  const changed = [...after].flatMap(([identity, copies]) =>
    copies.filter(({ object }) => !before.get(identity)?.some((earlier) => jsonEqual(earlier.object, object))),
  );
  const removed = [...before].filter(([identity]) => !after.has(identity)).flatMap(([, copies]) => copies);
  return [...changed, ...removed]
    .filter((manifest) => !reads.has(readingOf(manifest)))
    .map(({ object, file }) => {
      const versions = [...(before.get(identityOf(object)) ?? []), { object }].map((version) =>
        documentDigest(version.object, masker),
      );
      return { what: `${displayName(object)} in ${file}`, digest: digestOf(...versions) };
    });
}

function definitionsIn({ documents: { byRole } }: Revision): Manifest[] {
  const steps = byRole.composition.flatMap(({ object }) => listAt(object, 'spec', 'pipeline'));
  const used = new Set(steps.map((step) => stringAt(step, 'functionRef', 'name')));
  return [...byRole.composition, ...byRole.xrd, ...byRole.function.filter(({ object }) => used.has(nameOf(object)))];
}

function unreadSources({ head, masker }: Plan, base: Revision, reads: ReadonlySet<string>): Unread[] {
  const isTemplate = templateFolders(
    [...base.documents.byRole.composition, ...head.documents.byRole.composition],
    [base.config, head.config],
  );
  const functionFolders = [base, head]
    .flatMap(({ documents }) => documents.byRole.required.filter(({ object }) => isProject(object)))
    .map(functionsFolderOf);
  const isEmbeddedFunction = (file: string): boolean =>
    !file.endsWith('.md') && functionFolders.some((folder) => isWithin(folder, file));
  const isWanted = wantedBy([base.config, head.config]);
  const isSource = (file: string, { bundle, documents }: Revision): boolean => {
    const text = bundle.get(file);
    if (text === undefined) return false;
    // A Composition that some tool has yet to expand is no input, but a change to it is not nothing.
    if (isHelmTemplate(file, bundle) || documents.unreadable.has(file)) return DEFINES_XRS.test(text);
    return SOURCE_FILE.test(file) || isTemplate(file) || isEmbeddedFunction(file);
  };
  const moved = (file: string, from: Bundle, to: Bundle): boolean => {
    const text = from.get(file);
    return !to.has(file) && [...to].some(([other, content]) => content === text && !from.has(other));
  };
  return [...new Set([...base.bundle.keys(), ...head.bundle.keys()])]
    .filter((file) => base.bundle.get(file) !== head.bundle.get(file) && !reads.has(file))
    .filter((file) => (isSource(file, head) || isSource(file, base)) && isWanted(file))
    .filter((file) => !moved(file, base.bundle, head.bundle) && !moved(file, head.bundle, base.bundle))
    .sort()
    .map((file) => ({
      what: file,
      digest: digestOf(...[base, head].map(({ bundle }) => masker.text(bundle.get(file) ?? ''))),
    }));
}
