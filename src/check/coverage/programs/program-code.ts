import type { Step } from '../../../engine/composition.ts';
import type { SourceCode } from '../../../engine/pipeline/program.ts';
import { isScriptName, type Script, scriptsIn } from '../../../engine/pipeline/step-scripts.ts';
import type { StepRun } from '../../../engine/pipeline/trace.ts';
import { walk } from '../../../functions/paths.ts';
import { isWithin } from '../../../functions/sources.ts';
import { Codebase, type Traced } from '../../../languages/outline/codebase.ts';
import type { Missed } from '../../../languages/outline/missed.ts';
import { type Language, languageOf } from '../../../languages/outline/tokens.ts';
import { remembered } from '../../../support/remembered.ts';

const LANGUAGES = { Python: 'Python', Go: 'Go', Node: 'JavaScript', none: undefined } as const;
const TEST_FILE = /(_test\.(go|py)|\.(test|spec)\.\w+|(^|\/)(test_[^/]*|conftest)\.py)$/;
const TEST_FOLDER = /^\/*(tests?|testdata|examples?)\/|\/__tests__\//;

export const languageOfCode = ({ build }: SourceCode): Language | undefined => LANGUAGES[build.language];

/** A function's files, without its tests and its generated models. */
export function writtenFiles({ files, folder, build }: SourceCode): [string, string][] {
  const isModel = (file: string): boolean => build.language === 'Python' && isWithin(build.modelsFolder, file);
  const isTest = (file: string): boolean =>
    TEST_FILE.test(file) || (isWithin(folder, file) && TEST_FOLDER.test(file.slice(folder.length)));
  return [...files].filter(([file]) => !isModel(file) && !isTest(file));
}

const callsOf = ({ asides }: StepRun): Missed[] =>
  asides.flatMap((aside) => (aside.kind === 'missed-code' ? [aside.missed] : []));

/** Whether the function told what it ran of its own files. */
export const isTraced = (run: StepRun): boolean => callsOf(run).some((call) => !Object.keys(call).every(isScriptName));

/** The scripts in a step's input of which the function told what it ran. */
export function tracedScriptsOf(run: StepRun): Script[] {
  const names = callsOf(run).flatMap(Object.keys).filter(isScriptName);
  return names.length === 0 ? [] : scriptsIn(run.step.input).filter(({ name }) => names.includes(name));
}

export interface ProgramTrace {
  readonly codebase: Codebase;
  /** Those among the codebase's files, by name. */
  readonly scripts: ReadonlyMap<string, Script>;
  readonly traced: Traced;
}

const codebases = new WeakMap<Step, Map<string, Codebase>>();

/** Of a real function that told what it ran. All runs of one step with the same code share the codebase. */
export function traceOf(run: StepRun): ProgramTrace | undefined {
  const code = run.program?.code;
  const source = code && 'files' in code && isTraced(run) ? code : undefined;
  const scripts = tracedScriptsOf(run);
  const language = source ? languageOfCode(source) : scripts[0] && 'Python';
  if (language === undefined) return undefined;
  const codebase = remembered(
    remembered(codebases, run.step, () => new Map<string, Codebase>()),
    [source?.digest, ...scripts.map(({ name }) => name)].join(),
    () => {
      const files = source ? writtenFiles(source).filter(([file]) => languageOf(file) === language) : [];
      return new Codebase(new Map([...files, ...scripts.map(({ name, text }) => [name, text] as const)]), language);
    },
  );
  let words: string | undefined;
  // A script has every text that it compares with, and is part of the request.
  const request = (): unknown => (scripts.length > 0 ? withoutScripts(run.request, scripts) : run.request);
  const has = (text: string): boolean => (words ??= wordsOf(JSON.stringify(request()))).includes(wordsOf(text));
  return {
    codebase,
    scripts: new Map(scripts.map((script) => [script.name, script])),
    traced: { calls: callsOf(run), has },
  };
}

function withoutScripts({ input, ...request }: StepRun['request'], scripts: readonly Script[]): unknown {
  const others = [...walk(input ?? {})].filter(
    ([, value]) => typeof value !== 'object' && !scripts.some(({ text }) => text === value),
  );
  return [request, others];
}

const wordsOf = (text: string): string => ` ${text} `.toLowerCase().replaceAll(/[^\p{L}\p{N}]+/gu, ' ');
