import type { CaseReport, CheckReport, DriftGroup } from '../check/report.ts';
import { groupBy } from '../support/group-by.ts';
import { howToApprove } from './check-approval.ts';
import { type Finding, findingsOf, variantLines } from './check-findings.ts';
import { type ShownGroup, shownGroups, whyItFails, xrLines } from './check-generated.ts';
import { type Detail, escapeCode, oneLine } from './check-lines.ts';
import { awaitsApproval, causesOf, kindsNote, VERDICTS, withBaseNote } from './check-sections.ts';
import { correctionOf, withClusterLabels } from './check-snapshot.ts';
import { causesText, changesText } from './check-text.ts';
import { diagnosticText, placeOf } from './diagnostic-text.ts';
import { inertXml } from './runner-commands.ts';
import { painter } from './terminal.ts';

const DETAIL: Detail = { cases: Infinity, lines: 100, width: 200, wholeResources: false };

/** What XML 1.0 cannot hold, even as a character reference. */
const NOT_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

interface Test {
  readonly name: string;
  readonly file?: string | undefined;
  readonly result: 'passed' | 'failure' | 'skipped';
  readonly message: string;
  readonly text: string;
}

type Attributes = Readonly<Record<string, string | number | undefined>>;

/**
 * A check as JUnit XML. It has a failure unless the verdict is `passed`. Old failures and unchecked cases are skipped, and so
 * is a case that fails only for mistakes that an earlier case shows.
 */
