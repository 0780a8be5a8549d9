import { mayHoldWanted } from '../../config/folder-filter.ts';
import { pathMatcher, wantedBy } from '../../config/globs.ts';
import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import { isManifestFile } from '../../engine/roles.ts';
import { fromRoot, isWithin } from '../../functions/sources.ts';
import type { Gap } from '../../repository/reading-notes.ts';
import type { Revision } from '../../repository/revision.ts';
import { digestOf } from '../digests.ts';
import type { BundleConcern } from '../outcome.ts';
import type { Plan } from '../plan.ts';
import { generatedBy } from './sources/generated-models.ts';

const CAUSES: Readonly<Record<Gap['cause'], { readonly what: string; readonly fix: string }>> = {
  lfs: { what: 'a Git LFS pointer', fix: 'Run "git lfs pull" and check locally, or keep the file out of LFS.' },
  'git-crypt': { what: 'encrypted with git-crypt', fix: 'Run "git-crypt unlock" and check locally.' },
  submodule: {
    what: 'a submodule whose commit is not available',
    fix: 'Run "git submodule update --init --recursive". The service fetches submodules only from the project\'s own host.',
  },
  'outside-link': { what: 'a link that leaves the repository', fix: 'Move what it points to into the repository.' },
  'dangling-link': { what: 'a link to nothing that git has', fix: 'Mend or remove the link.' },
};

/** Names what the head has but the check could not read. */
export function gapWarnings(plan: Plan): Diagnostic[] {
  return wantedGaps(plan, plan.notes.head?.gaps).map(({ path, cause }) => ({
    code: 'content-unavailable',
    severity: 'warning',
    message: `${path} is ${CAUSES[cause].what}, so it is not checked.`,
    fix: `${CAUSES[cause].fix} If it does not matter, leave it out of "paths".`,
    file: path,
  }));
}

/** What differs between the sides, and cannot be read on at least one of them. */
export function changedGaps(plan: Plan): BundleConcern[] {
  const { head, base, notes, masker } = plan;
  if (base === undefined) return [];
  const [before, after] = [wantedGaps(plan, notes.base?.gaps), wantedGaps(plan, notes.head?.gaps)];
  const gapAt = (gaps: readonly Gap[], path: string): Gap | undefined => gaps.find((gap) => gap.path === path);
  const filesAt = ({ bundle }: Revision, path: string): [string, string][] =>
    [...bundle].filter(([file]) => isWithin(path, file));
  const versionAt = (path: string, gaps: readonly Gap[], revision: Revision): string =>
    gapAt(gaps, path)?.version ??
    digestOf(...filesAt(revision, path).flatMap(([file, text]) => [file.slice(path.length), masker.text(text)]));

  const differing = (own: readonly Gap[], others: readonly Gap[], other: Revision): Gap[] =>
    own.filter(({ path, cause, version }) => {
      const counterpart = gapAt(others, path);
      if (counterpart) return counterpart.version !== version;
      // The same content under a new path has only moved. A link's text means something else in another folder.
      const hasMoved = !cause.endsWith('link') && others.some((gap) => gap.version === version);
      return !hasMoved || filesAt(other, path).length > 0;
    });
  // A link that led nowhere hid nothing, so mending or removing it is an ordinary change.
  const lost = differing(before, after, head).filter(({ cause }) => cause !== 'dangling-link');
  const changed = new Map([...lost, ...differing(after, before, base)].map((gap) => [gap.path, gap]));
  return [...changed.values()].map(({ path, cause }) => ({
    reason: 'unread',
    summary: `${masker.text(path)} changes, but ${gapAt(after, path) ? 'is' : 'was'} ${CAUSES[cause].what}, so the effect is unknown.`,
    digest: digestOf(path, versionAt(path, before, base), versionAt(path, after, head)),
  }));
}

function wantedGaps({ head, base, rules }: Plan, gaps: readonly Gap[] = []): Gap[] {
  if (gaps.length === 0) return [];
  const configs = [head.config, base?.config ?? rules, rules];
  const isWanted = wantedBy(configs);
  const filters = configs.map(({ paths = [] }) => {
    const isNotExcluded = pathMatcher(paths.filter((glob) => glob.startsWith('!')));
    return (folder: string) => folder === '' || (mayHoldWanted(paths, folder) && isNotExcluded(folder));
  });
  const isGenerated = generatedBy([head, base ?? head]);
  return gaps
    .filter(({ path, cause, version }) => cause !== 'dangling-link' || !isGenerated(fromRoot(path, '..', version)))
    .filter(({ path, cause }) =>
      cause === 'lfs' || cause === 'git-crypt' || (cause !== 'submodule' && isManifestFile(path))
        ? isWanted(path)
        : filters.some((mayMatter) => mayMatter(path)),
    )
    .map((gap) => (gap.path === '' ? { ...gap, path: '.' } : gap));
}
