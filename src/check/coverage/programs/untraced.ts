import { basename, dirname, extname } from 'node:path/posix';
import { inspectorOf } from '../../../diagnostics/inspect.ts';
import { chooseFunction } from '../../../engine/pipeline/function-catalog.ts';
import { nameOfCode, type SourceCode } from '../../../engine/pipeline/program.ts';
import type { Script } from '../../../engine/pipeline/step-scripts.ts';
import { RUN, type StepTrace } from '../../../engine/pipeline/trace.ts';
import type { Pass } from '../../../engine/settle/live.ts';
import { walk } from '../../../functions/paths.ts';
import { isKnownRelease } from '../../../functions/releases/history.ts';
import { type Language, languageOf, tokensOf } from '../../../languages/outline/tokens.ts';
import { canonicalJson, type Json, type JsonObject, jsonEqual } from '../../../manifests/json.ts';
import { groupBy } from '../../../support/group-by.ts';
import type { Side } from '../../case/run/side.ts';
import { digestOf } from '../../digests.ts';
import type { UntracedChange } from '../../evidence.ts';
import { isTraced, languageOfCode, tracedScriptsOf, writtenFiles } from './program-code.ts';

/** Prose, and what only says how to build a function or which dependencies it has. */
const NOT_CODE =
  /(\.(md|rst|lock|sum)|(^|\/)(LICENSE|NOTICE|Dockerfile|Makefile|pyproject\.toml|requirements\.txt|go\.mod|package(-lock)?\.json|tsconfig\.json))$/;

/** A step's last run, of one time that a side settled. */
interface Ending {
  readonly side: Side;
  readonly pass: Pass;
  readonly record: StepTrace;
}

interface Edit {
  readonly what: string;
  readonly file?: string;
  /** The base's and the head's, without what is not code. */
  readonly versions: readonly string[];
}

/** The changes to real functions of which no trace tells whether they ran, and whether they made a step answer otherwise. */
export function untracedChanges(base: Side | undefined, head: Side): UntracedChange[] {
  const { masker, settings } = head.context.plan;
  if (base === undefined || !settings.runFunctions) return [];
  const [before, after] = [endingsOf(base), endingsOf(head)];
  const isSameXr = jsonEqual(base.case.xr.object, head.case.xr.object);
  return [...after].flatMap(([key, now]) => {
    const was = before.get(key) ?? [];
    const edits = was[0] && now[0] ? editsBetween(was[0], now[0]) : [];
    if (edits.length === 0) return [];
    const outputs = new Set(was.map(outputOf));
    const hasEffect = isSameXr && !now.some((ending) => outputs.has(outputOf(ending)));
    return edits.map(({ what, file, versions }) => ({
      what: masker.name(what),
      file,
      digest: digestOf(...versions.map((text) => masker.text(text))),
      hasEffect,
    }));
  });
}

function endingsOf(side: Side): Map<string, Ending[]> {
  const keyOf = ({ pass, record }: Ending): string => `${pass.prefix} ${record.step}`;
  const endings = side.settlements.flatMap(({ passes }) => {
    const all = passes.flatMap((pass) => pass.reconciliation.trace.map((record): Ending => ({ side, pass, record })));
    return [...new Map(all.filter(({ record }) => record[RUN].program).map((one) => [keyOf(one), one])).values()];
  });
  return groupBy(endings, keyOf);
}

/** Without what it only passes on, which an earlier step may have changed. */
function outputOf({ record: { response = {}, [RUN]: run } }: Ending): string {
  const partsOf = ({ desired, context }: typeof response): [string, unknown][] => [
    ...Object.entries(desired?.resources ?? {}),
    [' composite', desired?.composite],
    [' context', context],
  ];
  const [given, returned] = [
    new Map(partsOf({ desired: run.request.desired, context: run.request.context })),
    new Map(partsOf(response)),
  ];
  const written = [...new Set([...given.keys(), ...returned.keys()])]
    .filter((key) => !jsonEqual(given.get(key) as Json, returned.get(key) as Json))
    .map((key) => [key, returned.get(key) ?? null]);
  return canonicalJson([Object.fromEntries(written), response.results ?? [], response.conditions ?? []] as Json);
}

