import type { CaseReport, Caused, CheckDiagnostic, CheckReport, DriftGroup, Group, Verdict } from '../check/report.ts';
import { counted, indented, listed } from '../support/text.ts';
import { howToApprove } from './check-approval.ts';
import { causeLines } from './check-causes.ts';
import { type ChangeLine, changeLines, type Mark } from './check-changes.ts';
import { type Finding, variantLines } from './check-findings.ts';
import { assumptionNotes, type ShownGroup, whyItFails, xrLines } from './check-generated.ts';
import { type Detail, EVERYTHING, escapeCode, firstLines, idLine, oneLine } from './check-lines.ts';
import { neverCut } from './check-ranking.ts';
import {
  awaitsApproval,
  type Entry,
  isGroup,
  kindsNote,
  type Section,
  sectionsOf,
  tally,
  VERDICTS,
  type Weight,
  withBaseNote,
} from './check-sections.ts';
import { correctionOf, DRIFT_TITLE, snapshotNote, withClusterLabels } from './check-snapshot.ts';
import { diagnosticText, leadOf, placeOf } from './diagnostic-text.ts';
import type { Paint, Style } from './terminal.ts';

export interface TextOptions {
  readonly paint: Paint;
  readonly verbose?: boolean | undefined;
}

interface View {
  readonly paint: Paint;
  readonly detail: Detail;
}

/** A section shows entries in full until it has this many lines, then this many in a line each, then a count. */
interface Room {
  readonly lines: number;
  readonly headlines: number;
}

const BRIEF: Detail = { cases: 3, lines: 16, width: 100, wholeResources: false };
const SENTENCE_WIDTH = 600;
const SCREEN_LINES = 40;
const XR_LINES = 60;
const ASSUMPTIONS = 10;
const DRIFT_GROUPS = 3;
const ROOM: Readonly<Record<Weight, Room>> = {
  fails: { lines: 24, headlines: 5 },
  holds: { lines: 24, headlines: 10 },
  news: { lines: 16, headlines: 5 },
  gap: { lines: 6, headlines: 3 },
  old: { lines: 0, headlines: 3 },
};

const VERDICT_STYLES: Readonly<Record<Verdict, Style>> = { passed: 'green', 'needs-approval': 'yellow', failed: 'red' };
const TITLE_STYLES: Partial<Record<Weight, Style>> = { fails: 'red', holds: 'yellow' };
const MARK_STYLES: Partial<Record<Mark, Style>> = { '+': 'green', '-': 'red', '!': 'red', ' ': 'dim' };

/** What GitHub Actions and Azure Pipelines obey when they meet it in a log. */
const LOG_COMMAND = /:(?=:)(?<=^[^\S\n]*:)|#(?=#(?:vso)?\[)/gm;

/** A check for a terminal or the log of a CI job. */
export function checkText(checked: CheckReport, { paint, verbose = false }: TextOptions): string {
  const report = withClusterLabels(checked);
  const view = { paint, detail: verbose ? EVERYTHING : BRIEF };
  const verdict = paint('bold', paint(VERDICT_STYLES[report.verdict], `${VERDICTS[report.verdict]}:`));
  const heading = `${verdict} ${withBaseNote(sentence(report.summary, view), report)}`;
  const note = kindsNote(report, view.detail.cases);
  const assumed = assumptionNotes(report, verbose ? Infinity : ASSUMPTIONS);
  const body = [
    heading,
    ...sectionsOf(report).map((section) =>
      sectionText(section, verbose ? { lines: Infinity, headlines: 0 } : ROOM[section.weight], view),
    ),
    ...(report.drift ? [driftText(report.drift, verbose ? Infinity : DRIFT_GROUPS, view)] : []),
    ...(assumed.length > 0 ? [assumed.map((line) => sentence(line, view)).join('\n')] : []),
    ...[note, snapshotNote(report)].flatMap((line) => (line === undefined ? [] : paint('dim', sentence(line, view)))),
    ...(verbose && report.cases.length > 0 ? [inputsText(report.cases, view)] : []),
  ].join('\n\n');
  // The end is what stays in sight in a terminal.
  const ending = lineCount(body) > SCREEN_LINES ? `\n\n${heading}` : '';
  return `${body}${ending}\n`.replaceAll(LOG_COMMAND, escapeCode);
}

