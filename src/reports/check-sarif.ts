import { createHash } from 'node:crypto';
import path from 'node:path/posix';
import type { Location, Log, ReportingDescriptor, Result } from 'sarif';
import type { CaseReport, Cause, CheckDiagnostic, CheckReport, GroupReason } from '../check/report.ts';
import { CONFIG_FILE } from '../config/config.ts';
import type { Diagnostic } from '../diagnostics/diagnostic.ts';
import { clipped, counted, listed } from '../support/text.ts';
import { howToApprove } from './check-approval.ts';
import { type Finding, variantLines } from './check-findings.ts';
import { assumptionNotes, type ShownGroup, whyItFails, xrLines } from './check-generated.ts';
import {
  awaitsApproval,
  isGroup,
  kindsNote,
  sectionsOf,
  VERDICTS,
  type Weight,
  withBaseNote,
} from './check-sections.ts';
import { withClusterLabels } from './check-snapshot.ts';
import { jsonText } from './runner-commands.ts';

export interface SarifOptions {
  /** Of Crosscheck. */
  readonly version: string;
  /** The checked folder's path within the repository. */
  readonly root?: string | undefined;
}

/** GitHub shows no more than this, and refuses a run with over 25,000. */
const MAX_RESULTS = 5000;
const MAX_MESSAGE = 2000;
const MAX_ASSUMPTIONS = 100;
const MAX_RELATED = 100;
const MAX_KINDS = 20;

const REASONS: Readonly<Record<GroupReason, string>> = {
  change: 'Composed resources change.',
  destructive: 'A real resource is deleted, is left behind, or would have to be replaced.',
  protected: 'A protected field changes.',
  removed: 'An XR is removed.',
  migration: 'An XR is removed, and another takes its place.',
  'unknown-effect': 'The effect of a change on an XR is unknown.',
  generated: 'An XR that is in no file, but that could exist, would fail or lose a resource.',
  'existing-xr': 'An XR that is not edited along with its Composition, or whose pause ends, fails or loses a resource.',
  unread: 'A changed input is read by no case.',
  rules: "The check's own rules change.",
  warning: 'The policy does not let a new warning pass.',
};

type Place = Pick<Diagnostic, 'file' | 'line' | 'column'>;

interface Alert {
  readonly rule: ReportingDescriptor;
  readonly level: Result.level;
  readonly text: string;
  readonly place: Place;
  readonly related?: readonly Place[];
  /** Stays the same while the problem does, though lines move. */
  readonly identity: string;
}

/** A check as SARIF 2.1.0: its diagnostics, and the groups that are destructive or hold up the verdict. */
export function checkSarif(report: CheckReport, { version, root = '' }: SarifOptions): string {
  const all = alertsOf(withClusterLabels(report));
  const alerts = all.slice(0, MAX_RESULTS);
  const omitted = all.length - alerts.length;
  const notices = [
    `${VERDICTS[report.verdict]}: ${withBaseNote(report.summary, report)}`,
    ...assumptionNotes(report, MAX_ASSUMPTIONS),
    ...[kindsNote(report, MAX_KINDS) ?? []].flat(),
    ...(omitted > 0 ? [`Left out to stay within GitHub's limit: ${counted(omitted, 'result')}.`] : []),
  ];
  const seen = new Map<string, number>();
  const resultOf = ({ rule, level, text, place, related = [], identity }: Alert): Result => {
    const digest = createHash('sha256').update(identity).digest('hex').slice(0, 16);
    seen.set(digest, (seen.get(digest) ?? 0) + 1);
    return {
      ruleId: rule.id,
      level,
      message: messageOf(text),
      locations: [locationOf(place, root)],
      ...(related.length > 0 && { relatedLocations: related.map((other, id) => ({ id, ...locationOf(other, root) })) }),
      partialFingerprints: { primaryLocationLineHash: `${digest}:${seen.get(digest)}` },
    };
  };

  const rules = [...new Map(alerts.map(({ rule }) => [rule.id, rule])).values()];
  const notifications = notices.map((notice) => ({ level: 'note' as const, message: messageOf(notice) }));
  const log: Log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        properties: { verdict: report.verdict, summary: report.summary.toWellFormed() },
        tool: { driver: { name: 'Crosscheck', version, rules } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
        columnKind: 'utf16CodeUnits',
        results: alerts.map(resultOf),
      },
    ],
  };
  return jsonText(log);
}

