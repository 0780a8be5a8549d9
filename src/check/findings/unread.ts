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
import { hunksAt, hunksOfDocument } from '../causes/hunks.ts';
import type { HunkRange } from '../causes/suspects.ts';
import { digestOf, documentDigest } from '../digests.ts';
import type { Evidence, Reading } from '../evidence.ts';
import type { BundleConcern } from '../outcome.ts';
import type { Plan } from '../plan.ts';
import { coveredByLink } from '../reading.ts';
import { builtCode } from './sources/built-code.ts';
import { generatedBy } from './sources/generated-models.ts';
import { testCode } from './sources/test-code.ts';
import { brokenFiles } from './unreadable-files.ts';

const SOURCE_FILE = /(\.(k|tmpl|gotmpl)|(^|\/)kcl\.mod(\.lock)?)$/;
const DEFINES_XRS = /^\s*"?kind"?:\s*["']?(Composition|CompositeResourceDefinition)\b/m;

interface Unread {
  readonly what: string;
  readonly digest: string;
  readonly hunks: readonly HunkRange[];
  /** The rest of a sentence, where the effect is known all the same. */
  readonly effect?: string | undefined;
  readonly document?: Pick<Reading, 'file' | 'identity'>;
}

/** Whether some case read a file, or a document in it, on one side. */
type WasRead = (side: Reading['side'], file: string, identity?: string) => boolean;

/**
 * The Compositions, XRDs, Functions and source files that changed, and whose effect no case shows.
 * What is new or edited must have been read on the head, and what is removed on the base.
 */
export function unreadChanges(plan: Plan, { reads, unrendered }: Evidence): BundleConcern[] {
  if (plan.base === undefined) return [];
  const byFile = groupBy(reads, ({ file }) => file);
  const wasRead: WasRead = (side, file, identity) =>
    (byFile.get(file) ?? []).some((read) => read.side === side && read.identity === identity);
  // The cases that read a mended file say themselves that its effect is unknown.
  const { unreadable } = plan.base.documents;
  const isMended = (file: string): boolean => unreadable.has(file) && byFile.has(file);
  const sources = unreadSources(plan, plan.base, wasRead).filter(({ what }) => !isMended(what));
  return [...unreadDocuments(plan, plan.base, wasRead), ...sources].map(({ what, digest, hunks, document, effect }) => {
    if (effect) return { reason: 'unread', summary: `${plan.masker.name(what)} ${effect}`, digest, hunks };
    const { why } =
      unrendered.find(({ file, identity }) => file === document?.file && identity === document.identity) ?? {};
    const summary = `No case reads ${plan.masker.name(what)}, so the effect of its change is unknown.`;
    return { reason: 'unread', summary: why ? `${summary} ${why}` : summary, digest, hunks };
  });
}

function unreadDocuments({ head, masker }: Plan, base: Revision, wasRead: WasRead): Unread[] {
  // The head's calls decide for both sides: a step that calls another Function changes its Composition, and no Function.
  const called = calledIn(head);
  const byIdentity = (revision: Revision): Map<string, Manifest[]> =>
    groupBy(definitionsIn(revision, called), ({ object }) => identityOf(object));
  const [before, after] = [byIdentity(base), byIdentity(head)];
  // Reading one copy is enough for those that equal it, and for a Function, of which every folder of examples has one.
  const isUnread = (side: Reading['side'], { object }: Manifest, copies: readonly Manifest[]): boolean =>
    !copies.some(
      (copy) => wasRead(side, copy.file, identityOf(object)) && (isFunction(object) || jsonEqual(copy.object, object)),
    );
  const changed = [...after].flatMap(([identity, copies]) =>
    copies
      .filter(({ object }) => !before.get(identity)?.some((earlier) => jsonEqual(earlier.object, object)))
      .filter((copy) => isUnread('head', copy, copies)),
  );
  const removed = [...before]
    .filter(([identity]) => !after.has(identity))
    .flatMap(([, copies]) => copies.filter((copy) => isUnread('base', copy, copies)))
    // A file that no longer parses is an error, and nothing in it was removed on purpose.
    .filter(({ file }) => !head.documents.unreadable.has(file))
    // What removing an XRD does is known, and has its own concern.
    .filter(({ object }) => !isDefinition(object));
  return [...changed, ...removed].map((manifest) => {
    const { object, file } = manifest;
    const isGone = isComposition(object) && !after.has(identityOf(object));
    const versions = [...(before.get(identityOf(object)) ?? []), { object }].map((version) =>
      documentDigest(version.object, masker),
    );
    return {
      what: `${displayName(object)} in ${file}`,
      digest: digestOf(...versions),
      hunks: hunksOfDocument({ head, base }, after.has(identityOf(object)) ? 'head' : 'base', manifest),
      effect: isGone ? 'is removed. No case uses it, but any live XR that has chosen it would fail.' : undefined,
      document: { file, identity: identityOf(object) },
    };
  });
}

function definitionsIn({ documents: { byRole } }: Revision, called: ReadonlySet<string>): Manifest[] {
  return [...byRole.composition, ...byRole.xrd, ...byRole.function.filter(({ object }) => called.has(nameOf(object)))];
}

/** The names of the Functions that steps call. */
function calledIn({ documents: { byRole } }: Revision): Set<string> {
  const steps = byRole.composition.flatMap(({ object }) => listAt(object, 'spec', 'pipeline'));
  return new Set(steps.map((step) => stringAt(step, 'functionRef', 'name')));
}

function unreadSources({ head, masker, notes }: Plan, base: Revision, wasRead: WasRead): Unread[] {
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
  const [isTest, isBuilt] = [testCode([base, head], functionFolders), builtCode(base, head)];
  const isSource = (file: string, { bundle, documents }: Revision): boolean => {
    const text = bundle.get(file);
    if (text === undefined) return false;
    // A Composition that Helm or another tool has yet to expand cannot be run, so a change to it is unread.
    if (isHelmTemplate(file, bundle) || documents.unreadable.has(file)) return DEFINES_XRS.test(text);
    if (isTemplate(file)) return true;
    return (isEmbeddedFunction(file) || (SOURCE_FILE.test(file) && !isBuilt(file))) && !isTest(file);
  };
  const failing = new Set(brokenFiles(head, base).all.map(({ file }) => file));
  const isGenerated = generatedBy([base, head]);
  const isCovered = coveredByLink(
    notes,
    (file) => isGenerated(file) || wasRead(head.bundle.has(file) ? 'head' : 'base', file),
  );
  const [wasMovedAway, wasMovedHere] = [movedFrom(base.bundle, head.bundle), movedFrom(head.bundle, base.bundle)];
  return [...new Set([...base.bundle.keys(), ...head.bundle.keys()])]
    .filter((file) => base.bundle.get(file) !== head.bundle.get(file))
    .filter((file) => !wasMovedAway(file) && !wasMovedHere(file))
    .filter((file) => !isCovered(file) && !failing.has(file))
    .filter((file) => (isSource(file, head) || isSource(file, base)) && isWanted(file))
    .sort()
    .map((file) => ({
      what: file,
      hunks: hunksAt({ head, base }, { side: 'head', file }),
      digest: digestOf(...[base, head].map(({ bundle }) => masker.text(bundle.get(file) ?? ''))),
    }));
}

/** Tells the files that only one bundle has, and whose text the other has under a path of its own. */
function movedFrom(from: Bundle, to: Bundle): (file: string) => boolean {
  const arrived = new Set<string | undefined>([...to].filter(([file]) => !from.has(file)).map(([, text]) => text));
  return (file) => !to.has(file) && arrived.has(from.get(file));
}
