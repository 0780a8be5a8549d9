import type { Command } from './forge.ts';

/** The line that approves. Crosscheck's own comments never have it at the start of a line. */
export const APPROVE = '/crosscheck approve';

const STARTS_WITH_COMMAND = /^\/crosscheck(?:\s|$)/i;
const APPROVAL = /^\/crosscheck[^\S\n]+approve(?:[.,:!]?(?:\s+|$))(.*)$/is;
/** On a line of its own further down, or copied with its backticks. A quoted line starts with `>`. */
const STRAY_APPROVAL = /^(?:\/crosscheck[^\S\n]+approve\b|`\/crosscheck[^\S\n]+approve[^`\n]*`\s*$)/im;
const FENCED_CODE = /^ {0,3}(```|~~~)[^]*?(?:^ {0,3}\1|(?![^]))/gm;
/** As a report shows it, with or without the command line's option. A mistyped one must not pass for a reason. */
const FINGERPRINT = /^`?(?:--approve\s+)?(?!\d{1,15}\b)([\da-f]{8,64})`?(?:[,:]?\s+|[,.]?$)/i;
const MAX_REASON = 2000;

/**
 * What a comment asks of Crosscheck, if anything. Only its very start can be a command: further down, the same words
 * may be a quotation, an example or the tail of an e-mail.
 */
export function readCommand(comment: string, isEdit: boolean): Command | undefined {
  const text = comment.replaceAll('\r\n', '\n').trim();
  if (!STARTS_WITH_COMMAND.test(text)) {
    return !isEdit && STRAY_APPROVAL.test(text.replaceAll(FENCED_CODE, '')) ? { kind: 'misplaced' } : undefined;
  }
  if (isEdit) return { kind: 'edited' };
  let rest = APPROVAL.exec(text)?.[1];
  if (rest === undefined) return { kind: 'unknown' };

  const fingerprints = new Set<string>();
  for (let named = FINGERPRINT.exec(rest); named?.[1]; named = FINGERPRINT.exec(rest)) {
    fingerprints.add(named[1].toLowerCase());
    rest = rest.slice(named[0].length);
  }
  return { kind: 'approve', fingerprints: [...fingerprints], reason: rest.slice(0, MAX_REASON) || undefined };
}
