import { Buffer } from 'node:buffer';
import type { CheckReport, DriftGroup, Verdict } from '../check/report.ts';
import { counted, listed } from '../support/text.ts';
import { howToApprove } from './check-approval.ts';
import { causeLines } from './check-causes.ts';
import { type ChangeLine, changeLines } from './check-changes.ts';
import { type Finding, variantLines } from './check-findings.ts';
import { assumptionNotes, type ShownGroup, whyItFails, xrLines } from './check-generated.ts';
import { type Detail, firstLines, idLine } from './check-lines.ts';
import { code, codeBlock, link, prose } from './check-markdown-text.ts';
import {
  awaitsApproval,
  type Entry,
  isBlocking,
  isGroup,
  kindsNote,
  type Section,
  sectionsOf,
  tally,
  VERDICTS,
} from './check-sections.ts';
import { correctionOf, DRIFT_TITLE, snapshotNote, withClusterLabels } from './check-snapshot.ts';
import { leadOf, placeOf } from './diagnostic-text.ts';

export interface MarkdownOptions {
  /** In UTF-8 bytes. The default is just under GitHub's limit, the lowest of the forges. */
  readonly maxLength?: number | undefined;
  /** Where the whole report can be read. */
  readonly url?: string | undefined;
}

const DETAIL: Detail = { cases: 5, lines: 40, width: 120, wholeResources: false };
const SENTENCE_WIDTH = 600;
const SHORT_SENTENCE_WIDTH = 100;
/** A longer section is folded, unless it decides the verdict. */
const OPEN_ENTRIES = 5;
const DRIFT_GROUPS = 10;
const XR_LINES = 60;
const GAP = '\n\n';
const ICONS: Readonly<Record<Verdict, string>> = { passed: '✅', 'needs-approval': '✋', failed: '❌' };

/** The text of each entry that there is room for. */
type Shown = ReadonlyMap<Entry, string>;

const bytesOf = (text: string): number => Buffer.byteLength(text);
const paragraphs = (...parts: readonly (string | false | undefined)[]): string => parts.filter(Boolean).join(GAP);

/** A check as a comment on a pull request. */
export function checkMarkdown(checked: CheckReport, { maxLength = 65_000, url }: MarkdownOptions = {}): string {
  const report = withClusterLabels(checked);
  const ages = snapshotNote(report);
  const sections = sectionsOf(report);
  const verdict = `Crosscheck: ${VERDICTS[report.verdict].toLowerCase()}${report.hasBase ? '' : ' (nothing was compared)'}`;
  const title = `## ${ICONS[report.verdict]} ${verdict}`;
  const note = kindsNote(report, DETAIL.cases);
  const assumed = assumptionNotes(report, DETAIL.cases);
  const whole = url === undefined ? undefined : link('Full report', url);
  const apology = `_Shortened to fit._ ${whole ?? `${code('crosscheck check --verbose')} shows everything.`}`;
  const comment = (shown: Shown, ending: string | undefined, driftGroups = 0): string =>
    `${paragraphs(
      title,
      prose(report.summary, SENTENCE_WIDTH),
      ...sections.map((section) => sectionMarkdown(section, shown)),
      report.drift && driftMarkdown(report.drift, driftGroups),
      ...assumed.map((line) => prose(line, SENTENCE_WIDTH)),
      note && prose(note, SENTENCE_WIDTH),
      ages && prose(ages, SENTENCE_WIDTH),
      ending,
    )}\n`;

  const everything = new Map(sections.flatMap(({ entries }) => entries).map((entry) => [entry, inFull(entry)]));
  const attempts = [
    () => comment(everything, whole, DRIFT_GROUPS),
    // Drift is the first to go.
    () => comment(everything, whole),
    // The counts of what is left out only get shorter as entries are added.
    () => comment(mostImportant(sections, everything, maxLength - bytesOf(comment(new Map(), apology))), apology),
    () => paragraphs(title, prose(report.summary, SENTENCE_WIDTH), apology),
    () => paragraphs(title, prose(report.summary, SHORT_SENTENCE_WIDTH), '_Shortened to fit._'),
    () => paragraphs(title, '_Shortened to fit._'),
  ];
  for (const attempt of attempts) {
    const text = attempt();
    if (bytesOf(text) <= maxLength) return text;
  }
  return verdict.slice(0, Math.max(maxLength, 0));
}

/** The fingerprints of the groups that need approval, and that a comment on the report shows with their details. */
export function heldGroupsShownIn(markdown: string, report: CheckReport): string[] {
  return sectionsOf(withClusterLabels(report))
    .flatMap(({ entries }) => entries.filter(isGroup))
    .filter((group) => group.gate === 'needs-approval' && markdown.includes(inFull(group)))
    .map(({ fingerprint }) => fingerprint);
}