function sectionText({ title, weight, noun, entries }: Section, room: Room, view: View): string {
  const { paint } = view;
  const full: string[] = [];
  let lines = 0;
  for (const entry of entries) {
    if (lines >= room.lines) break;
    const text = isGroup(entry) ? groupText(entry, view) : findingText(entry, view);
    full.push(text);
    lines += lineCount(text) + 1;
  }
  const kept: ReadonlySet<Entry> = neverCut(
    weight === 'news' ? entries.flatMap((entry) => (isGroup(entry) ? [] : entry)) : [],
  );
  const rest = entries.slice(full.length);
  const isNamed = (entry: Entry, index: number): boolean => index < room.headlines || kept.has(entry);
  const headlines = rest.filter(isNamed).map((entry) => headline(entry, view));
  const hidden = rest.filter((entry, index) => !isNamed(entry, index));
  if (hidden.length > 0) headlines.push(paint('dim', `… and ${tally(hidden, `more ${noun}`)}. --verbose shows all.`));

  const heading = `${paint('bold', styled(TITLE_STYLES[weight], title, paint))} ${paint('dim', `(${tally(entries, noun)})`)}`;
  const blocks = [...full, headlines.join('\n')].filter((block) => block !== '');
  return `${heading}\n${indented(blocks.join('\n\n'), 2)}`;
}

function driftText(groups: readonly DriftGroup[], room: number, view: View): string {
  const { paint, detail } = view;
  const blocks = groups.slice(0, room).map((group) => {
    const body = [...casesLines(group.cases, view), ...changesText(correctionOf(group), detail, paint)];
    return [sentence(group.summary, view), ...body.map((line) => `  ${line}`)].join('\n');
  });
  const hidden = groups.slice(room);
  if (hidden.length > 0) blocks.push(paint('dim', `… and ${tally(hidden, 'more group')}. --verbose shows all.`));
  return `${paint('bold', DRIFT_TITLE)} ${paint('dim', `(${tally(groups, 'group')})`)}\n${indented(blocks.join('\n\n'), 2)}`;
}

function groupText(group: ShownGroup, view: View): string {
  const { paint, detail } = view;
  const body = [
    ...casesLines(group.cases, view),
    ...generatedLines(group, view),
    ...changesText(group, detail, paint),
    ...causesText(group, detail, paint),
    ...(awaitsApproval(group) ? [`${paint('dim', 'To accept:')} ${approval(group, paint)}`] : []),
  ];
  const fingerprint = group.gate === 'pass' || awaitsApproval(group) ? '' : ` ${fingerprintText(group, paint)}`;
  return [paint('bold', summaryText(group, view)) + fingerprint, ...body.map((line) => `  ${line}`)].join('\n');
}

/** The summary says enough of a generated XR that holds nothing back, so only `--verbose` writes that one out. */
function generatedLines({ generated, gate }: ShownGroup, { paint, detail }: View): string[] {
  if (generated === undefined) return [];
  const isVerbose = detail === EVERYTHING;
  const shown = isVerbose || gate !== 'pass' ? generated : { ...generated, xr: undefined };
  return [
    ...xrLines(shown, isVerbose ? Infinity : XR_LINES).map((line) => paint('cyan', line)),
    ...whyItFails(generated).flatMap((cause) => diagnosticText(shortened(cause, detail), paint).split('\n')),
  ];
}

export function changesText(holder: Pick<Group, 'changes' | 'composite'>, detail: Detail, paint: Paint): string[] {
  return diffText(changeLines(holder, detail), paint);
}

export function causesText(caused: Caused, detail: Detail, paint: Paint): string[] {
  return diffText(causeLines(caused, detail), paint);
}

