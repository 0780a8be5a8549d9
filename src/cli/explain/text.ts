import type { FieldChange } from '../../diff/change.ts';
import type { Json } from '../../manifests/json.ts';
import type {
  Explanation,
  FieldExplanation,
  FieldWrite,
  Place,
  ResourceEffect,
  StepExplanation,
} from '../../render/explain/explanation.ts';
import { type Paint, printable, type Style } from '../../reports/terminal.ts';
import { indented } from '../../support/text.ts';

/** A line of output. It is made printable last, so that nothing of the user's escapes that. */
type Line = readonly [text: string, style?: Style];

const WRITERS: Readonly<Record<FieldWrite['via'], string>> = {
  template: 'the template',
  kcl: 'the KCL program',
  base: 'the base',
  patch: 'a patch',
  'skipped-patch': 'a patch',
  function: 'the function',
  crossplane: 'Crossplane',
};

export function explanationText(explanation: Explanation, paint: Paint): string {
  const { steps, field, resource } = explanation;
  const sections = field
    ? [fieldLines(field, resource)]
    : [
        ...steps.map(stepLines),
        ...(resource === undefined ? [conditionLines(explanation), eventLines(explanation)] : []),
      ];
  const painted = ([text, style]: Line): string => `${style ? paint(style, printable(text)) : printable(text)}\n`;
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map(painted).join(''))
    .join('\n');
}

const at = ({ file, line }: Place): string => (file === undefined ? '' : `  (${file}:${line})`);
const show = (value: Json | undefined): string => JSON.stringify(value) ?? 'nothing';

function stepLines(step: StepExplanation, index: number): Line[] {
  const body: Line[] = [
    ...step.conditions.map(
      ({ expression, holds, ...place }): Line => [`  if ${expression.trim()}: ${holds}${at(place)}`],
    ),
    ...step.added.flatMap((effect) => effectLines('+', 'green', effect)),
    ...step.changed.flatMap((effect) => effectLines('~', 'yellow', effect)),
    ...step.removed.flatMap((effect) => effectLines('-', 'red', effect)),
    ...(step.composite.length > 0 ? [['  ~ the XR', 'yellow'] as const, ...step.composite.map(changeLine)] : []),
    ...step.context.map((key): Line => [`  ~ context ${key}`, 'yellow']),
    ...step.results.map(({ severity, message, ...place }): Line => [`  ${severity}: ${message}${at(place)}`]),
  ];
  return [
    [`${index + 1}. ${step.step}: ${runnerText(step)}${at(step)}`, 'bold'],
    ...(body.length > 0 || step.status !== 'ran' ? body : [['  no changes', 'dim'] as const]),
  ];
}

function runnerText({ runner, status, function: name }: StepExplanation): string {
  if (status === 'skipped') return 'skipped';
  if (runner === undefined) return `${name} could not run`;
  const who =
    runner.kind === 'builtin'
      ? `built-in ${runner.name} ${runner.version}`
      : `${name} ${runner.kind === 'program' ? `from ${runner.from}` : `at ${runner.endpoint}`}`;
  return status === 'failed' ? `${who}, failed` : who;
}

function effectLines(sign: string, style: Style, effect: ResourceEffect): Line[] {
  const readiness = effect.ready === undefined ? '' : `, ready: ${effect.ready}`;
  return [
    [`  ${sign} ${effect.resource} (${effect.kind})${readiness}${at(effect)}`, style],
    ...effect.fields.map(changeLine),
  ];
}

function changeLine({ path, before, after }: FieldChange): Line {
  return [`      ${path}: ${before === undefined ? '' : `${show(before)} -> `}${show(after)}`];
}

function reach(reachesClaim: boolean, hasClaim: boolean): string {
  if (!reachesClaim) return hasClaim ? '  [XR only]' : '';
  return hasClaim ? '  [reaches the claim]' : '  [would reach a claim]';
}

function conditionLines({ conditions, hasClaim }: Explanation): Line[] {
  const lines = conditions.map(({ type, status, reason, message, step, reachesClaim }): Line => {
    const setter = step === undefined ? '' : `, from step ${step}`;
    return [`  ${type}=${status} (${reason}${setter})${message && `: ${message}`}${reach(reachesClaim, hasClaim)}`];
  });
  return lines.length > 0 ? [['Conditions', 'bold'], ...lines] : [];
}

function eventLines({ events, hasClaim }: Explanation): Line[] {
  const lines = events.map(
    ({ severity, reason, message, reachesClaim }): Line => [
      `  ${severity} ${reason}: ${message}${reach(reachesClaim, hasClaim)}`,
    ],
  );
  return lines.length > 0 ? [['Events', 'bold'], ...lines] : [];
}

function fieldLines({ path, value, writes }: FieldExplanation, resource: string | undefined): Line[] {
  const state = value === undefined ? 'is not set' : `is ${show(value)}`;
  return [
    [`${path} of ${resource === undefined ? 'the XR' : `"${resource}"`} ${state}`, 'bold'],
    ...(writes.length > 0 ? writes.flatMap(writeLines) : [['  No step writes it.'] as const]),
  ];
}

function writeLines(write: FieldWrite, index: number): Line[] {
  const { via, step, value, overwrote, reason, excerpt } = write;
  const who = step === undefined ? WRITERS[via] : `In step ${step}, ${WRITERS[via]}`;
  const replaced = overwrote === undefined ? '' : `, over ${show(overwrote)}`;
  const did = value === undefined ? `removed ${show(overwrote)}` : `set ${show(value)}${replaced}`;
  return [
    [`\n${index + 1}. ${who} ${via === 'skipped-patch' ? 'was skipped' : did}${at(write)}`],
    ...(reason === undefined ? [] : [[`   ${reason}`] as const]),
    ...(excerpt === undefined ? [] : [[indented(excerpt, 3), 'dim'] as const]),
  ];
}
