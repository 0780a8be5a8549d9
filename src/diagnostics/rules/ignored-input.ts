import { locateOrigin } from '../../engine/pipeline/pipeline.ts';
import { RUN } from '../../engine/pipeline/trace.ts';
import { formatFieldPath } from '../../manifests/fieldpath.ts';
import { isList, isObject, type Json, type JsonObject, listAt, own, stringAt } from '../../manifests/json.ts';
import type { Path } from '../../support/location.ts';
import { remembered } from '../../support/remembered.ts';
import { choiceAmong } from '../advice/advice.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { type Choice, INPUT_CHOICES, USER_DATA } from '../input-choices.ts';
import { unknownValuesIn } from '../input-values.ts';
import { asideOf, builtinOf } from '../inspect.ts';
import type { RenderEvidence } from '../rule.ts';

export const IGNORED_INPUT = { code: 'ignored-input', severity: 'warning' } as const;

interface Ignored {
  readonly path: Path;
  readonly choice: Choice;
  readonly chosen: string;
}

const ignoredIn = new WeakMap<JsonObject, Ignored[]>();

/** A step's input has a field that its function accepts, but reads only with another type, source or mode. */
export function* ignoredInputField({ reconciliation }: RenderEvidence): Iterable<Diagnostic> {
  for (const record of reconciliation.trace) {
    const { step } = record[RUN];
    const choices = own(INPUT_CHOICES, builtinOf(record) ?? '');
    if (choices === undefined || step.input === undefined) continue;
    for (const { path, choice, chosen } of remembered(ignoredIn, step.input, (input) => [...ignored(input, choices)])) {
      const field = String(path.at(-1));
      const fitting = Object.keys(choice.reads).filter((value) => choice.reads[value]?.includes(field));
      yield {
        ...IGNORED_INPUT,
        message: `Step "${step.name}" ignores ${fieldsOf(path)} where the ${choice.by} is ${chosen}.`,
        fix: `Remove it, or check its indentation. It is read with ${choice.by}: ${fitting[0]}.`,
        ...step.locate(['input', ...path]),
      };
    }
  }
}

/** A function takes a value that it does not know for its default, or skips what has it. */
export function* ignoredValue({ reconciliation: { trace, failure } }: RenderEvidence): Iterable<Diagnostic> {
  for (const record of trace) {
    const { step } = record[RUN];
    const builtin = builtinOf(record);
    if (builtin === undefined || step.input === undefined || failure?.[RUN] === record[RUN]) continue;
    for (const { path, value, known } of unknownValuesIn(step.input, builtin)) {
      if (record.notes.some((note) => note.kind === 'warning' && note.message.includes(value))) continue;
      yield {
        ...IGNORED_INPUT,
        message: `Step "${step.name}" does not know the value "${value}" of ${fieldsOf(path)}, and gives no error for it.`,
        fix: choiceAmong(value, known),
        ...step.locate(['input', ...path]),
      };
    }
  }
}

const fieldsOf = (path: Path): string => formatFieldPath(path.filter((part) => typeof part === 'string'));

/** Here no field chooses: the first that has a value wins. */
export function* ignoredTemplates({ reconciliation }: RenderEvidence): Iterable<Diagnostic> {
  for (const {
    [RUN]: { step },
  } of reconciliation.trace.filter((record) => builtinOf(record) === 'function-go-templating')) {
    if (stringAt(step.input, 'inline', 'template') === '' || listAt(step.input, 'inline', 'templates').length === 0)
      continue;
    yield {
      ...IGNORED_INPUT,
      message: `Step "${step.name}" ignores inline.templates, because it has an inline.template.`,
      fix: 'Make that template an item of the list.',
      ...step.locate(['input', 'inline', 'templates']),
    };
  }
}

function* ignored(value: Json, choices: Readonly<Record<string, Choice>>, path: Path = []): Iterable<Ignored> {
  if (isList(value)) for (const [index, item] of value.entries()) yield* ignored(item, choices, [...path, index]);
  if (!isObject(value)) return;
  const choice = own(choices, path.findLast((part) => typeof part === 'string') ?? '');
  const chosen = choice && (stringAt(value, choice.by) || choice.byDefault);
  const read = choice && chosen ? own(choice.reads, chosen) : undefined;
  for (const [field, member] of Object.entries(value)) {
    const isIgnored =
      member !== null &&
      read?.includes(field) === false &&
      Object.values(choice?.reads ?? {})
        .flat()
        .includes(field);
    if (isIgnored && choice && chosen) yield { path: [...path, field], choice, chosen };
    else if (!USER_DATA.includes(field)) yield* ignored(member, choices, [...path, field]);
  }
}

/** A step orders or filters resources that only a later one composes. */
export function* sequencedTooEarly({ reconciliation: { trace, result } }: RenderEvidence): Iterable<Diagnostic> {
  for (const record of trace) {
    const { step } = record[RUN];
    if (builtinOf(record) !== 'function-sequencer' && builtinOf(record) !== 'function-cel-filter') continue;
    const composed = (fits: (key: string) => boolean): boolean =>
      trace
        .slice(0, trace.indexOf(record))
        .some(({ response }) => Object.keys(response?.desired?.resources ?? {}).some(fits));
    const late = asideOf(record[RUN], 'key-patterns')
      ?.references()
      .find(({ fits }) => !composed(fits) && Object.keys(result?.resources ?? {}).some(fits));
    if (late === undefined) continue;
    yield {
      ...IGNORED_INPUT,
      message: `Step "${step.name}" has no effect on "${late.name}", because only a later step composes that.`,
      fix: 'Move it after the steps that compose resources.',
      ...locateOrigin(step, late.origin),
    };
  }
}