function diffText(lines: readonly ChangeLine[], paint: Paint): string[] {
  return lines.map(({ mark, depth, text }) => '  '.repeat(depth) + styled(MARK_STYLES[mark], `${mark} ${text}`, paint));
}

function findingText(finding: Finding, view: View): string {
  const { diagnostic, occurrences, cases } = finding;
  const { paint, detail } = view;
  const places = occurrences.slice(1).flatMap((other) => placeOf(other) ?? []);
  const elsewhere =
    places.length > detail.cases ? counted(places.length, 'other place') : oneLine(listed(places, Infinity));
  return [
    diagnosticText(shortened(diagnostic, detail), paint),
    ...variantLines(finding, detail === EVERYTHING ? Infinity : undefined).map((line) => `  ${sentence(line, view)}`),
    ...(places.length > 0 ? [`  ${paint('dim', `also at ${elsewhere}`)}`] : []),
    ...casesLines(cases, view).map((line) => `  for ${line}`),
    ...causesText(diagnostic, detail, paint).map((line) => `  ${line}`),
  ].join('\n');
}

function shortened(diagnostic: CheckDiagnostic, detail: Detail): CheckDiagnostic {
  const { message, fix, excerpt, file } = diagnostic;
  const prose = { ...detail, width: Math.max(detail.width, SENTENCE_WIDTH) };
  return {
    ...diagnostic,
    message: firstLines(message, prose).join('\n'),
    fix: fix && firstLines(fix, prose).join('\n'),
    excerpt: excerpt && firstLines(excerpt, { ...detail, width: 2 * detail.width }).join('\n'),
    file: file && oneLine(file),
  };
}

function headline(entry: Entry, view: View): string {
  const { paint, detail } = view;
  const [first] = entry.cases;
  const others = entry.cases.length > 1 ? ` and ${counted(entry.cases.length - 1, 'other')}` : '';
  const who = first ?? (isGroup(entry) ? undefined : placeOf(entry.diagnostic));
  const where = who === undefined ? [] : [paint('cyan', idLine(who) + others)];
  if (isGroup(entry))
    return [summaryText(entry, view), ...where, ...(awaitsApproval(entry) ? [approval(entry, paint)] : [])].join('  ');
  const { code } = entry.diagnostic;
  return [
    `${oneLine(leadOf(entry.diagnostic), 2 * detail.width)} ${paint('dim', `[${oneLine(code)}]`)}`,
    ...where,
  ].join('  ');
}

function casesLines(cases: readonly string[], { paint, detail }: View): string[] {
  if (cases.length === 0) return [];
  const ids = cases.map((id) => idLine(id));
  return (detail.cases === Infinity ? ids : [listed(ids, detail.cases)]).map((line) => paint('cyan', line));
}

function inputsText(cases: readonly CaseReport[], { paint }: View): string {
  const lines = cases.flatMap(({ id, status, composition, inputs }) => [
    `  ${paint('cyan', oneLine(id))} ${status}${composition === undefined ? '' : `, through ${oneLine(composition)}`}`,
    ...inputs.map((file) => `    ${paint('dim', oneLine(file))}`),
  ]);
  return [paint('bold', 'Inputs'), ...lines].join('\n');
}

function summaryText({ summary, destructive }: Group, view: View): string {
  return styled(destructive ? 'red' : undefined, sentence(summary, view), view.paint);
}

const approval = (group: Group, paint: Paint): string => paint('bold', oneLine(howToApprove(group)));
const fingerprintText = ({ fingerprint }: Group, paint: Paint): string => paint('dim', `[${oneLine(fingerprint)}]`);
const sentence = (text: string, { detail }: View): string => oneLine(text, Math.max(detail.width, SENTENCE_WIDTH));
const styled = (style: Style | undefined, text: string, paint: Paint): string => (style ? paint(style, text) : text);
const lineCount = (text: string): number => text.split('\n').length;
