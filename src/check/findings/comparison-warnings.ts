import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import type { ReadingNotes } from '../../repository/reading-notes.ts';
import { listed } from '../../support/text.ts';

const INSTEAD = "So the change is compared with the merge base, under the target's current rules";

/** Tells the reader when the check compared something other than they would assume. */
export function comparisonWarnings({ unmerged, renamed }: ReadingNotes): Diagnostic[] {
  const warnings: Diagnostic[] = [];
  if (unmerged) {
    const { conflicts } = unmerged;
    const why =
      conflicts.length > 0
        ? `The change conflicts with its target in ${listed(conflicts)}.`
        : 'The target has moved on, and --update does not merge it.';
    warnings.push({
      code: 'not-merged',
      severity: 'warning',
      message: `${why} ${INSTEAD}, and XRs that the target has gained since are not checked.`,
      fix: 'Merge the target into the branch, or rebase the branch.',
    });
  }
  if (renamed) {
    warnings.push({
      code: 'folder-renamed',
      severity: 'warning',
      message: `The checked folder moves from "${renamed.from || '.'}" to "${renamed.to || '.'}", and is compared across the move.`,
      fix: 'Point whatever deploys or checks the old folder at the new one.',
    });
  }
  return warnings;
}