/** Spends the room on what decides the verdict, then on news, then on the rest: for each, headlines before details. */
function mostImportant(sections: readonly Section[], everything: Shown, room: number): Shown {
  const shown = new Map<Entry, string>();
  let left = room;
  const show = (entry: Entry, text: string): boolean => {
    const before = shown.get(entry);
    const cost = bytesOf(text) - (before === undefined ? -GAP.length : bytesOf(before));
    if (cost > left) return false;
    left -= cost;
    shown.set(entry, text);
    return true;
  };

  const tiers = [
    sections.filter(isBlocking),
    sections.filter(({ weight }) => weight === 'news'),
    sections.filter(({ weight }) => weight === 'gap' || weight === 'old'),
  ];
  for (const entries of tiers.map(inTurn)) {
    if (!entries.every((entry) => show(entry, headline(entry)))) break;
    for (const entry of entries) show(entry, everything.get(entry) ?? '');
  }
  return shown;
}

/** The first entry of each section, then the second, so that a long section does not crowd out the next. */
function inTurn(sections: readonly Section[]): Entry[] {
  return sections
    .flatMap(({ entries }) => entries.map((entry, rank) => ({ entry, rank })))
    .sort((left, right) => left.rank - right.rank)
    .map(({ entry }) => entry);
}

function sectionMarkdown(section: Section, shown: Shown): string {
  const { title, weight, noun, entries } = section;
  const hidden = entries.filter((entry) => !shown.has(entry));
  const heading = `${title} (${tally(entries, noun)})`;
  const body = paragraphs(
    entries.flatMap((entry) => shown.get(entry) ?? []).join(GAP),
    hidden.length > 0 && `_Not shown: ${tally(hidden, noun)}._`,
  );
  return isBlocking(section) || (weight === 'news' && entries.length <= OPEN_ENTRIES)
    ? paragraphs(`### ${heading}`, body)
    : paragraphs(`<details><summary>${heading}</summary>`, body, '</details>');
}

function driftMarkdown(groups: readonly DriftGroup[], room: number): string {
  const hidden = groups.slice(room);
  return paragraphs(
    `<details><summary>${DRIFT_TITLE} (${tally(groups, 'group')})</summary>`,
    ...groups
      .slice(0, room)
      .map((group) =>
        paragraphs(
          prose(group.summary, SENTENCE_WIDTH),
          casesQuote(group.cases),
          diffBlock(changeLines(correctionOf(group), DETAIL)),
        ),
      ),
    hidden.length > 0 && `_Not shown: ${tally(hidden, 'group')}._`,
    '</details>',
  );
}

function headline(entry: Entry): string {
  if (!isGroup(entry)) {
    return `**${code(entry.diagnostic.code, DETAIL.width)}** ${prose(leadOf(entry.diagnostic), SENTENCE_WIDTH)}`;
  }
  const label = entry.destructive ? '**Destructive:** ' : '';
  const handle = awaitsApproval(entry) ? howToApprove(entry) : entry.fingerprint;
  return `${label}${prose(entry.summary, SENTENCE_WIDTH)}${entry.gate === 'pass' ? '' : ` (${code(handle)})`}`;
}

function inFull(entry: Entry): string {
  const detail = isGroup(entry) ? groupDetail(entry) : findingDetail(entry);
  return paragraphs(headline(entry), casesQuote(entry.cases), detail);
}

function casesQuote(cases: readonly string[]): string | false {
  return (
    cases.length > 0 &&
    `> ${listed(
      cases.map((id) => code(idLine(id))),
      DETAIL.cases,
    )}`
  );
}

function groupDetail(group: ShownGroup): string {
  return paragraphs(
    generatedDetail(group),
    diffBlock(changeLines(group, DETAIL)),
    diffBlock(causeLines(group, DETAIL)),
  );
}

function diffBlock(lines: readonly ChangeLine[]): string | false {
  const texts = lines.map(({ mark, depth, text }) => `${mark} ${'  '.repeat(depth)}${text}`);
  return texts.length > 0 && codeBlock('diff', texts);
}

function generatedDetail({ generated, gate }: ShownGroup): string | undefined {
  if (generated === undefined) return undefined;
  const lines = xrLines(gate === 'pass' ? { ...generated, xr: undefined } : generated, XR_LINES);
  return paragraphs(
    lines.length > 0 && codeBlock('yaml', lines),
    ...whyItFails(generated).map((diagnostic) =>
      inFull({ diagnostic, occurrences: [diagnostic], variants: [], cases: [] }),
    ),
  );
}

function findingDetail({ diagnostic, occurrences, variants }: Finding): string {
  const { message, excerpt, fix } = diagnostic;
  const place = placeOf(diagnostic);
  const elsewhere = occurrences.length > 1 ? ` and ${counted(occurrences.length - 1, 'other place')}` : '';
  const parts = [
    message.trim().split('\n').slice(1).join('\n'),
    place && `at ${place}${elsewhere}`,
    excerpt,
    fix && `fix: ${fix}`,
    ...variantLines({ variants }),
  ];
  const lines = parts.flatMap((part) => (part ? firstLines(part, { ...DETAIL, width: SENTENCE_WIDTH }) : []));
  return paragraphs(lines.length > 0 && codeBlock('text', lines), diffBlock(causeLines(diagnostic, DETAIL)));
}
