import type { ListedDocument } from '../../check/listing.ts';
import type { CheckReport } from '../../check/report.ts';
import { gitLine } from '../../fetch/git/command.ts';
import type { Sides } from '../../fetch/sides.ts';
import { withApproveCommand } from '../../reports/check-approval.ts';
import { checkJson } from '../../reports/check-json.ts';
import { checkJunit } from '../../reports/check-junit.ts';
import { checkMarkdown } from '../../reports/check-markdown.ts';
import { checkSarif } from '../../reports/check-sarif.ts';
import { checkText } from '../../reports/check-text.ts';
import { listingText } from '../../reports/listing-text.ts';
import { jsonText } from '../../reports/runner-commands.ts';
import type { Paint } from '../../reports/terminal.ts';
import { paintFor } from '../output.ts';
import { version } from '../version.ts';
import type { CheckFlags } from './flags.ts';
import { withOwnLines } from './own-lines.ts';

export function formatListing(documents: readonly ListedDocument[], { format }: CheckFlags): string {
  return format === 'json' ? jsonText({ documents }) : listingText(documents, paintFor(process.stdout));
}

export interface ReportOptions extends Pick<CheckFlags, 'format' | 'verbose'> {
  /** The command that approves a group, if the service holds the check. */
  readonly approveWith?: string;
}

export async function formatReport(
  checked: CheckReport,
  dir: string,
  { head, merged }: Sides,
  { format, verbose, approveWith }: ReportOptions,
  paint: Paint,
): Promise<string> {
  const report = approveWith === undefined ? checked : withApproveCommand(checked, approveWith);
  switch (format) {
    case 'text':
      return checkText(report, { paint, verbose });
    case 'json':
      return checkJson(checked);
    case 'markdown':
      return checkMarkdown(report);
    case 'junit':
      return checkJunit(report);
    case 'sarif':
      // Code scanning wants paths from the top of the repository, if there is one.
      return checkSarif(merged ? withOwnLines(report, merged, head) : report, {
        version,
        root: await gitLine(dir, 'rev-parse', '--show-prefix').catch(() => ''),
      });
  }
}
