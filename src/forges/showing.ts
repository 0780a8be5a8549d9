import type { CommandEvent, PostedComment } from './forge.ts';

/** How long a page that was loaded before the report changed is taken to stay open. */
export const STALE_PAGE_MINUTES = 10;

/** What the report on a pull request shows, and since when. It is plain JSON, with times on the forge's clock. */
export interface Showing {
  readonly checkId: string;
  /** Of the comment. */
  readonly version: string;
  /** By fingerprint, the groups that need approval and that are shown in full. */
  readonly groups: Readonly<Record<string, Appearance>>;
  /** Whether this report or an earlier one has asked for an approval. */
  readonly hasAsked: boolean;
}

interface Appearance {
  readonly since: number;
  /** The report had asked for an approval without it, which a reader may still be looking at. */
  readonly isAddition: boolean;
}

export interface ShownReport {
  readonly checkId: string;
  readonly asksForApproval: boolean;
  /** Of the groups that need approval and that are shown in full. */
  readonly fingerprints: readonly string[];
}

export function showingAfter(before: Showing | undefined, report: ShownReport, comment: PostedComment): Showing {
  const fresh = { since: comment.editedAt, isAddition: before?.hasAsked ?? false };
  return {
    checkId: report.checkId,
    version: comment.version,
    groups: Object.fromEntries(report.fingerprints.map((key) => [key, before?.groups[key] ?? fresh])),
    hasAsked: fresh.isAddition || report.asksForApproval,
  };
}

/** `cut`: not shown in full. `later`: shown only after the comment. `recent`: perhaps not on the writer's page. */
export type Sight = 'seen' | 'cut' | 'later' | 'recent';

/** Whether whoever wrote a comment had a group before them. Naming it proves that their page was up to date. */
export function sightOf(
  { groups }: Showing,
  fingerprint: string,
  { writtenAt }: CommandEvent,
  isNamed: boolean,
): Sight {
  const shown = groups[fingerprint];
  if (shown === undefined) return 'cut';
  if (shown.since > writtenAt) return 'later';
  return shown.isAddition && !isNamed && writtenAt - shown.since < STALE_PAGE_MINUTES * 60_000 ? 'recent' : 'seen';
}