export function checkJunit(checked: CheckReport): string {
  const report = withClusterLabels(checked);
  const verdict = `${VERDICTS[report.verdict]}: ${withBaseNote(report.summary, report)}`;
  const suites: [name: string, tests: Test[]][] = [
    [
      'verdict',
      [
        {
          name: 'verdict',
          result: report.verdict === 'passed' ? 'passed' : 'failure',
          message: verdict,
          text: [verdict, kindsNote(report, Infinity) ?? []].flat().join('\n'),
        },
      ],
    ],
    [
      'approvals',
      shownGroups(report)
        .filter(({ gate }) => gate !== 'pass')
        .map(groupTest),
    ],
    ['files', fileFindings(report).map(fileTest)],
    ['cases', caseTests(report.cases.filter(({ generated }) => !generated))],
    ['generated', report.cases.filter(({ generated }) => generated).map(caseTest)],
    ['drift', (report.drift ?? []).map(driftTest)],
  ];
  const lines = [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributes({ name: `Crosscheck. ${verdict}`, ...totals(suites.flatMap(([, tests]) => tests)) })}>`,
    ...suites.flatMap(([name, tests]) => (tests.length === 0 ? [] : suiteLines(`crosscheck.${name}`, tests))),
    '</testsuites>',
  ];
  return inertXml(`${lines.join('\n')}\n`);
}

function groupTest(group: ShownGroup): Test {
  const { summary, fingerprint, gate, cases, generated } = group;
  const paint = painter(false);
  const who = generated
    ? [...xrLines(generated), ...whyItFails(generated).map((cause) => diagnosticText(cause, paint))]
    : cases.map((id) => oneLine(id));
  const advice = awaitsApproval(group) ? [`To accept: ${howToApprove(group)}`] : [];
  return {
    name: `${summary} [${fingerprint}]`,
    file: group.causes?.[0]?.file,
    result: gate === 'fail' || awaitsApproval(group) ? 'failure' : 'passed',
    message: `${gate === 'fail' ? 'Forbidden by policy' : 'Needs approval'}: ${summary}`,
    text: [...who, ...changesText(group, DETAIL, paint), ...causesText(group, DETAIL, paint), ...advice].join('\n'),
  };
}

function driftTest(group: DriftGroup): Test {
  const lines = [...group.cases.map((id) => oneLine(id)), ...changesText(correctionOf(group), DETAIL, painter(false))];
  return { name: group.summary, result: 'passed', message: group.summary, text: lines.join('\n') };
}

/** An old error and a new one are never one test. */
function fileFindings({ diagnostics }: CheckReport): Finding[] {
  const byAge = groupBy(diagnostics, ({ preexisting }) => preexisting).values();
  return [...byAge].flatMap((same) => findingsOf(same.map((diagnostic) => ({ diagnostic }))));
}

function fileTest(finding: Finding): Test {
  const { diagnostic, occurrences } = finding;
  const { code, severity, preexisting, message, file } = diagnostic;
  return {
    name: `${placeOf(diagnostic) ?? 'files'} [${code}]`,
    file,
    result: severity !== 'error' ? 'passed' : preexisting ? 'skipped' : 'failure',
    message,
    text: [
      diagnosticText(diagnostic, painter(false)),
      ...variantLines(finding, Infinity).map((line) => oneLine(line)),
      ...occurrences.slice(1).map((other) => oneLine(`also at ${placeOf(other)}`)),
    ].join('\n'),
  };
}

function caseTests(cases: readonly CaseReport[]): Test[] {
  const failing = cases.filter(({ status, preexisting }) => status === 'failed' && !preexisting);
  const mistakes = findingsOf(
    failing.flatMap((report) => causesOf(report).map((diagnostic) => ({ diagnostic, id: report.id }))),
  );
  const shownBy = groupBy(mistakes, ({ cases: ids }) => ids[0]);
  const firstOf = new Map(mistakes.flatMap(({ cases: ids }) => ids.map((id) => [id, ids[0]])));
  return cases.map((report): Test => {
    const test = caseTest(report);
    if (test.result !== 'failure') return test;
    const others = shownBy.get(report.id)?.flatMap(({ cases: ids }) => ids.slice(1));
    if (others === undefined)
      return { ...test, result: 'skipped', message: `Fails for the same mistake as ${firstOf.get(report.id)}.` };
    return { ...test, text: [test.text, ...[...new Set(others)].map((id) => oneLine(`also fails: ${id}`))].join('\n') };
  });
}

function caseTest(report: CaseReport): Test {
  const { id, file, status, preexisting, diagnostics, generated } = report;
  // Such an XR may not exist, so only its group can fail.
  const [cause] = generated ? [] : causesOf(report);
  const failsAnew = status === 'failed' && !preexisting;
  const excuse = status === 'unchecked' ? 'Not checked' : 'Already failing on the base';
  const paint = painter(false);
  return {
    name: id,
    file,
    result: cause === undefined ? 'passed' : failsAnew ? 'failure' : 'skipped',
    message: cause === undefined ? status : failsAnew ? cause.message : `${excuse}: ${cause.message}`,
    text: [
      ...xrLines(report),
      ...diagnostics.flatMap((diagnostic) => [
        diagnosticText(diagnostic, paint),
        ...causesText(diagnostic, DETAIL, paint),
      ]),
      ...changesText(report, DETAIL, paint),
    ].join('\n'),
  };
}

function suiteLines(suite: string, tests: readonly Test[]): string[] {
  return [
    `  <testsuite${attributes({ name: suite, ...totals(tests) })}>`,
    ...tests.map((test) => {
      const head = attributes({ classname: suite, name: test.name, file: test.file });
      return `    <testcase${head}>${resultXml(test)}</testcase>`;
    }),
    '  </testsuite>',
  ];
}

function resultXml({ result, message, text }: Test): string {
  if (result === 'failure') return `<failure${attributes({ message })}>${escaped(text)}</failure>`;
  const output = text === '' ? '' : `<system-out>${escaped(text)}</system-out>`;
  return result === 'skipped' ? `<skipped${attributes({ message })}/>${output}` : output;
}

function totals(tests: readonly Test[]): Attributes {
  const count = (wanted: Test['result']): number => tests.filter(({ result }) => result === wanted).length;
  return { tests: tests.length, failures: count('failure'), errors: 0, skipped: count('skipped') };
}

function attributes(values: Attributes): string {
  return Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ` ${name}="${escaped(String(value)).replaceAll(/["\t\n]/g, reference)}"`)
    .join('');
}

function escaped(text: string): string {
  return text.replaceAll(NOT_XML, escapeCode).replaceAll(/[&<>\r]/g, reference);
}

function reference(character: string): string {
  return `&#${character.charCodeAt(0)};`;
}