function alertsOf(report: CheckReport): Alert[] {
  const cases = new Map<string | undefined, CaseReport>(report.cases.map((found) => [found.id, found]));
  const ofChange = sectionsOf(report).flatMap(({ weight, entries }) =>
    entries.flatMap((entry) => {
      const xr = cases.get(entry.cases[0]) ?? {};
      if (!isGroup(entry)) return findingAlerts(entry, weight, xr);
      // A forge shows an annotation only on a line that the change touches.
      const cause = entry.causes?.find(({ isFileRemoved }) => !isFileRemoved);
      return groupAlerts(entry, weight, cause ?? entry.generated ?? xr);
    }),
  );
  const ofDrift = (report.drift ?? []).map(
    ({ summary, cases: ids, resource, state, fields }): Alert => ({
      rule: ruleOf('drift', 'A live resource is not as the base has it. That is no part of the change.'),
      level: 'note',
      text: summary + casesLine(ids),
      place: cases.get(ids[0]) ?? {},
      identity: JSON.stringify([resource, state, fields.map((field) => field.path)]),
    }),
  );
  return [...ofChange, ...ofDrift];
}

function groupAlerts(group: ShownGroup, weight: Weight, place: Place): Alert[] {
  const { reason, summary, cases, fingerprint, gate, destructive, generated } = group;
  if (gate === 'pass' && !destructive) return [];
  const advice = awaitsApproval(group) ? `\nTo accept: ${howToApprove(group)}` : '';
  return [
    {
      rule: ruleOf(`group/${reason}`, REASONS[reason]),
      level: weight === 'news' ? 'note' : 'error',
      text: summary + advice + (generated ? generatedLines(generated) : casesLine(cases)),
      place,
      identity: fingerprint,
    },
  ];
}

/** Each place with the very same words is to be mended by itself. The others only show the same mistake again. */
function findingAlerts(finding: Finding, weight: Weight, xr: Place): Alert[] {
  const { occurrences, cases } = finding;
  const isRepeat = ({ message }: Diagnostic): boolean => message === finding.diagnostic.message;
  const related = occurrences.filter((other) => !isRepeat(other)).slice(0, MAX_RELATED);
  return occurrences.filter(isRepeat).map((diagnostic) => {
    const { code, message, fix, file } = diagnostic;
    const cause = causeElsewhere(diagnostic);
    return {
      rule: ruleOf(code, `${code.charAt(0).toUpperCase()}${code.slice(1).replaceAll('-', ' ')}.`),
      level: weight === 'fails' ? 'error' : weight === 'old' ? 'note' : 'warning',
      related: cause && file !== undefined ? [diagnostic, ...related] : related,
      text:
        [message, ...variantLines(finding)].join('\n') + (fix === undefined ? '' : `\nFix: ${fix}`) + casesLine(cases),
      place: cause ?? (file === undefined ? xr : diagnostic),
      identity: JSON.stringify([code, file, message]),
    };
  });
}

/** The changed line behind an error that shows on an unchanged one, where a forge would show no annotation. */
function causeElsewhere({ file, line = 0, causes = [], areCausesUnsure }: CheckDiagnostic): Cause | undefined {
  const holdsError = (cause: Cause): boolean =>
    cause.file === file &&
    line >= cause.line &&
    (line < cause.line + cause.diff.filter((text) => text.startsWith('+')).length ||
      cause.diff.at(-1)?.startsWith('+…') === true);
  return areCausesUnsure || causes.some(holdsError) ? undefined : causes.find(({ isFileRemoved }) => !isFileRemoved);
}

function casesLine(cases: readonly string[]): string {
  return cases.length === 0 ? '' : `\nAffects ${listed(cases)}.`;
}

function generatedLines(generated: CaseReport): string {
  return ['', ...whyItFails(generated).map(({ message }) => message), ...xrLines(generated)].join('\n');
}

function ruleOf(id: string, text: string): ReportingDescriptor {
  const help = { text: 'Run "crosscheck check --verbose" for the cause, the XRs affected and what to do.' };
  return { id, shortDescription: { text }, fullDescription: { text }, help };
}

/** In a message, braces are placeholders and `[text](target)` is a link. */
function messageOf(text: string): { text: string } {
  return { text: clipped(text, MAX_MESSAGE).replaceAll(/[{}]/g, '$&$&').replaceAll('](', '] (') || 'No message.' };
}

/** GitHub needs a location for every result, so what concerns the whole check is put at its settings. */
function locationOf({ file = CONFIG_FILE, line = 1, column = 1 }: Place, root: string): Location {
  const uri = path.join(root, file).toWellFormed().split('/').filter(Boolean).map(encodeURIComponent).join('/');
  return {
    physicalLocation: { artifactLocation: { uri }, region: { startLine: line, startColumn: column, endLine: line } },
  };
}