function editsBetween(was: Ending, now: Ending): Edit[] {
  const [before, after] = [was.record[RUN], now.record[RUN]];
  const [earlier, later] = [before.program?.code, after.program?.code];
  if (earlier === undefined || later === undefined) return [];
  const hasTrace = isTraced(before) || isTraced(after);
  const script = /python/.test(nameOfCode(later)) ? 'Python' : undefined;
  const tracedBefore = new Set(tracedScriptsOf(before).map(({ name }) => name));
  const tracedPaths = tracedScriptsOf(after).flatMap(({ name, path }) => (tracedBefore.has(name) ? [path] : []));
  const edits: Edit[] = [];
  if (inspectorOf(after) === undefined && !jsonEqual(before.step.input, after.step.input))
    edits.push({
      what: `the input of step "${after.step.name}" in ${after.step.locate().file}`,
      file: after.step.locate().file,
      versions: [before, after].map(({ step }) => codeInInput(step.input, script, hasTrace, tracedPaths)),
    });
  if ('files' in earlier && 'files' in later) edits.push(...editedFiles(earlier, later, hasTrace));
  else if (!(hasKnownRelease(was) && hasKnownRelease(now)))
    edits.push({ what: `the image ${nameOfCode(later)}`, versions: [earlier, later].map(nameOfCode) });
  return edits.filter(({ versions: [first, second] }) => first !== second);
}

/** What such releases differ in is known, and passes without the flag too. */
function hasKnownRelease({ side, pass, record }: Ending): boolean {
  const { step } = record[RUN];
  const declaration = side.inputs.functionsOf(pass.input.composition).declarationOf(step);
  const { builtin, pinned } = chooseFunction(step, declaration, side.context.plan.settings.mappings);
  return builtin !== undefined && isKnownRelease(builtin.history, pinned);
}

/** Code that is not traced, and the data files that code names. */
function editedFiles(earlier: SourceCode, later: SourceCode, hasTrace: boolean): Edit[] {
  if (earlier.digest === later.digest) return [];
  const [before, after] = [new Map(writtenFiles(earlier)), new Map(writtenFiles(later))];
  const language = languageOfCode(later);
  const isCode = (file: string): boolean => language === undefined || languageOf(file) === language;
  const code = [...before, ...after].filter(([file]) => isCode(file));
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((file) => before.get(file) !== after.get(file) && !NOT_CODE.test(file))
    .filter((file) => (isCode(file) ? !hasTrace : isNamedIn(code, file)))
    .map((file) => ({
      what: file,
      file,
      versions: [before, after].map((files) => codeIn(files.get(file) ?? '', languageOf(file))),
    }));
}

/** By its name, by its ending after a wildcard or a variable, or by a folder that has only data. */
function isNamedIn(code: readonly (readonly [string, string])[], file: string): boolean {
  const endings = extname(file) === '' ? [] : ['*', '}', '"', "'", '%s'].map((before) => before + extname(file));
  const folder = code.some(([other]) => dirname(other) === dirname(file)) ? [] : [basename(dirname(file))];
  const folders = folder.flatMap((name) => [`${name}/`, `${name}"`, `${name}'`, `embed ${name}`]);
  return code.some(([, text]) => [basename(file), ...endings, ...folders].some((name) => text.includes(name)));
}

/** To a function that is traced, only a text of several lines is code, such as a template that it runs. */
function codeInInput(
  input: JsonObject | undefined,
  script: Language | undefined,
  hasTrace: boolean,
  tracedPaths: readonly Script['path'][],
): string {
  const parts = [...walk(input ?? {})].flatMap(([path, value]) => {
    if (tracedPaths.some((traced) => jsonEqual(traced, path))) return [];
    const isText = typeof value === 'string' && value.includes('\n');
    if (isText) return JSON.stringify([path, codeIn(value, script)]);
    return hasTrace || typeof value === 'object' ? [] : JSON.stringify([path, value]);
  });
  return parts.sort().join('\n');
}

function codeIn(text: string, language: Language | undefined): string {
  return language
    ? tokensOf(text, language)
        .map((token) => token.text)
        .join(' ')
    : text;
}
