import type { Reply } from '../engine/pipeline/function-settings.ts';
import { type Crash, type Program, UNKNOWN_DEFAULT } from '../engine/pipeline/program.ts';
import { SCRIPT_LINE, type Script } from '../engine/pipeline/step-scripts.ts';
import type { Origin } from '../functions/origin.ts';
import { fromRoot } from '../functions/sources.ts';
import type { Location } from '../support/location.ts';

/** Where the repository's files are, as a function sees them. */
export const SOURCE_ROOT = '/src';

/** The function's own code failed. Any other error means that Crosscheck cannot tell. */
export class CrashError extends Error {
  override readonly name: string = 'CrashError';
  readonly crash: Crash;

  constructor(crash: Crash) {
    super(crash.message);
    this.crash = crash;
  }
}

/** Failures that may come from how a function is run here, and what a cluster would give it. */
const DOUBTS: readonly (readonly [RegExp, string])[] = [
  [
    /network is unreachable|name resolution|name or service not known|no such host|dial (tcp|udp)|connection refused|\bE(AI_AGAIN|NOTFOUND|NETUNREACH|CONNREFUSED)|fetch failed|in-?cluster config/i,
    'It has no network here',
  ],
  [/read-only file system|no space left on device/i, 'It can write only to a small /tmp here'],
  [/no such file or directory/i, 'It has only the text files of the repository here, and no hidden ones'],
  [
    /ModuleNotFoundError|ImportError|cannot find (module|package)|MODULE_NOT_FOUND|missing go\.sum|no required module|replacement directory|no matching files/i,
    'Its build may have a module that is missing here',
  ],
  [new RegExp(UNKNOWN_DEFAULT), "That kind's CRD is not at hand"],
];

const PYTHON_FRAME = /^ *File "([^"]+)", line (\d+)/gm;
const OTHER_FRAME = /((?:\.{0,2}\/)?[\w@.-][\w@./-]*\.(?:go|[cm]?[jt]sx?))[:(](\d+)/g;
const PYTHON_EXCEPTION = /^ {2}File ".*\n(?: .*\n)*(\S.*(?:\n(?![{\n]).*){0,5})/gm;
const TELLING_LINE = /^(?:panic: .*|fatal error: .*|\w*Error(?: \[\w+\])?: .*)|(?<=\.go:\d+:\d+: |\): error ).*/m;
const MAX_LINE = 400;

export function failureIn({ crash, results }: Reply): string | undefined {
  const fatal = results?.find(({ severity }) => severity === 'SEVERITY_FATAL');
  return crash?.message ?? (fatal && `returned a fatal result: ${fatal.message ?? ''}`);
}

/** Why a failure says nothing of a cluster, if that is so. */
export function doubtAbout(failure: string): string | undefined {
  return DOUBTS.find(([pattern]) => pattern.test(failure))?.[1];
}

/** `what` happened, and `output` is what the function or its compiler printed. `said` is the cause, where that is known. */
export function failureOf(code: Program['code'], what: string, output: string, said = causeIn(output)): CrashError {
  return new CrashError({ message: said === '' ? what : `${what}: ${said}`, location: locate(code, output) });
}

/** Before a function has answered, only a place in its code shows that the fault is its own. */
export function earlyFailureOf(code: Program['code'], what: string, output: string): Error {
  const failure = failureOf(code, what, output);
  return failure.crash.location === undefined ? new Error(failure.message) : failure;
}

export function causeIn(output: string): string {
  const cause =
    [...output.matchAll(PYTHON_EXCEPTION)].at(-1)?.[1] ?? TELLING_LINE.exec(output)?.[0] ?? lastLines(output, 1);
  return oneLine(cause);
}

export function lastLines(output: string, count: number): string {
  return oneLine(output.trim().split('\n').slice(-count).join('\n'));
}

export function oneLine(text: string): string {
  return text.trim().replaceAll(/\s+/g, ' ').slice(0, MAX_LINE);
}

/** The innermost line of a script that a traceback names. Python calls every script `<string>`, so there must be only one. */
export function locateInScript([script, ...others]: readonly Script[], output: string): Origin | undefined {
  const line = Number([...output.matchAll(SCRIPT_LINE)].at(-1)?.[1]);
  const isInScript = script !== undefined && others.length === 0 && line <= script.text.split('\n').length;
  return isInScript ? { path: script.path, position: { line, column: 1 } } : undefined;
}

/** The innermost place in the user's own files. Python prints that last, and the others first. */
function locate(code: Program['code'], output: string): Location | undefined {
  if ('image' in code) return undefined;
  const { build, files, folder } = code;
  const isModel = (file: string): boolean => build.language === 'Python' && file.startsWith(`${build.modelsFolder}/`);
  const frames = [...[...output.matchAll(PYTHON_FRAME)].reverse(), ...output.matchAll(OTHER_FRAME)];
  return frames
    .map(([, shown = '', line]) => ({
      file: shown.startsWith(`${SOURCE_ROOT}/`) ? fromRoot(shown.slice(SOURCE_ROOT.length)) : fromRoot(folder, shown),
      line: Number(line),
    }))
    .find(({ file }) => files.has(file) && !isModel(file));
}
