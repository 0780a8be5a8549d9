import type { Step } from '../../../engine/composition.ts';
import type { SourceCode } from '../../../engine/program.ts';
import type { StepRun } from '../../../engine/trace.ts';
import { isWithin } from '../../../functions/sources.ts';
import { Codebase, type Traced } from '../../../languages/outline/codebase.ts';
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

export const isTraced = ({ asides }: StepRun): boolean => asides.some(({ kind }) => kind === 'missed-code');

const codebases = new WeakMap<Step, Map<string, Codebase>>();

/** Of a real function that told what it ran. All runs of one step with the same code share the codebase. */
export function traceOf(run: StepRun): { readonly codebase: Codebase; readonly traced: Traced } | undefined {
  const code = run.program?.code;
  const language = code && 'files' in code ? languageOfCode(code) : undefined;
  if (code === undefined || 'image' in code || language === undefined || !isTraced(run)) return undefined;
  const codebase = remembered(
    remembered(codebases, run.step, () => new Map<string, Codebase>()),
    code.digest,
    () => new Codebase(new Map(writtenFiles(code).filter(([file]) => languageOf(file) === language)), language),
  );
  let words: string | undefined;
  const has = (text: string): boolean => (words ??= wordsOf(JSON.stringify(run.request))).includes(wordsOf(text));
  const calls = run.asides.flatMap((aside) => (aside.kind === 'missed-code' ? [aside.missed] : []));
  return { codebase, traced: { calls, has } };
}

const wordsOf = (text: string): string => ` ${text} `.toLowerCase().replaceAll(/[^\p{L}\p{N}]+/gu, ' ');
